#!/usr/bin/env bash
# islet bench: what a report says, its three formats, and comparing two.
# shellcheck disable=SC2016 # the variables in single quotes are jq's and awk's
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/support/script.sh"

small=(--resolution 96x54 --frames 8 --renderer voxelspace)
bench() {
    "$islet" bench "${small[@]}" "$@"
}

# ---- What a report says ----

bench 42-s32 --threads 2 --time 09:30 -o first.json >first.txt
check "it says what was measured" jq -e --arg hash "$(hash_of 42-s32)" \
    --arg version "$("$islet" --version)" '.world == "42-s32" and .resolution == [96, 54]
    and .surface == "blocks" and .quality == "high" and .frames == 8 and .threads == 2
    and .time == "09:30" and .hash == $hash and "islet " + .version == $version
    and (.cpu | length > 0) and (now - (.date | fromdate) | fabs < 600)' first.json
check "the stages add up to the frame" \
    jq -e '(.stage_ms | add) - .frame_ms.mean | fabs < 0.005' first.json
check "-o still prints the report" grep -q '^frame rate .* 1% low' first.txt
check "a CPU renderer gives its rays" grep -q '^each frame  *[0-9,]* rays, ' first.txt
bench 42-s32 --renderer raytrace --quality low --json >traced.json
check "the tracer has a ray for each pixel" \
    jq -e '.rays == 48 * 27 and .resolution == [96, 54] and .quality == "low"' traced.json
bench 42-s32 --surface marching-cubes >smooth.txt
check "a smooth surface has triangles" grep -q '^each frame  *[1-9][0-9,]* triangles' smooth.txt
bench 42-s32 --renderer gl --json >gl.json
check "OpenGL has stages too" \
    jq -e '.stage_ms | .scene > 0 and .shadows > 0 and .drawing > 0' gl.json
check "a software driver is no GPU" jq -e '.gpu_ms == null or (.device | test("llvmpipe") | not)' gl.json
force_gl_renderer="A GPU" bench 42-s32 --renderer gl --json >gpu.json 2>stderr.txt
check "under another name, Mesa's timer is read as a GPU's" \
    jq -e '.device != "A GPU" or .gpu_ms > 0' gpu.json

odd=$'a "b"\\\xff.islet'
"$islet" export 42-s32 -o "$odd"
bench "$odd" --json >odd.json
check "a name that is not UTF-8 leaves the JSON valid" iconv -f UTF-8 -t UTF-8 odd.json
check "and is kept otherwise" jq -e '.world == "a \"b\"\\?.islet"' odd.json

# ---- The other formats ----

bench 42-s32 --frames 200 -o frames.CSV --json >frames.json
check "the CSV has a full row for each frame" awk -F, 'NR == 1 { columns = NF }
    NF != columns || (NR > 1 && $1 != NR - 1) { bad = 1 } END { exit bad || NR != 201 }' frames.CSV
times=$(tail -n +2 frames.CSV | cut -d, -f2 | jq -s sort)
check "the summary follows from the CSV" jq -e --argjson ms "$times" '
    def near($a; $b): ($a - $b | fabs) <= 0.0011;
    near(.frame_ms.p50; $ms[99]) and near(.frame_ms.p99; $ms[197]) and near(.frame_ms.max; $ms[199])
    and near(1000 / .one_percent_low_fps; ($ms[198] + $ms[199]) / 2)' frames.json

bench 42-s32 -o graph.png >/dev/null
check "the picture is a PNG" test "$(identify -format '%m %wx%h' graph.png)" = "PNG 1920x1200"
bars=$(convert graph.png -fill black +opaque '#46a8e8' -fill white -opaque '#46a8e8' \
    -format '%[fx:mean]' info:)
check "with bars in it" awk "BEGIN { exit !($bars > 0.002 && $bars < 0.5) }"

