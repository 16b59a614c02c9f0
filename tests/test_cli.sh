#!/usr/bin/env bash
# The command line, with no display.
assets=$(cd "$(dirname "$0")/../assets" && pwd)
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/support/script.sh"

hash_of() {
    "$islet" info "$@" --json | jq -r .hash
}

for command in view render info bench; do
    check "$command has help" grep -q -- --seed <("$islet" $command --help)
done

"$islet" info 42-s64 --json >info.json
check "info has its fields" jq -e '.code == "42-s64" and .size == [64, 28, 64] and .sea_level > 0
    and .solid_voxels > 0 and (.bounds | length) == 3 and .exposed_faces > .quads
    and .triangles == 2 * .quads and (.hash | type) == "string"' info.json
check "options equal a code" test "$(hash_of --seed 42 --size 64)" = "$(jq -r .hash info.json)"
check "the plain CPU path agrees" test "$(ISLET_CPU=baseline hash_of 42 --threads 1)" = "$(hash_of 42)"
"$islet" info --json >random.json 2>stderr.txt
check "a random seed is reported" grep -qF "$(jq -r .code random.json)" stderr.txt
check "text is a seed" test "$(hash_of --seed 'île #1')" != "$(hash_of --seed 'île #2')"

"$islet" render 42 -o a.png --resolution 320x200
"$islet" render 42 -o 'B %s.PNG' --resolution 320x200
check "a picture has its size" test "$(identify -format '%m %wx%h' a.png)" = "PNG 320x200"
check "render is repeatable" cmp a.png 'B %s.PNG'
for renderer in voxelspace raytrace; do
    edges=("$islet" render 42-s32 --renderer "$renderer" --resolution 48x32)
    "${edges[@]}" -o usual.png
    "${edges[@]}" -o four.png --supersample 2
    "${edges[@]}" -o one.png --supersample 1
    check "$renderer takes four samples a pixel" cmp usual.png four.png
    check "unless told to take one" not cmp -s usual.png one.png
done
"$islet" render 42 -o d.pfm --pass depth --resolution 4x50
check "depth is a PFM" test "$(head -n 2 d.pfm | tr '\n' ' ')$(wc -c <d.pfm)" = "Pf 4 50 813"

"$islet" bench 42 --frames 6 --resolution 160x90 --json >bench.json
check "bench has its fields" jq -e '.renderer and .device and .frame_ms.p50 > 0
    and .frame_ms.p50 <= .frame_ms.p95 and .frame_ms.p99 <= .frame_ms.max and .draw_calls == 0
    and .triangles == 0 and .allocations_per_frame == 0 and .generate_ms > 0 and .mesh_ms > 0
    and .peak_rss_mb > 0' bench.json

LIBGL_ALWAYS_SOFTWARE=1 "$islet" render 42 -o soft.png --resolution 64x64 2>stderr.txt
check "auto says why it leaves software OpenGL" grep -q 'Voxel Space, because' stderr.txt
check "with no OpenGL 3.3, auto still draws" env MESA_GL_VERSION_OVERRIDE=2.1 \
    "$islet" render 42 -o old.png --resolution 64x64
for renderer in gl voxelspace raytrace; do
    check "$renderer draws the widest picture" \
        "$islet" render 42 -o wide.png --resolution 16384x3 --renderer $renderer
    check "$renderer draws the tallest" \
        "$islet" render 42 -o tall.png --resolution 1x16384 --renderer $renderer
done

diorama=(--terrain empty --size 64 --height 64)
edits=$assets/lighthouse.edits
sed 's/$/\r/; s/ /\t/g' "$edits" | tr '[:lower:]' '[:upper:]' | iconv -t UTF-16 >windows.txt
check "an edit file from Windows is the same" \
    test "$(hash_of "${diorama[@]}" --edits windows.txt)" = "$(hash_of "${diorama[@]}" --edits "$edits")"
