#!/usr/bin/env bash
# A script written against release 1 of the islet program, whose path is its argument. It uses every
# command, option, edit line, exit status and JSON field. It must pass with each later release, so
# nothing here depends on exact shades, the wording of messages, or there being no other fields.
# It needs jq, ImageMagick, Xvfb and xdotool.
set -uo pipefail

program=$(realpath "$1")
scratch=$(mktemp -d)
cd "$scratch" || exit 1
unset DISPLAY WAYLAND_DISPLAY ISLET_CPU ISLET_PRESENT_GL
export XDG_STATE_HOME=$scratch/state XDG_CACHE_HOME=$scratch/cache
passed=0
failed=0

clean_up() {
    local job
    for job in $(jobs -p); do kill "$job" 2>/dev/null; done
    wait
    rm -rf "$scratch"
}
trap clean_up EXIT

# ---- Helpers ----

# Every run through here must succeed. Failures go in a file, since many runs are in subshells.
islet() {
    timeout 200 "$program" "$@" 2>stderr.txt && return
    echo "islet $* exited $?: $(tail -n 5 stderr.txt)" >>failed-runs.txt
    return 1
}

# check COMMAND...
check() {
    if "$@" >check.txt; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED, line ${BASH_LINENO[-2]}: $*"
        tail -n 5 check.txt
    fi
}

not() {
    ! "$@"
}

# eventually COMMAND...: it succeeds within a generous time.
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        [ $SECONDS -lt $deadline ] || return 1
        sleep 0.1
    done
}

# exits STATUS ARGUMENT...: with that status, a message on stderr and nothing on stdout.
exits() {
    "$program" "${@:2}" >stdout.txt 2>stderr.txt
    [ $? = "$1" ] && [ -s stderr.txt ] && [ ! -s stdout.txt ]
}

# json CONDITION ARGUMENT...: with --json it prints one object, which meets the jq condition.
json() {
    islet "${@:2}" --json >out.json && jq -c . out.json &&
        jq -es "length == 1 and (.[0] | $1)" out.json
}

# fact FIELD ARGUMENT...
fact() {
    islet info "${@:2}" --json | jq -r ".$1"
}

# has_hash HASH ARGUMENT...
has_hash() {
    json ".hash == \"$1\"" info "${@:2}"
}

differ() {
    [ -s "$1" ] && [ -s "$2" ] && ! cmp -s "$1" "$2"
}

# picture_is FILE CONDITION: in ImageMagick's -fx language.
picture_is() {
    [ "$(convert "$1" -format "%[fx:$2]" info:)" = 1 ]
}