# Ten million frames would take hours, so these must fail before the run.
long=("$islet" bench 42-s32 --frames 10000000 --renderer voxelspace)
refuses 2 "report.txt: a report is written as .json, .csv or .png" "${long[@]}" -o report.txt
refuses 1 "nowhere/report.json" "${long[@]}" -o nowhere/report.json
refuses 2 "would destroy the earlier report" "${long[@]}" -o ./first.json --compare first.json
echo "add sphere 9 9 9 3 #ff0000" >edits.csv
refuses 2 "would destroy the file of edits" "${long[@]}" --edits edits.csv -o edits.csv

# ---- Comparing ----

same=(42-s32 --threads 2 --time 09:30)
jq '.frame_ms.p50 = 0.001 | .frame_ms.max = 0' first.json >quick.json
bench "${same[@]}" --threads 1 --compare quick.json --json -o saved.json >compared.json
check "a ratio is now over earlier" jq -e '.comparison.ratios as $r
    | ($r.frame_ms.p50 - 1000 * .frame_ms.p50 | fabs < 0.01) and $r.rays == 1
    and ($r.frame_ms | has("max") and .max == null) and ($r | has("draw_calls") | not)' compared.json
check "other threads are not other work" jq -e '.comparison | .same_work == true
    and .different_work == {} and .different_setup.threads == {earlier: 2, now: 1}' compared.json
check "the file is what was printed" cmp saved.json compared.json
check "the text says so too" grep -q "did the same work" <(bench "${same[@]}" --compare saved.json)

while read -r key options; do
    read -ra changed <<<"$options"
    bench "${same[@]}" "${changed[@]}" --compare first.json --json >changed.json
    check "$options is other work" jq -e --arg key "$key" \
        '.comparison | .same_work == false and (.different_work | has($key))' changed.json
done <<END
hash --edits edits.csv
resolution --resolution 96x56
surface --surface dual-contouring
quality --quality medium
target_fps --governor
frames --frames 9
lod --lod off
wrap --wrap
fov --fov 60
time --time 21:00
sun --sun 90,30
fog --fog 0
cloud_shadows --cloud-shadows off
reflections --reflections off
grain --grain off
END
bench 43-s32 --compare first.json >other.txt
check "the text warns of other work" grep -q "did different work" other.txt
check "and says how" grep -q "world  *was 42-s32, is 43-s32" other.txt

cat >release-1.json <<END
{"renderer": "gl", "device": "llvmpipe \u001b[2J", "frame_ms": {"p50": 45.1, "p95": 50, "p99": 51,
 "max": 60}, "draw_calls": 6, "triangles": 31000, "allocations_per_frame": 0, "generate_ms": 4.2,
 "mesh_ms": 3, "peak_rss_mb": 120}
END
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' release-1.json; } >bom.json
{ printf '\xff\xfe' && iconv -t UTF-16LE release-1.json; } >utf-16.json
for earlier in release-1.json bom.json utf-16.json; do
    bench 42-s32 --compare $earlier --json >compared.json
    check "$earlier may have been other work" jq -e '.comparison | .same_work == null
        and .ratios.triangles == 0 and (.unknown_work | index("resolution"))' compared.json
done
bench 42-s32 --compare release-1.json >old.txt
check "the text says so" grep -q "does not say what it measured" old.txt
check "it has the earlier figures" grep -q "frame_ms.p50  *45.10 " old.txt
check "a report cannot drive the terminal" not grep -q $'\e' old.txt

"$islet" info 42-s32 --json >info.json
head -n 5 first.json >cut.json
cat release-1.json release-1.json >two.json
jq '.frame_ms.p95 = "fast"' first.json >words.json
: >empty.json
refuses 1 "missing.json" "${long[@]}" --compare missing.json
refuses 1 "info.json: not a benchmark's report" "${long[@]}" --compare info.json
refuses 1 "cut.json:5: not valid JSON" "${long[@]}" --compare cut.json
refuses 1 "two.json:4: more follows" "${long[@]}" --compare two.json
refuses 1 "words.json: frame_ms.p95 must be a number" "${long[@]}" --compare words.json
refuses 1 "empty.json:1: not valid JSON" "${long[@]}" --compare empty.json
refuses 1 "frames.CSV:1: not valid JSON" "${long[@]}" --compare frames.CSV
refuses 1 "graph.png: not a text file" "${long[@]}" --compare graph.png

finish