check "edits apply in order" jq -e '.solid_voxels == 26 and .sea_level == 0' <("$islet" info --json \
    --terrain empty --edit 'add box 0 0 0 3 3 3 sand' --edit 'carve sphere 1.5 1.5 1.5 0.4')
turn=("$islet" render "${diorama[@]}" --edits "$edits" --resolution 48x48 --samples 2 --transparent)
"${turn[@]}" --turntable 4 -o all.png
"${turn[@]}" --turntable 4 --range 2:3 -o part.png
check "a turntable numbers its frames" test "$(echo all-* part-*)" = \
    "all-0000.png all-0001.png all-0002.png all-0003.png part-0002.png part-0003.png"
check "a range has the same frames" cmp all-0003.png part-0003.png
check "which turn" not cmp -s all-0000.png all-0001.png
check "and leave out the sky" test "$(convert all-0000.png -format '%[fx:p{0,0}.a]' info:)" = 0

# mean_of OPTION...: the brightness of a wall that faces south, from 0 to 255.
mean_of() {
    "$islet" render --terrain empty --edit 'add box 0 0 0 32 32 1 #606060' --camera 16,16,9,16,16,0 \
        --resolution 8x8 --renderer raytrace -o wall.png "$@"
    convert wall.png -format '%[fx:round(255*mean)]' info:
}
check "a sun in the south lights a wall that one in the north does not" \
    test "$(mean_of --sun 180,30)" -gt $(($(mean_of --sun 0,30) + 20))
dimmed=$(($(mean_of --exposure -1) - 2 * $(mean_of --exposure -3)))
check "two stops are half as bright on the display" test "${dimmed#-}" -le 3
model=("$islet" render --terrain empty --edit 'add box 20 0 20 30 10 30 #d04030' --resolution 40x40)
"${model[@]}" --backdrop '#3366CC' --projection orthographic -o flat.png
check "a plain backdrop is its colour, round the model" \
    test "$(convert flat.png -format '%[hex:p{0,0}] %[fx:p{20,20}.r>p{20,20}.b]' info:)" = '3366CC 1'
"${model[@]}" --backdrop studio --transparent --bounces 1 --denoise off --surface marching-cubes -o cut.png
check "a transparent studio is clear but for the model" \
    test "$(convert cut.png -format '%[fx:p{0,0}.a<0.05] %[fx:p{20,20}.a]' info:)" = '1 1'
"${model[@]}" --transparent --camera 25,5,33,25,5,25 -o filled.png
check "a transparent picture has alpha even if the model fills it" \
    test "$(identify -format '%[png:IHDR.color-type-orig] %[fx:p{0,0}.a]' filled.png)" = '6 1'
refuses 2 "--backdrop needs --renderer raytrace" "${model[@]}" -o x.png --backdrop studio --renderer gl
refuses 2 "orthographic needs --renderer raytrace" "${model[@]}" -o x.png --projection orthographic --renderer voxelspace
refuses 2 "only by Voxel Space" "${model[@]}" -o x.png --backdrop studio --wrap
refuses 2 "expected sky, studio or a colour" "${model[@]}" -o x.png --backdrop '#12345'
refuses 2 "--bounces goes with --samples" "${model[@]}" -o x.png --bounces 2
refuses 2 "--denoise goes with --samples" "${model[@]}" -o x.png --denoise off
refuses 2 "from 0 to 64" "${model[@]}" -o x.png --samples 1 --bounces 65
refuses 2 "--sun: expected AZIMUTH,ELEVATION" "$islet" render 1 -o x.png --sun 90
refuses 2 "an elevation from -90 to 90" "$islet" render 1 -o x.png --sun 90,91
refuses 2 "--exposure: expected a number from -10 to 10" "$islet" bench 1 --exposure 11
refuses 2 "--grain: expected on or off" "$islet" view 1 --grain yes

