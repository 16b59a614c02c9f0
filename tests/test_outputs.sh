#!/usr/bin/env bash
# Writing a file destroys nothing else, and leaves nothing behind.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/support/script.sh"

picture=(--resolution 32x20 --renderer raytrace)
draw() {
    "$islet" render 8-s16 "${picture[@]}" "$@"
}

# ---- Signals ----

# interrupt SIGNAL ARGUMENT...: signals a command once it has written something, in a new folder. A
# script's background jobs ignore INT, which `env` undoes.
interrupt() {
    local signal=$1 deadline=$((SECONDS + 40))
    shift
    rm -rf work && mkdir work
    env --default-signal "$islet" "$@" 2>stderr.txt &
    local writer=$!
    until [ -n "$(find work -name '.islet-*' -size +0 2>/dev/null)" ] || [ $SECONDS -gt $deadline ]; do :; done
    kill -s "$signal" $writer
    kill -s "$signal" $writer 2>/dev/null
    wait $writer 2>/dev/null
    check "$signal ends $*" test "$(kill -l $?)" = "$signal"
    check "and leaves nothing" test -z "$(ls -A work)"
}

interrupt INT export 8-s1024 -o work/a.obj
interrupt TERM export 8-s1024 -o work/a.vox
interrupt HUP export 8-s2048 -o work/a.png --colormap-out work/b.png
interrupt TERM render 8-s16 --renderer voxelspace --resolution 3000x2000 -o work/a.png
interrupt INT render 8-s16 --renderer voxelspace --resolution 3000x2000 -o work/a.png --turntable 9

rm -rf work && mkdir work && mkfifo work/a.obj
head -c 1 work/a.obj >first.txt &
"$islet" export 8 -o work/a.obj 2>stderr.txt
check "a closed pipe is a failure" test $? != 0
check "and leaves no materials" test "$(ls -A work)" = a.obj

mkfifo stalled.ply
"$islet" export 8 -o stalled.ply &
writer=$!
exec 3<stalled.ply
head -c 1 <&3 >first.txt
kill $writer
check "a signal ends a write to a pipe that nobody reads" eventually not kill -0 $writer 2>/dev/null
exec 3<&-

# ---- Descriptors and links. Only a link of our own: a bug here replaces the link itself. ----

ln -s /proc/self/fd/1 out
draw -o plain.png
echo before >log
{ draw -o out && echo after; } >>log
check "stdout is appended to" cmp log <(echo before && cat plain.png && echo after)
{ echo before && draw -o out && echo after; } >shared
check "at the place that it shares with the shell" cmp shared log
# shellcheck disable=SC2094
exec 3>deleted 4<deleted
rm deleted
draw -o out >&3
check "a deleted file gets the picture" cmp plain.png - <&4
check "and the link is still a link" test -L out
echo before >theirs
exec 3>>theirs 4<&-
ln -s /proc/$$/fd/3 other
draw -o other
echo after >&3
exec 3>&-
check "another process's descriptor is appended to" cmp theirs log
ln -s /proc/self/fd/0 in
refuses 1 "in: cannot write: Bad file descriptor" draw -o in <theirs
check "-o - is stdout" cmp plain.png <(draw -o -)
draw -o turn.pfm --pass depth --turntable 2
check "and takes a turntable's frames in turn" cmp <(cat turn-*.pfm) <(draw -o - --pass depth --turntable 2)

mkdir near far
ln -s ../far/second near/first.png
ln -s made.png far/second
draw -o near/first.png
check "dangling links are followed" cmp plain.png far/made.png
check "and kept" test -L near/first.png -a -L far/second
ln -s loop.png loop.png
refuses 1 "loop.png: cannot write: " draw -o loop.png
check "the loop is named as the cause" grep -qi "symbolic link" stderr.txt
ln -s heights.png colours.png
refuses 2 "names the heightmap itself" "$islet" export 8-s16 -o heights.png --colormap-out colours.png

# ---- Inputs ----

mkdir inputs
"$islet" export 8-s16 -o inputs/map-0001.png --colormap-out inputs/tint.png 2>stderr.txt
"$islet" export 8-s16 -o inputs/model.vox
echo 'place model.vox 8 0 8' | tee inputs/edits >inputs/lines.mtl
ln inputs/map-0001.png hard.png
ln -s inputs/model.vox soft.png
cp -r inputs originals
map=inputs/map-0001.png
refuses 2 "would destroy the world, $map" "$islet" render $map "${picture[@]}" -o ./$map
refuses 2 "would destroy the world" "$islet" render $map "${picture[@]}" -o hard.png
refuses 2 "would destroy the world" "$islet" render $map "${picture[@]}" -o inputs/map.png --turntable 3
refuses 2 "would destroy the colour map" "$islet" render $map "${picture[@]}" --colormap inputs/tint.png -o inputs/tint.png
refuses 2 "would destroy the file of edits" draw --edits inputs/edits -o inputs/edits
refuses 2 "would destroy a placed model" draw --edits inputs/edits -o soft.png
refuses 2 "would destroy a placed model" "$islet" export 8 --edits inputs/edits -o inputs/model.vox
refuses 2 "would destroy the file of edits" "$islet" export 8 --edits inputs/lines.mtl -o inputs/lines.obj
refuses 2 "would destroy the world" "$islet" export $map -o new.png --colormap-out $map
refuses 2 "would destroy the colour map" "$islet" export $map --colormap inputs/tint.png -o inputs/tint.png
check "the inputs are as they were" diff -r inputs originals
check "a world may be saved over its source" "$islet" export inputs/model.vox \
    --edits inputs/edits -o inputs/model.vox 2>stderr.txt
check "and a heightmap with its colours" "$islet" export $map --colormap inputs/tint.png \
    -o $map --colormap-out inputs/tint.png 2>stderr.txt
cp plain.png 8-s16
check "a code is not the file of that name" draw -o 8-s16

# ---- Owners ----

if chown 1234:5678 plain.png 2>/dev/null; then
    chmod 640 plain.png
    draw -o plain.png
    check "a file keeps its owner" test "$(stat -c '%u:%g %a' plain.png)" = '1234:5678 640'
    member=(setpriv --bounding-set -chown --groups 5678)
    if "${member[@]}" true 2>/dev/null; then
        "${member[@]}" "$islet" render 8-s16 "${picture[@]}" -o plain.png
        check "or failing that its group" test "$(stat -c '%u:%g' plain.png)" = "$UID:5678"
    fi
fi

finish
