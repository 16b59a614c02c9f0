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

# A lamp in a glass case, on a metal block.
lamp=(--edit 'add box 8 0 8 16 18 16 stone metal 0.8' --edit 'add box 8 18 8 16 24 16 #c8dcff glass 0.8'
    --edit 'add box 10 20 10 13 22 14 #ff8000 glow 1')

for surface in "${surfaces[@]}"; do
    "$islet" export 7-s32-h32 "${lamp[@]}" --edit 'add box 0 9 0 3 12 3 water glow 0.1 metal 0.2' \
        --surface "$surface" --sea --tile 12 -o "$surface lamp.glb"
    "$islet" export --terrain empty --size 16 --edit 'add box 1 1 1 4 4 4 water' \
        --surface "$surface" -o "$surface only water.glb"
    for options in '--merge on' '--merge off' --bake-ao --sea '--up z' '--scale 0.001' \
        '--tile 12 --sea --origin centre' \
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
# Only PLY has its colours in sRGB already.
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
        + [.meshes[].colors[0] // [] | .[range(3; length; 4)]];'

# reads_back FILE CONDITION
reads_back() {
    local linear=true
    [[ $1 = *.ply ]] && linear=false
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
        '(opacities | min | . > 0.4 and . < 0.95) and (opacities | max) == 1'
done

# ---- The origin ----

# corner.vox has a box at its place in the world, with the world's south-west corner as its origin.
"$islet" export --terrain empty --size 16 --edit 'add box 12 4 0 16 5 3 stone' --origin corner -o corner.vox
"$islet" export corner.vox -o saved.islet
"$islet" export saved.islet --origin file -o again.vox
for format in glb obj ply stl; do
    "$islet" export again.vox --origin file --up z -o "kept.$format"
    check "$format keeps the origin of a .vox file, by way of a save" reads_back "kept.$format" \
        'bounds == [12, 16, 13, 16, 4, 5]'
    "$islet" export again.vox --origin centre --up z -o "centred.$format"
    check "$format is centred" reads_back "centred.$format" 'bounds == [-2, 2, -1.5, 1.5, 0, 1]'
done
"$islet" export --terrain empty --size 2048 --height 8 --edit 'add box 2000 0 0 2001 1 1 stone' \
    --origin corner -o far.vox 2>stderr.txt
check "a model wholly out of MagicaVoxel's reach gets a note" grep -q 'keeps only what is within' stderr.txt
"$islet" export 7-s16 --origin file -o none.glb 2>stderr.txt
check "an island has no origin of its own" grep -q 'no --origin from a .vox file' stderr.txt

# ---- Materials ----

# gltf_has FILE CONDITION
gltf_has() {
    tail -c +21 "$1" | head -c "$(od -An -tu4 -j12 -N4 "$1" | xargs)" | jq -e "
        def material(\$name): .materials[] | select(.name == \$name); $2"
}

for format in glb obj ply; do
    "$islet" export --terrain empty --size 32 --height 32 "${lamp[@]}" -o "case.$format" 2>stderr.txt
    # Two closed boxes, and five sides of the case.
    check "$format has the lamp inside the glass" reads_back "case.$format" \
        'triangles == 34 and ([points[] | select(.colour == [255, 128, 0]).at | tojson] | unique | length) == 8'
done
check "glTF glows in linear colour, 40 times over" gltf_has case.glb 'material("colour_ff8000_glow255")
    | (.emissiveFactor | map(. * 1000 | round)) == [1000, 216, 0]
    and .extensions.KHR_materials_emissive_strength.emissiveStrength == 40'
check "glTF glass transmits" gltf_has case.glb 'material("colour_c8dcff_glass204") | .alphaMode == null
    and .extensions == {KHR_materials_transmission: {transmissionFactor: 0.8}, KHR_materials_ior: {ior: 1.5}}
    and .pbrMetallicRoughness == {metallicFactor: 0, roughnessFactor: 0}'
check "glTF metal is polished" gltf_has case.glb \
    'material("stone_a9a097_metal204").pbrMetallicRoughness == {metallicFactor: 0.8, roughnessFactor: 0.2}'
for format in obj ply; do
    check "$format has clear glass" reads_back "case.$format" '[opacities | min] | near([0.2]; 0.01)'
done
# shellcheck disable=SC2016 # it is a key of assimp's
check "OBJ glows" reads_back case.obj '[.materials[] | property("$clr.emissive")[0]] | max == 40'
"$islet" export --terrain empty --size 16 --edit 'add box 0 0 0 16 8 16 stone' --edit 'blast 8 8 8 3' -o burnt.obj
check "burnt stone is still stone" test "$(awk '$1 == "newmtl" {print $2}' burnt.mtl | sort | xargs)" = \
    'stone_605752 stone_a9a097'

finish
