#!/usr/bin/env bash
# In the real window: the command that photo mode copies draws the very pixels of its photo.
# shellcheck source=tests/support/display.sh
source "$(dirname "$0")/support/display.sh"

start_display -nolisten tcp
mkdir bin elsewhere
ln -s "$islet" bin/islet

said_times() {
    [ "$(grep -cE -- "$1" stderr.txt)" -ge "$2" ]
}

# press KEY PATTERN: the viewer says that once more.
press() {
    local before
    before=$(grep -cE -- "$2" stderr.txt)
    xdotool key "$1"
    eventually said_times "$2" $((before + 1))
}

has_world() {
    press F8 '^command: |must wait'
    said '^command: '
}

# The clipboard's line is run by a plain shell, in another folder.
renders_the_photo() {
    press F7 '^notice: Saved .*png$' && press F8 '^command: ' || return 1
    mv -- "$(sed -n 's/^notice: Saved \(.*png\)$/\1/p' stderr.txt | tail -n 1)" photo.png
    xclip -o -selection clipboard >command.txt
    rm -f elsewhere/*
    (cd elsewhere && PATH=$scratch/bin:$PATH sh ../command.txt) && mv elsewhere/*.png rendered.png &&
        compare -metric AE photo.png rendered.png null: 2>&1
}

copied() {
    grep -qE -- "$1" command.txt
}

# open_photo_mode ARGUMENT...
open_photo_mode() {
    start_viewer --resolution 240x150 "$@"
    xdotool mousemove --window "$window" 120 80
    eventually has_world
}

stop_viewer() {
    kill "$viewer"
    wait "$viewer"
}

# ---- As drawn, and then path-traced with a focus ----

start_viewer --resolution 240x150 7-tropical --renderer voxelspace --bounces 2 --denoise off
eventually is_drawn
sleep 0.5
eventually has_world
xdotool mousemove --window "$window" 60 40 mousedown 1 mousemove --window "$window" 90 50
sleep 0.3
xdotool mouseup 1 key bracketright c
check "a biome, as drawn" renders_the_photo
check "is named by its code" copied '^islet render 7-tropical '
check "at the moment that its boats had reached" copied ' --seconds [0-9.]+ .*--clouds off'
check "the photo is of the window's size" test "$(identify -format %wx%h photo.png)" = 240x150
mv photo.png drawn.png
xdotool key Return
check "Enter focuses, and that is path-traced" renders_the_photo
check "through a lens" copied ' --samples 64 --aperture [0-9.]+ --bounces 2 --denoise off'
check "which looks different" differ drawn.png photo.png 0.01
check "an unedited world is not saved" test -z "$(find . -maxdepth 1 -name '*.islet')"
stop_viewer

# ---- All that the viewer can be started with ----

open_photo_mode 3-s64 --renderer voxelspace --surface dual-contouring --sun 100.25,12.3456 --fog 2.7 \
    --exposure -0.3 --grain off --reflections off --cloud-shadows off --fov 61.5 --lod off
check "every option of the look" renders_the_photo
stop_viewer

open_photo_mode 5-volcano --renderer gl --time 21:07
check "OpenGL, at night" renders_the_photo
stop_viewer

open_photo_mode 2-ridges --wrap
check "a wrapped world" renders_the_photo
stop_viewer

# ---- Files, and edits ----

name="-it's \$(touch hacked) \"a\" \`b\` 島;*"
"$islet" export 4-s48 -o "./$name.vox" 2>/dev/null
open_photo_mode "./$name.vox" --renderer voxelspace
check "a file with an awkward name" renders_the_photo
check "is named itself" copied "[.]vox' -o "
check "and the shell runs none of its name" test ! -e elsewhere/hacked
stop_viewer

"$islet" export 4-s48 -o map.png 2>/dev/null
open_photo_mode map.png --size 32 --sea-level 9000 --renderer voxelspace
check "a heightmap that was opened with options" renders_the_photo
stop_viewer

open_photo_mode 7-highland --renderer voxelspace
check "before an edit" renders_the_photo
mv photo.png before.png
xdotool key o 1 Return o
check "after a shell has landed" renders_the_photo
check "the crater shows" differ before.png photo.png 0
check "the world is saved, and the viewer says so" said 'saved as islet-7-highland-photo-1.islet'
check "the command names that" copied ' /.*/islet-7-highland-photo-1.islet '
press F8 '^command: '
check "it is saved only once" test ! -e islet-7-highland-photo-2.islet
xdotool key v
check "and path-traced" renders_the_photo
stop_viewer

open_photo_mode islet-7-highland-photo-1.islet --renderer voxelspace --fov 30
xdotool key bracketleft Tab Tab
sleep 0.5
check "a save, from a walker's eye and not its own" renders_the_photo
check "is named itself" copied '/islet-7-highland-photo-1.islet '
stop_viewer

finish