printf 'add box 0 0 0 1 1 1 sand\n\nadd sphere 1 2 x 4 sand\n' >bad.txt
refuses 1 "bad.txt:3: expected the sphere's CZ" "$islet" info 1 --edits bad.txt
refuses 1 "a.png: not a text file" "$islet" info 1 --edits a.png
refuses 1 "none.txt: No such file" "$islet" info 1 --edits none.txt
refuses 2 "not '1e30'" "$islet" info 1 --edit 'add sphere 1 1 1 1e30 sand'
refuses 2 "needs --renderer raytrace" "$islet" render 1 -o x.png --samples 2 --renderer gl
refuses 2 "the frames are 0 to 3" "$islet" render 1 -o x.png --turntable 4 --range 4:5
refuses 2 "unknown option '--sise'" "$islet" info --sise 3
refuses 2 "unknown option '--siz'" "$islet" info --siz 32
refuses 2 "--size needs a value" "$islet" info --size
refuses 2 "to 4096, not '4097'" "$islet" info --size 4097
"$islet" export --terrain empty --edit 'add box 0 0 0 5 3 7 sand' -o low.vox
"$islet" export low.vox -o low.png --colormap-out low-colour.png 2>/dev/null
check "a low heightmap comes back" test "$(hash_of low.png --height 3 --colormap low-colour.png)" = "$(hash_of low.vox)"
check "a model that is cut off gets a note" grep -q 'cut off' <("$islet" info 8 --edit 'place low.vox 1 9 9' 2>&1)
check "and one that fits does not" not grep -q 'cut off' <("$islet" info 8 --edit 'place low.vox 9 9 9' 2>&1)

# has_range FLAG BELOW LOW HIGH ABOVE ARGUMENT...: both ends work, and just past each they are named.
has_range() {
    local flag=$1 below=$2 low=$3 high=$4 above=$5 value
    shift 5
    for value in "$low" "$high"; do
        check "$flag $value is allowed" "$islet" "$@" "$flag" "$value" 2>stderr.txt
    done
    for value in 0 "$below" "$above"; do
        refuses 2 "number from $low to $high, not" "$islet" "$@" "$flag" "$value"
    done
}
head -c $((2 << 20)) /dev/zero >line.r16
has_range --size 15 16 4096 4097 info --terrain empty --height 8
has_range --height 7 8 1024 1025 info 8-s16
has_range --size -1 1 4096 4097 info line.r16 --raw-size 1048576x1
has_range --height -1 1 1024 1025 info low.png
has_range --scale 0.0009 0.001 1000 1001 export low.vox -o low.ply
for size in 0x1 1048577x1; do
    refuses 2 "sides from 1 to 1048576," "$islet" info line.r16 --raw-size $size
done
refuses 2 "268435456 samples" "$islet" info line.r16 --raw-size 16385x16384
refuses 2 "from -1e+30 to 1e+30" "$islet" info low.png --sea-level 2e30
for option in --fog --sea-level; do
    refuses 2 "decimal point in place of the comma, not '0,5'" "$islet" render -o x.png $option 0,5
done
refuses 2 "from 0 to 100, not '1,2,3'" "$islet" render -o x.png --fog 1,2,3
refuses 2 "not decimal commas" "$islet" render -o x.png --camera 1,5,2,3,4,5,6

refuses 2 "--height: expected" "$islet" info --height 12x
refuses 2 "--fov: expected" "$islet" render -o x.png --fov nan
refuses 2 "--lod: expected on or off" "$islet" render -o x.png --lod auto
refuses 2 "from 1 to 8" "$islet" render -o x.png --supersample 9
refuses 2 "--time: expected" "$islet" render -o x.png --time 12:60
refuses 2 "sides from 1 to 16384" "$islet" render -o x.png --resolution 16385x1
refuses 2 "the same point" "$islet" render -o x.png --camera 1,2,3,1,2,3
refuses 2 "does not go with" "$islet" info --fog 1
refuses 2 "needs -o" "$islet" render 1
refuses 2 "written as .png" "$islet" render 1 -o x.jpg
refuses 2 "not a world code" "$islet" info 42-x
refuses 2 "outside the limits" "$islet" info 42-s9999
refuses 1 "mountain.png: No such file" "$islet" info mountain.png
refuses 1 "rendr: No such file" "$islet" rendr
refuses 1 "no/x.png: cannot write: No such file" "$islet" render 1 -o no/x.png
refuses 1 "cannot open a window" "$islet" 1
refuses 1 "OpenGL 3.3" env MESA_GL_VERSION_OVERRIDE=2.1 "$islet" render 1 -o x.png --renderer gl