starts_with() {
    [ "$(head -c "${#2}" "$1")" = "$2" ]
}

# ---- Commands and exit statuses ----

check grep -qE '^islet [0-9]+\.[0-9]+\.[0-9]+' <(islet --version)
check grep -q render <(islet --help)
check grep -q render <(islet -h)
for command in view render export info bench; do
    check grep -q -- --seed <(islet $command --help)
done
check exits 2 info --no-such-option
check exits 2 info --size
check exits 2 info --size many
check exits 2 info 1 --seed 2
check exits 2 info 1 --edit 'add nonsense'
check exits 2 render 1
check exits 2 export 1
check exits 2 export 1 -o world.unknown
check exits 1 info absent.islet
check exits 1 info 1 --edits absent.edits
check exits 1 info --resume
check exits 1 export 1-s16 -o absent/world.islet
check exits 1 view 1-s16 # there is no display yet

# ---- Worlds, and info ----

island=d35e8cbed994a580
check json ".code == \"42\" and .hash == \"$island\" and .size == [128, 44, 128] and .bounds == [117, 42, 118]
    and .sea_level == 7 and .solid_voxels == 126455 and .exposed_faces == 45102
    and .quads > 0 and .quads < .exposed_faces and .triangles == 2 * .quads
    and .elevation == null" info 42
check grep -q $island <(islet info 42)
check has_hash $island --seed 42 --terrain island --size=128 --height 44
check has_hash $island 42 --threads 1
ISLET_CPU=baseline check has_hash $island 42 --threads 3
ISLET_CPU=avx2 check has_hash $island 42
check has_hash $island 42 --verbose
check test -s stderr.txt
check has_hash c1808c138f72a0ab --seed Île --size 32
check has_hash d623e62f004513d2 --seed 18446744073709551615 --terrain arches --size 64
ridges=086c6822be7a9177
check has_hash $ridges 7-ridges-s64-h40-r30
check json ".code == \"7-ridges-r30-s64-h40\" and .hash == \"$ridges\"" info \
    --seed 7 --terrain ridges --size 64 --height 40 --roughness 0.3
check json '.solid_voxels == 0 and .sea_level == 0' info --terrain empty
check json '.code | type == "string"' info --size 32
check grep -qF "$(jq -r .code out.json)" stderr.txt
check has_hash "$(jq -r .hash out.json)" "$(jq -r .code out.json)"

# ---- Edit lines ----

empty=(--terrain empty --size 32 --height 32)
cube=("${empty[@]}" --edit 'add box 12 14 12 20 22 20 #ff0000')

# makes VOXELS BOUNDS LINE...
makes() {
    local line edits=()
    for line in "${@:3}"; do edits+=(--edit "$line"); done
    json ".solid_voxels == $1 and .bounds == [$2]" info "${empty[@]}" "${edits[@]}"
}

check makes 24 2,3,4 'add box 0 0 0 2 3 4 sand'
check makes 912 12,12,12 'add sphere 16 16 16 6 sand'
check makes 520 8,10,8 'add cylinder 16 0 16 4 10 sand'
check makes 464 12,11,12 'add cone 16 0 16 6 12 sand'
check makes 648 20,4,20 'add torus 16 16 16 8 2 sand'
check makes 3072 32,3,32 'add half-space 0 3 0 sand'
check makes 48 2,6,4 'add box 10 10 10 12 14 16 sand rotate 90 0 0'
check makes 48 4,6,2 'add box 10 10 10 12 14 16 sand rotate 90 90 0'
check makes 48 4,2,6 'add box 10 10 10 12 14 16 sand rotate 0 0 90'
check makes 26 3,3,3 'add box 0 0 0 3 3 3 sand' 'carve sphere 1.5 1.5 15e-1 0.4'
check makes 27 3,3,3 'carve sphere 1.5 1.5 1.5 0.4' 'add box -9 -9 -9 3 3 3 sand'
check has_hash "$(fact hash "${cube[@]}")" "${empty[@]}" \
    --edit 'add box 12 14 12 20 22 20 stone' --edit 'paint half-space 0 32 0 #ff0000'

x=0
for colour in sand wet-sand reef grass meadow moss soil stone slate chalk snow wood birch leaves \
    lime pine palm blossom amber maple; do
    echo "add box $x 0 0 $((x + 1)) 1 1 $colour"
    x=$((x + 1))
done >colours.edits
check has_hash 0594c707be7df0cc "${empty[@]}" --edits colours.edits

printf '\xef\xbb\xbf# a comment\r\n\r\nADD\tBox 12 14 12 20 22 20 #FF0000 # another\r\n' >cube.edits
tail -c +4 cube.edits | iconv -f UTF-8 -t UTF-16 >wide.edits
check has_hash "$(fact hash "${cube[@]}")" "${empty[@]}" --edits cube.edits
check has_hash "$(fact hash "${cube[@]}")" "${empty[@]}" --edits wide.edits
check json '.solid_voxels == 256' info "${empty[@]}" --edits cube.edits --edit 'carve half-space 0 18 0'
echo 'add nonsense' >bad.edits
check exits 1 info 1 --edits bad.edits

tower=("${empty[@]}" --edit 'add box 15 0 15 17 30 17 stone' --edit 'blast 16 10 16 4')
check json '.solid_voxels == 88 and .bounds[1] == 22' info "${tower[@]}"
check json '.solid_voxels == 88 and .bounds[1] == 22' info "${tower[@]}" --gravity on
check json '.solid_voxels == 88 and .bounds[1] == 30' info "${tower[@]}" --gravity off

mkdir models
islet export "${cube[@]}" -o 'models/red cube.vox'
islet export "${cube[@]}" --output models/cube.islet
echo 'place "red cube.vox" 16 14 16' >models/place.edits
check has_hash "$(fact hash "${cube[@]}")" "${empty[@]}" --edit 'place models/red cube.vox 16 14 16'
check has_hash "$(fact hash "${cube[@]}")" "${empty[@]}" --edit 'place models/cube.islet 16 14 16'
check has_hash "$(fact hash "${cube[@]}")" "${empty[@]}" --edits models/place.edits

check json '.exposed_faces == 384 and .triangles > 0' info "${cube[@]}" --surface blocks
check json '.quads == 0 and .triangles > 384' info "${cube[@]}" --surface marching-cubes
check json '.quads == 384 and .triangles == 768' info "${cube[@]}" --surface dual-contouring

# ---- export ----

islet export 42 -o island.islet
check json ".code == \"42\" and .hash == \"$island\" and .sea_level > 0" info island.islet
check starts_with 'models/red cube.vox' 'VOX '
check json '.code == null and .size == [8, 8, 8] and .solid_voxels == 512' info 'models/red cube.vox'
head -c 100 island.islet >cut.islet
check exits 1 info cut.islet

# A save that release 1 wrote, of the cube with its surface data.
base64 -d >old.islet <<'END'
iUlTTEVUDQoBAAAAGxROuVdSTEQfAAAAAAAAAEmvyIQe1j5KIAAgACAAAAAAAAAAAAAAADAtZW1w
dHktczMyLWgzMlBBTFRUAAAAAAAAACl3QZCNCglfoNnwAZTL4gGYyLUASLV/AFDDnABGoGQARWya
AJegqQCLj5YAnbC9APr18QA0UnoAy93kAD6fTwA2snkAT4A1AEarUgDAqfUAOrDtADRl2wAAAP8A
Vk9YTCAAAAAAAAAAYxr2ljd6/KECHAAAeF5jYKgHAy8+Bg5RBgY3BoYwqrCgpgIAR7kMa1NVUkaa
AAAAAAAAAKX3jNybg7w/ApYAAHhe7ZNLDoAgDERbkcQj4EE8H7L3wu7EgBXYmDjGD/HNgolNTZmG
iQP9yXOOfabLFL8yVVOXGxnIEWeigTCag/ba61h6RA1IGyn2qgOsq6mrACuCnFaJWOnx59EE0Pfz
978jAWczxaGsDPf5utzIXeD2eBzIO7Z/wxQ2QF6IW/tF3qBs6yv+IzNWWj8dWxq/T98u1ACViERP
TkUAAAAAAAAAAAAAAAAByQei
END
check has_hash "$(fact hash "${cube[@]}")" old.islet

box=("${empty[@]}" --edit 'add box 0 0 0 2 3 4 #ff0000')

# obj_is "TRIANGLES X Y Z" OPTION...: the box has that many, and that far corner.
obj_is() {
    islet export "${box[@]}" -o box.obj "${@:2}" &&
        awk '$1 == "f" {faces++}
            $1 == "v" {for (i = 2; i <= 4; i++) if ($i + 0 > far[i]) far[i] = $i + 0}
            END {print faces, far[2], far[3], far[4]}' box.obj | grep -x "$1"
}

check obj_is '12 2 3 4'
check grep -q '^newmtl colour_ff0000' box.mtl
check obj_is '12 1 1.5 2' --scale 0.5 --up y --merge on
check obj_is '12 2 32 3' --up z
check obj_is '104 2 3 4' --merge off

for format in glb ply stl; do islet export 42-s32 -o "plain.$format"; done
check starts_with plain.glb glTF
check starts_with plain.ply ply
check test "$(wc -c <plain.stl)" = $((84 + 50 * $(od -An -tu4 -j80 -N4 plain.stl)))
islet export 42-s32 -o up.stl --up z
check cmp plain.stl up.stl
islet export 42-s32 -o sea.glb --sea
check grep -q '"Sea"' sea.glb
check not grep -q '"Sea"' plain.glb
islet export 42-s32 -o faces.ply --merge off
islet export 42-s32 -o shaded.ply --merge off --bake-ao
check differ faces.ply shaded.ply
for surface in marching-cubes dual-contouring; do
    islet export 42-s32 -o $surface.ply --surface $surface
    check differ plain.ply $surface.ply
done
check differ marching-cubes.ply dual-contouring.ply

# ---- Heightmaps ----

islet export "${empty[@]}" --edit 'add box 0 0 0 6 2 4 #ff0000' --edit 'add box 1 0 2 2 9 3 #0000ff' -o steps.vox
islet export steps.vox -o steps.png --colormap-out colours.png
islet export steps.vox -o steps.r16
islet export steps.vox -o steps.raw
check picture_is colours.png 'w == 6 && h == 4 && p{1,2}.b == 1 && p{0,0}.r == 1'
check cmp steps.r16 steps.raw

# comes_back FILE OPTION...: each column has its height and its top colour again.
comes_back() {
    islet export "$@" --height 9 --sea-level -1 --colormap colours.png \
        -o again.r16 --colormap-out again.png && cmp steps.r16 again.r16 && cmp colours.png again.png
}

check comes_back steps.png
check comes_back steps.r16 --raw-size 6x4
check comes_back steps.raw --raw-size 6x4
check json '.size[0] == 12 and .size[2] == 8' info steps.png --size 12
check json '.sea_level == 0' info steps.png --sea-level -1
check json '.sea_level > 0' info steps.png --sea-level 30000

convert -size 8x16 xc:'gray(40)' xc:'gray(200)' +append -depth 8 grey.png
check json '.code == null and .elevation.min == 40 and .elevation.max == 200
    and .elevation.voids == 0' info grey.png --encoding grey
for format in jpg bmp tga tif; do
    convert grey.png -type Grayscale grey.$format
    check json '.size[0] == 16 and .size[2] == 16 and .elevation.min < .elevation.max' info grey.$format
done

# Two heights, and a transparent pixel.
convert xc:'rgb(1,138,136)' xc:'rgb(1,154,40)' xc:none +append PNG32:mapbox.png
check json '(.elevation.min | round) == 100 and (.elevation.max | round) == 500
    and .elevation.voids == 1' info mapbox.png --encoding terrain-rgb
convert xc:'rgb(127,246,0)' xc:'rgb(129,44,128)' +append PNG24:terrarium.png
check json '.elevation.min == -10 and .elevation.max == 300.5' info terrarium.png --encoding terrarium
head -c $((1201 * 1201 * 2)) /dev/zero | tr '\0' '\1' >N00E000.hgt
check json '.elevation.max == 257' info N00E000.hgt --size 16

# ---- render ----

# The cube is red, 20 from the eye, and a little above the middle of the picture.
facing=("${cube[@]}" --camera '16,16,40,16,16,20' --resolution 96x64)
red='p{48,32}.r > p{48,32}.g && p{48,32}.r > p{48,32}.b'

# depth_is FILE X Y LOW HIGH: Y counts from the bottom row.
depth_is() {
    od -An -tf4 -j $(($(wc -c <"$1") - 96 * 64 * 4 + 4 * (96 * $3 + $2))) -N4 "$1" |
        awk -v low="$4" -v high="$5" '{print; ok = $1 >= low && $1 <= high} END {exit !ok}'
}

for renderer in auto gl voxelspace raytrace; do
    islet render "${facing[@]}" --renderer $renderer -o $renderer.png
    check picture_is $renderer.png "w == 96 && h == 64 && $red"
    islet render "${facing[@]}" --renderer $renderer --pass depth --output $renderer.pfm
    check starts_with $renderer.pfm $'Pf\n96 64'
    check depth_is $renderer.pfm 48 32 19.5 20.5
    check depth_is $renderer.pfm 48 48 20 21
    check depth_is $renderer.pfm 48 16 0 0
done
islet render "${facing[@]}" --transparent -o clear.png
check picture_is clear.png 'p{0,0}.a == 0 && p{48,16}.a == 1 && p{48,48}.a == 0'
islet render "${facing[@]}" --transparent --fov 10 -o narrow.png
check picture_is narrow.png 'p{0,0}.a == 1'
islet render "${empty[@]}" --renderer voxelspace -o default.png
check picture_is default.png 'w == 1920 && h == 1080'

# shoot NAME OPTION...
shoot() {
    islet render 42-s64 --resolution 96x64 -o "$1.png" "${@:2}"
}

shoot usual --renderer voxelspace
shoot defaults --renderer voxelspace --time 16:00 --fog 1 --fov 45 --pass colour --threads 1
check cmp usual.png defaults.png
shoot night --renderer voxelspace --time 00:30
check picture_is night.png "mean < $(convert usual.png -format '%[fx:mean]' info:)"
shoot foggy --renderer voxelspace --fog 50
check differ usual.png foggy.png
shoot tiled --wrap
check differ usual.png tiled.png
shoot traced --renderer raytrace
shoot photo --samples 2
check differ traced.png photo.png
shoot blurred --samples 2 --aperture 10
check differ photo.png blurred.png
shoot blocks --renderer gl
for surface in marching-cubes dual-contouring; do
    shoot $surface --surface $surface
    check differ blocks.png $surface.png
done
shoot all --renderer voxelspace --turntable 4
shoot part --renderer voxelspace --turntable 4 --range 1:2
check test "$(echo all-* part-*)" = \
    'all-0000.png all-0001.png all-0002.png all-0003.png part-0001.png part-0002.png'
check cmp all-0002.png part-0002.png
check differ all-0000.png all-0001.png

# ---- bench ----

flight=(42-s32 --resolution 64x48)
report='(.device | type) == "string" and .frame_ms.p50 >= 0 and .frame_ms.p50 <= .frame_ms.p95
    and .frame_ms.p95 <= .frame_ms.p99 and .frame_ms.p99 <= .frame_ms.max and .frame_ms.max > 0
    and .allocations_per_frame >= 0 and .generate_ms >= 0 and .mesh_ms >= 0 and .peak_rss_mb > 0
    and ([.frame_ms.max, .draw_calls, .triangles, .allocations_per_frame, .generate_ms, .mesh_ms,
        .peak_rss_mb] | all(type == "number"))'
check json "$report and .renderer == \"gl\" and .draw_calls > 0 and .triangles > 0" bench \
    "${flight[@]}" --frames 3 --renderer gl --surface marching-cubes --fov 60 --time 09:30 --fog 0
check json "$report and .renderer == \"raytrace\" and .draw_calls == 0 and .triangles == 0" bench \
    "${flight[@]}" --frames 3 --renderer raytrace
check json "$report and .renderer == \"voxelspace\" and .frame_ms.p50 == .frame_ms.max" bench \
    "${flight[@]}" --frames 1 --wrap
check grep -qw 240 <(islet bench "${flight[@]}" --renderer voxelspace)
check json "$report" bench "${flight[@]}" --frames 3 --governor --target-fps 30
for quality in low medium high; do
    check json "$report" bench "${flight[@]}" --frames 3 --quality $quality --renderer voxelspace
done

# ---- The viewer, under an X server of its own ----

Xvfb -displayfd 3 -screen 0 800x600x24 -noreset 3>display.txt 2>/dev/null &
eventually test -s display.txt || {
    echo "FAILED: Xvfb did not start"
    exit 1
}
DISPLAY=:$(cat display.txt)
export DISPLAY

check islet "${flight[@]}" --frames 2
check islet view "${flight[@]}" --frames 2 --renderer gl --surface dual-contouring --quality medium
ISLET_PRESENT_GL=1 check islet view "${flight[@]}" --frames 2 --wrap --quality low
check grep -qw raytrace <(islet view "${flight[@]}" --bench --frames 3 --governor --renderer raytrace)

# start_viewer ARGUMENT...
start_viewer() {
    "$program" view --verbose "$@" >stdout.txt 2>viewer.txt &
    viewer=$!
}

viewer_has_ended() {
    ! kill -0 "$viewer" 2>/dev/null
}

stop_viewer() {
    kill -TERM "$viewer"
    eventually viewer_has_ended || kill -KILL "$viewer"
    check wait "$viewer"
}

# The viewer may replace its window as it starts, so each try looks for it anew.
find_window() {
    window=$(xdotool search --onlyvisible --name Islet 2>/dev/null)
}

# The governor rests while the window lacks the focus.
governor_has_stepped() {
    find_window && xdotool windowfocus "$window" 2>/dev/null && grep -q '^governor:' viewer.txt
}

# No machine draws this a thousand times a second in software.
LIBGL_ALWAYS_SOFTWARE=1 start_viewer 42 --renderer gl --resolution 640x480 --target-fps 1000
check eventually governor_has_stepped
stop_viewer

# The rest of the screen is black, and is trimmed off.
screen_shows_cube() {
    import -silent -window root screen.png &&
        convert screen.png -bordercolor black -border 1 -trim +repage window.png 2>/dev/null &&
        picture_is window.png 'w == 480 && h == 320 && p{240,140}.r > 1.5 * p{240,140}.b'
}

start_viewer old.islet --camera 16,16,40,16,16,20 --resolution 480x320 --fov 30 --time 12:00 \
    --fog 0 --renderer voxelspace --quality high
check eventually screen_shows_cube
stop_viewer

# --resume opens the newest autosave, such as one that release 1 left.
mkdir -p "$XDG_STATE_HOME/islet"
cp old.islet "$XDG_STATE_HOME/islet/autosave-20250101-120000-0123abcd.islet"
check has_hash "$(fact hash old.islet)" --resume
islet export --resume -o kept.islet
check has_hash "$(fact hash old.islet)" kept.islet

if [ -e failed-runs.txt ]; then
    failed=$((failed + $(grep -c '^islet .* exited' failed-runs.txt)))
    cat failed-runs.txt
fi
echo "$passed passed, $failed failed"
[ $failed = 0 ]
