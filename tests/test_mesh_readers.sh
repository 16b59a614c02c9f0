#!/usr/bin/env bash
# Exported meshes in other people's programs: Khronos's validator, from tools/test, and assimp.
modules=$(cd "$(dirname "$0")/.." && pwd)/build/npm/node_modules
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/support/script.sh"

surfaces=(blocks marching-cubes dual-contouring)

# An arm along each axis, each with its own length and colour, off the world's centre.
model=(--terrain empty --size 40 --height 24 --edit 'add box 2 1 3 36 5 7 #c86432'
    --edit 'add box 2 5 3 6 20 7 #030a80' --edit 'add box 2 1 7 6 5 14 #20e0f0')
tips='[[200, 100, 50], [3, 10, 128], [32, 224, 240]]'

# ---- The validator ----

is_valid() {
    NODE_PATH=$modules node -e '
        const validator = require("gltf-validator");
        for (const name of process.argv.slice(1))
            validator.validateBytes(new Uint8Array(fs.readFileSync(name))).then(({issues}) => {
                if (issues.numErrors + issues.numWarnings === 0) return;
                console.log(name, JSON.stringify(issues.messages.slice(0, 3)));
                process.exitCode = 1;
            });' "$@"
}

for surface in "${surfaces[@]}"; do
    for options in '--merge on' '--merge off' --bake-ao --sea '--up z' '--scale 0.001' \
        '--scale 731.3 --up z --merge off --bake-ao --sea'; do
        read -ra words <<<"$options"
        check "$surface $options is exported" \
            "$islet" export 7-s32 --surface "$surface" "${words[@]}" -o "$surface $options.glb"
    done
    "$islet" export "${model[@]}" --surface "$surface" -o "$surface model.glb"
done
check "the validator has no error or warning" is_valid ./*.glb
head -c -4 'blocks model.glb' >short.glb
check "the validator does find faults" not is_valid short.glb

# ---- assimp ----

# For jq. A point has its place and its sRGB colour: the vertex's, or else the material's.
# shellcheck disable=SC2016
helpers='
    def level: 255 * (if $linear | not then . elif . < 0.0031308 then 12.92 * .
        else 1.055 * pow(.; 1 / 2.4) - 0.055 end) | round;
    def property(key): .properties[] | select(.key == key).value;
    def points: .materials as $all | [.meshes[] | . as $mesh | range(.vertices | length / 3) as $i
        | {at: .vertices[3 * $i:3 * $i + 3], colour: ((.colors[0][4 * $i:4 * $i + 3]
            // ($all[$mesh.materialindex] | property("$clr.diffuse"))[:3]) | map(level))}];
    def triangles: [.meshes[].faces[]] | length;
    def bounds: points | map(.at) | transpose | map(min, max);
    def near($want; $slack): [., $want] | transpose | all(.[0] - .[1] | fabs <= $slack);
    def tips: points as $all | [range(3) as $axis | $all | max_by(.at[$axis]).colour];
    def opacities: [.materials[] | property("$mat.opacity")]
        + [.meshes[].colors[0] | .[3] // 1, .[-1] // 1];'

# reads_back FILE CONDITION
reads_back() {
    local linear=false
    [[ $1 = *.glb ]] && linear=true
    assimp export "$1" scene.json -fassjson >/dev/null &&
        jq -e --argjson linear $linear "$helpers $2" scene.json
}

faces=$("$islet" info "${model[@]}" --json | jq .exposed_faces)
for format in glb obj ply stl; do
    file="my île #1.$format"
    "$islet" export "${model[@]}" --merge off --up z --scale 0.5 -o "$file" 2>stderr.txt
    check "$format has two triangles a face, turned to Z up" reads_back "$file" \
        "triangles == 2 * $faces and (bounds | near([1, 18, 13, 18.5, 0.5, 10]; 0))"
    for surface in "${surfaces[@]}"; do
        "$islet" export "${model[@]}" --surface "$surface" --up y -o "$file" 2>stderr.txt
        condition='(bounds | near([2, 36, 1, 20, 3, 14]; 0.05))'
        [ $format = stl ] || condition+=" and tips == $tips"
        check "$format has the bounds and colours of $surface" reads_back "$file" "$condition"
    done
done

for format in glb obj ply; do
    "$islet" export --terrain empty --size 100 --height 50 --edit 'add box 1 2 3 99 45 70 #123456' \
        -o "box.$format"
    check "a box is 12 triangles in $format" reads_back "box.$format" 'triangles == 12'
    "$islet" export 7-s16 --sea -o "sea.$format"
    check "$format has translucent water" reads_back "sea.$format" \
        '[opacities | min, max] | near([0.7, 1]; 0.01)'
done

finish