limited() (
    ulimit "$1" "$2"
    shift 2
    MESA_SHADER_CACHE_DISABLE=true exec "$islet" "$@"
)
cp a.png kept.png
refuses 1 "kept.png: cannot write: File too large" limited -f 4 render 7 -o kept.png --resolution 320x200 --renderer raytrace
limited -f 4 render 7 -o - --resolution 320x200 --renderer raytrace >cut.png 2>stderr.txt
check "a direct write fails too" grep -q "cannot write: File too large" stderr.txt
check "a failed write keeps the old file" cmp a.png kept.png
check "and leaves nothing else" not compgen -G '.islet-*'
check "a refusal writes nothing" test ! -e x.png
if limited -v 200000 --version >/dev/null 2>&1; then # the sanitizers cannot start in so little
    refuses 1 "not enough memory" limited -v 80000 info 1-s4096
    for megabytes in 300 500 600 700 800 900 1100; do
        limited -v $((megabytes * 1000)) render 1-s1024 -o tight.png --renderer gl 2>stderr.txt
        check "OpenGL in $megabytes MB does not crash" test $? -le 1
    done
fi
"$islet" bench 8 --renderer gl --frames 6 --resolution 160x90 --json >gl.json
# shellcheck disable=SC2016 # $all is jq's
check "OpenGL draws most of the mesh, in a few calls" jq -e --argjson all "$("$islet" info 8 --json | jq .triangles)" \
    '.draw_calls >= 4 and .draw_calls <= 6 and .triangles > $all / 4 and .triangles < 2.5 * $all' gl.json

# The library names the fields of its structs, and the command line names their flags.
for option in --bake-ao --sea '--scale 2' '--up z' '--merge off' '--colormap-out c.png'; do
    # shellcheck disable=SC2086
    refuses 2 "flags.vox: ${option% *} goes with" "$islet" export 8 -o flags.vox $option
done
"$islet" export 8-s16 -o flags.islet
for option in '--size 9' '--height 9' '--encoding grey' '--raw-size 2x2' '--sea-level 1' '--colormap c.png'; do
    # shellcheck disable=SC2086
    refuses 2 "takes no ${option% *} (" "$islet" info flags.islet $option
done
"$islet" export 8-s16 -o flags.png 2>stderr.txt
check "a note names a flag too" grep -q 'give --height 16$' stderr.txt
check "the help lists every terrain" grep -q 'any, .* island (default), empty, .* desert or arctic' <("$islet" --help)
check "a seed chooses a biome, which the code names" test \
    "$("$islet" info --seed 2 --terrain any --buildings off --json | jq -r '.code + " " + .hash')" = \
    "2-arctic-wild $(hash_of 2-arctic-wild)"
check "buildings make a difference" test "$(hash_of 2-arctic-wild)" != "$(hash_of 2-arctic)"
"$islet" export 1-highland -o village.islet
check "a saved biome keeps its name, voxels and materials" test \
    "$("$islet" info village.islet)" = "$("$islet" info 1-highland)"
refuses 2 "a file has its own terrain" "$islet" info village.islet --buildings off

finishes=(--terrain empty --size 16 --edit 'add box 0 0 0 2 2 2 lava metal 1' --edit 'add box 2 0 0 5 1 1 water'
    --edit 'add box 5 0 0 6 1 1 #ffffff glass 0.5 glow 0.5')
check "info counts materials" jq -e '.materials == {glow: 9, glass: 1, metal: 8, water: 3}' \
    <("$islet" info "${finishes[@]}" --json)
check "and prints them" grep -q '9 glow, 1 glass, 8 metal, 3 water' <("$islet" info "${finishes[@]}")

finish
