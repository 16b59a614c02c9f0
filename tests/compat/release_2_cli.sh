#!/usr/bin/env bash
# What version 1.1 added to the command line, as a user's script would use it.
set -uo pipefail
islet=$1 failed=0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1
unset DISPLAY WAYLAND_DISPLAY
export XDG_STATE_HOME=$scratch XDG_CONFIG_HOME=$scratch

# works ARGUMENT...
works() {
    "$islet" "$@" >stdout.txt 2>stderr.txt && return
    echo "FAILED: islet $*: $(cat stderr.txt)"
    failed=1
}

# json CONDITION ARGUMENT...
json() {
    works "${@:2}" --json
    jq -e "$1" stdout.txt >/dev/null && return
    echo "FAILED: $1, of islet ${*:2}"
    failed=1
}

for kind in highland tropical atoll volcano desert arctic; do
    json ".code == \"7-$kind-s64\" and (.name | length > 0)" info --seed 7 --terrain $kind --size 64
done
json '.code | endswith("-wild")' info --seed 7 --terrain any --buildings off
json '.materials == {glow: 8, glass: 1, metal: 1, water: 2}' info --terrain empty --size 16 \
    --edit 'add box 0 0 0 2 2 2 #ff8000 glow 1' --edit 'add box 4 0 0 5 1 1 #ffffff glass 0.5' \
    --edit 'add box 6 0 0 7 1 1 stone metal 1' --edit 'add box 8 0 0 10 1 1 water'

small=(7-atoll-s64 --resolution 32x24)
works render "${small[@]}" -o a.png --lod on --sun 200,30 --exposure 1 --grain off --reflections off \
    --cloud-shadows off --supersample 2
works render "${small[@]}" -o b.png --samples 1 --projection orthographic --backdrop studio --bounces 1 \
    --denoise off
works render "${small[@]}" -o a.gif --turntable 2 --fps 10
works render "${small[@]}" -o a.webp --time-lapse 2
works bench "${small[@]}" --frames 2 --renderer voxelspace -o before.json
json '.comparison.same_work and .comparison.ratios.frame_ms.p50 > 0 and .stage_ms.drawing > 0 and
    ([.world, .resolution, .surface, .quality, .frames, .cpu, .threads, .version, .date] | all)' \
    bench "${small[@]}" --frames 2 --renderer voxelspace --compare before.json

works export --terrain empty --size 16 --edit 'add box 2 0 2 6 1 3 stone' --origin corner -o bar.vox
json '.bounds == [1, 1, 4]' info --terrain empty --size 16 --edit 'place bar.vox 8 9 8 rotate 90 drop'
json '.solid_voxels == 4' info bar.vox --keyframe 0 --gravity tumble
works export bar.vox --origin file --tile 8 -o bar.glb

printf 'ncols 3\nnrows 2\nxllcorner 500\nyllcorner 500\ncellsize 10\n10 20 30\n40 50 7\n' >map.asc
json '.elevation == {min: 10, max: 50, voids: 1, metres_per_voxel: 10, exaggeration: 2}' \
    info map.asc --nodata 7 --voids fill --exaggeration 2 --bare --keep-outliers --square-samples
json '.size[0] == 2 and .elevation.max == 50' info map.asc --crop 0,0,2,2 --height-range 0,100
printf '\0\1\0\2\0\3\377\377' >map.raw
json '.elevation.min == -1 and .elevation.max == 3' info map.raw --raw-type i16 --byte-order big
exit $failed
