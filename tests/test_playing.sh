#!/usr/bin/env bash
# The tools, undo, saving and autosaving, in a real window.
# shellcheck source=tests/support/display.sh
source "$(dirname "$0")/support/display.sh"

voxels_of() {
    "$islet" info "$@" --json | jq .solid_voxels
}

count_said() {
    [ "$(grep -c -- "$1" stderr.txt)" -ge "$2" ]
}

# Presses Ctrl+S and waits for it.
save() {
    local before
    before=$(grep -c 'notice: Saved' stderr.txt)
    xdotool key ctrl+s
    eventually count_said 'notice: Saved' $((before + 1))
}

saves_changed() {
    save && [ "$(hash_of "$saved")" != "$1" ]
}

# drag X0 Y0 X1 Y1
drag() {
    xdotool mousemove --window "$window" "$1" "$2" mousedown 1 sleep 0.2 \
        mousemove --window "$window" "$3" "$4" sleep 0.2 mouseup 1 sleep 0.3
}

# start_playing [ARGUMENT...]
start_playing() {
    start_viewer "$@" --camera 64,70,130,64,10,64 --quality low
    eventually is_drawn
    xdotool sleep 0.3 mousemove --window "$window" 240 150
}

start_display +extension GLX
original=$(hash_of 8)
saved='islet-8-1.islet'
refuses 1 'nothing to resume' "$islet" info --resume

start_playing 8
xdotool click 1
check "a click fires a shell, and Ctrl+S saves its crater" eventually saves_changed "$original"
check "the crater took voxels" test "$(voxels_of $saved)" -lt "$(voxels_of 8)"
blasted=$(hash_of $saved)
xdotool key ctrl+z && save
check "Ctrl+Z undoes it all" test "$(hash_of $saved)" = "$original"
xdotool key ctrl+y && save
check "Ctrl+Y redoes it" test "$(hash_of $saved)" = "$blasted"
voxels=$(voxels_of $saved)
xdotool key 3 minus click 1 sleep 0.3 && save
check "3 builds, one voxel at radius 1" test "$(voxels_of $saved)" = $((voxels + 1))
xdotool key 2 minus minus click 1 sleep 0.3 && save
check "2 digs it out again" test "$(hash_of $saved)" = "$blasted"
xdotool key 4 period click 1 sleep 0.3
check "4 paints" saves_changed "$blasted"
check "and moves nothing" test "$(voxels_of $saved)" = "$voxels"
painted=$(hash_of $saved)
xdotool key 2 && drag 220 140 270 140
check "a drag on land digs" saves_changed "$painted"
xdotool key ctrl+z && save
check "and is one step" test "$(hash_of $saved)" = "$painted"
xdotool key 1 mousemove --window "$window" 240 130 click --repeat 2 --delay 20 1 sleep 1.2
check "a double click leaves no crater" not saves_changed "$painted"
drag 240 150 270 150
check "and with the shell a drag uses no tool" not saves_changed "$painted"

xdotool key n
eventually not title_is 8
check "N autosaves first" test "$(hash_of --resume)" = "$painted"
rm $saved
xdotool key b
eventually title_is 8 && save
check "B brings the edits back" test "$(hash_of $saved)" = "$painted"
quit_viewer
check "looking makes no autosave" test "$(find state -type f | wc -l)" = 1

start_playing --resume
xdotool key 2 click 1 sleep 0.5
kill -TERM "$viewer"
check "a signal ends the viewer" wait "$viewer"
check "after an autosave" test "$(voxels_of --resume)" -lt "$voxels"

cp $saved 'my isle.islet'
start_playing 'my isle.islet'
check "the title names the file" title_is 'my isle.islet'
xdotool key 2 click 1 sleep 0.3 && save
check "Ctrl+S saves to it" test "$(hash_of 'my isle.islet')" != "$painted"
quit_viewer

XDG_STATE_HOME=$PWD/$saved start_playing 8
xdotool key 2 click 1 sleep 0.3
kill -TERM "$viewer"
wait "$viewer"
check "with no state folder it autosaves here, and says so" said '^islet: Autosaved to autosave-.*, because'
check "and --resume finds that" test "$(XDG_STATE_HOME=$PWD/$saved voxels_of --resume)" -lt "$(voxels_of 8)"

start_playing 8
xdotool key m
check "M needs no OpenGL for a smooth surface" eventually said 'marching-cubes. Renderer: voxelspace'
xdotool key 2 click 1 sleep 0.5
rm -f islet-8-*.islet && save
xdotool key m
eventually said 'dual-contouring'
xdotool key v
check "the ray tracer says that it draws blocks" eventually said 'raytrace, which draws blocks'
quit_viewer
check "a smooth save opens" "$islet" export $saved --surface dual-contouring -o dug.stl
refuses 2 'draws only blocks' "$islet" render 8 --surface marching-cubes --renderer raytrace -o x.png

"$islet" export --terrain empty --edit 'add box 0 0 0 128 1 128 grass' -o lawn.vox
start_playing lawn.vox
xdotool key y && drag 200 120 280 140
xdotool click 1
check "a room that is too tall makes an opened model grow" eventually said 'grown to 128 × 32 × 128'
xdotool key j sleep 0.3 click 1 sleep 0.3 key 6 mousemove --window "$window" 120 130 key e sleep 0.3 click 1 sleep 0.3
save && quit_viewer
check "it has a roof, and a cottage beside it" test "$("$islet" info ./*lawn*.islet --json | jq '.bounds[1] > 7 and .materials.glow > 0')" = true

start_playing --terrain empty
xdotool key 3 click 1 sleep 0.5
kill "$display"
eventually has_ended
check "one can build on the bare floor, and losing the display saves it" test "$(voxels_of --resume)" = 18

tower=(--terrain empty --edit 'add box 9 0 9 12 40 12 stone' --edit 'blast 10.5 10 10.5 5')
check "a blast line runs until still" test "$("$islet" info "${tower[@]}" --json | jq '.bounds[1]')" -lt 40
check "--gravity off lets it float" test "$("$islet" info "${tower[@]}" --gravity off --json | jq '.bounds[1]')" = 40
"$islet" export "${tower[@]}" -o tower.ISLET
check "export writes what info sees" test "$(hash_of tower.ISLET)" = "$(hash_of "${tower[@]}")"
head -c 200 tower.ISLET >cut.islet
refuses 1 'cut.islet: ' "$islet" info cut.islet
refuses 2 'takes no --size' "$islet" info tower.ISLET --size 64
refuses 2 'goes with --terrain ridges' "$islet" info 8 --roughness 0.3
check "--roughness is in the code" test "$("$islet" info 8 --terrain ridges --roughness 0.3 --json | jq -r .code)" = 8-ridges-r30
finish
