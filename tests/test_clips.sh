#!/usr/bin/env bash
# Clips from the command line, read back by ImageMagick and libwebp's own tools.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/support/script.sh"

draw() {
    "$islet" render 7-tropical-s64 --renderer voxelspace --resolution 160x100 "$@"
}

# The root mean square of two pictures' difference, from 0 to 1.
distance() {
    compare -metric RMSE "$1" "$2" null: 2>&1 | sed 's/.*(\(.*\))/\1/'
}

is_below() {
    echo "$1 < $2"
    awk "BEGIN { exit !($1 < $2) }"
}

# follows PREFIX MOST: each of those frames is near the one of its number in plain-*.png.
follows() {
    local frame
    for frame in plain-*.png; do
        is_below "$(distance "$frame" "$1${frame#plain}")" "$2" || return 1
    done
}

unpack_webp() {
    local n
    for ((n = 0; n < $3; n++)); do
        webpmux -get frame $((n + 1)) "$1" -o one.webp 2>/dev/null
        dwebp -quiet one.webp -o "$(printf '%s-%04d.png' "$2" $n)"
    done
}

mean_of() {
    convert "$1" -format '%[fx:mean]' info:
}

corner_alpha() {
    convert "$1" -format '%[fx:p{0,0}.a]' info:
}

# ---- The files hold the frames ----

for output in plain.png turn.gif turn.WEBP; do draw --turntable 12 --fps 30 -o $output; done
convert turn.gif -coalesce gif-%04d.png
unpack_webp turn.WEBP webp 12
check "a GIF has every frame" test "$(identify -format '%wx%h\n' turn.gif | uniq -c | xargs)" = "12 160x100"
check "each like the picture that was drawn" follows gif 0.03
check "and not like the next" is_below 0.06 "$(distance gif-0001.png plain-0002.png)"
check "its delays add up to 12 thirtieths of a second" test $(($(identify -format '%T+' turn.gif)0)) = 40
check "it loops for ever" grep -q 'Iterations: 0' <(identify -verbose turn.gif)
check "its frames share one palette" is_below "$(convert gif-*.png -append -format %k info:)" 256
check "a WebP is sound" grep -q 'No error detected' <(webpinfo -diag turn.WEBP)
check "it loops for ever" grep -qE 'Loop count +: 0' <(webpinfo turn.WEBP)
check "its 12 frames last 400 ms" test "$(webpinfo turn.WEBP | awk '/Duration/ { n++; sum += $2 } END { print n, sum }')" = "12 400"
check "each like the picture that was drawn" follows webp 0.05
draw --turntable 12 --fps 30 -o again.gif --threads 1
check "a clip is repeatable" cmp turn.gif again.gif

# ---- The loop is seamless ----

draw --turntable 12 -o still.png
check "without --fps the clocks stand still" is_below 0 "$(distance still-0005.png plain-0005.png)"
draw --turntable 12 --fps 30 --range 11:11 -o part.png
check "a frame of the dissolve can be made alone" cmp part-0011.png plain-0011.png
# From here the camera sees only waves and clouds, and a turntable of it hardly moves.
sea=(--camera "32,20,-40,32,19,-60" --turntable 50 --fps 25)
draw "${sea[@]}" --range 49:49 -o sea.png
draw --camera 32,20,-40,32,19,-60 --turntable 50 --range 49:49 --seconds -0.04 -o before.png
draw --camera 32,20,-40,32,19,-60 --turntable 50 --range 49:49 --seconds 1.96 -o after.png
check "the last frame has the waves of the moment before the first" \
    is_below "$(distance sea-0049.png before-0049.png)" "$(distance after-0049.png before-0049.png) / 5"

draw --time-lapse 12 --time 12:00 -o day.png
draw --time 12:00 -o noon.png
draw --time 15:06 -o later.png
check "a time-lapse starts at its hour" cmp day-0000.png noon.png
check "a sixth of the loop is 3.1 hours of day" is_below "$(distance day-0002.png later.png)" 0.002
check "it has a night" is_below "$(mean_of day-0006.png)" "$(mean_of noon.png) / 2"
draw --time 10:27 -o sooner.png
check "and ends a step before it starts" is_below "$(distance day-0011.png sooner.png)" 0.002

# ---- A GIF does not flicker ----

model=(--terrain empty --size 16 --height 16 --edit 'add box 4 0 4 12 9 8 #e8503a' --resolution 96x96)
"$islet" render "${model[@]}" --renderer voxelspace --clouds off --camera 8,4,60,8,4,8 --turntable 6 -o box.gif
convert box.gif -coalesce -crop 96x20+0+0 +repage sky-%d.png
check "a sky that nothing crosses is dithered" is_below 3 "$(convert sky-0.png -format %k info:)"
"$islet" render "${model[@]}" --backdrop '#3a7bd5' --samples 2 --turntable 4 -o flat.gif
check "a plain backdrop stays as it is" test "$(convert flat.gif -coalesce -crop 8x8+0+0 +repage -format '%#\n' info: | uniq | wc -l)" = 1

# ---- With no backdrop ----

for output in clear.png clear.gif clear.webp; do
    "$islet" render "${model[@]}" --samples 2 --transparent --turntable 4 --fps 10 -o $output
done
convert clear.gif -coalesce clear-gif-%d.png
unpack_webp clear.webp clear-webp 2
check "a GIF's corner is clear" test "$(corner_alpha clear-gif-1.png)" = 0
check "and so is a WebP's" test "$(corner_alpha clear-webp-0001.png)" = 0
convert clear-gif-1.png -alpha extract got.png
convert clear-0001.png -alpha extract -threshold 50% wanted.png
check "the frame before leaves no trace" is_below "$(distance got.png wanted.png)" 0.02

# ---- What is refused, and what is left ----

refuses 2 "a clip needs --turntable" draw -o x.gif
refuses 2 "takes no --range" draw -o x.gif --turntable 4 --range 0:1
refuses 2 "written as .pfm" draw -o x.gif --turntable 4 --pass depth
refuses 2 "a clip as .gif or .webp" draw -o x.mp4 --turntable 4
refuses 2 "the same number of frames" draw -o x.gif --turntable 4 --time-lapse 5
refuses 2 "takes no --sun" draw -o x.gif --time-lapse 5 --sun 10,10
refuses 2 "--fps goes with" draw -o x.png --fps 10
refuses 2 "from 1 to 50" draw -o x.gif --turntable 4 --fps 60
refuses 2 "at most 16383 pixels" draw -o x.webp --turntable 4 --resolution 16384x2
refuses 1 "nowhere/x.gif" draw -o nowhere/x.gif --turntable 4

mkdir work
with_little_room() {
    (ulimit -f 8 && draw "$@")
}
has_temporary() {
    [ -n "$(find work -name '.islet-*')" ]
}
for format in gif webp; do
    echo old >work/a.$format
    refuses 1 "work/a.$format" with_little_room -o work/a.$format --turntable 12
    "$islet" render 1-s32 --samples 64 --resolution 160x100 -o work/a.$format --turntable 9000 &
    sleep 0.3
    eventually has_temporary
    kill -TERM $!
    wait $!
    check "a signal ends a .$format" test $? = 143
    check "and both leave the old file" grep -qx old work/a.$format
    check "and no other" not has_temporary
done

finish
