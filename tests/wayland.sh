#!/usr/bin/env bash
# The viewer on Wayland, with GLFW 3.4, under a sway of our own. tools/test-wayland runs it.
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/../tools/setup.sh"
need_packages sway libdecor-0-plugin-1-cairo xwayland grim wtype jq imagemagick
build release islet || exit 1
# shellcheck source=tests/support/pictures.sh
source "$root/tests/support/pictures.sh"
# shellcheck source=tests/support/display.sh
source "$root/tests/support/display.sh" "$root/build/release/islet"

start_sway() {
    export SWAYSOCK=$scratch/sway.sock
    printf '%s\n' 'default_border none' 'output * resolution 960x600' 'xwayland force' \
        "exec sh -c 'echo \$WAYLAND_DISPLAY \$DISPLAY >$scratch/displays.txt'" >sway.conf
    WLR_BACKENDS=headless WLR_RENDERER=pixman sway --config sway.conf >sway.txt 2>&1 &
    eventually test -s displays.txt
    read -r WAYLAND_DISPLAY xwayland <displays.txt
    export WAYLAND_DISPLAY
    wtype -s 1000000 & # the seat has a keyboard only while one of these runs
}

# has_window CONDITION: as sway describes it.
has_window() {
    swaymsg -t get_tree | jq -e "[.. | objects | select(.pid? and ($1))] != []" >/dev/null
}

start_viewer() {
    "$islet" 42 --verbose "$@" >stdout.txt 2>stderr.txt &
    viewer=$!
    eventually has_window '.name == "Islet - 42"'
}

# shows NAME: the screen, which is kept as build/NAME.png, has an island on it.
shows() {
    grim "$root/build/$1.png" && shows_island "$root/build/$1.png"
}

# press CODE: GLFW goes by Linux's key codes, and wtype numbers keys as they are first named. So
# this releases enough others first.
escape=1 enter=28 f2=60
press() {
    local others=() number
    for ((number = 1; number < $1; number++)); do others+=(-p "U$((4000 + number))"); done
    wtype -s 500 "${others[@]}" -k a -s 300
}

ends_cleanly() {
    eventually has_ended && wait "$viewer"
}

processor_ticks() {
    awk '{ print $14 + $15 }' "/proc/$viewer/stat"
}

has_autosave() {
    compgen -G 'state/islet/autosave-*.islet'
}

has_moved_on() {
    grim now.png && differ now.png "$1" 0.002
}

test_hidden() {
    local renderer ticks
    for renderer in voxelspace gl; do
        rm -rf state
        start_viewer --renderer $renderer
        check "the app id is set" has_window '.app_id == "islet"'
        check "$renderer draws" eventually shows "wayland-$renderer"
        press $enter
        sleep 3 # for the shell to land
        swaymsg -q workspace 2
        sleep 2
        ticks=$(processor_ticks)
        sleep 2
        check "hidden, it rests" test $(($(processor_ticks) - ticks)) -lt 30
        swaymsg -q workspace 1
        eventually shows wayland-back
        check "shown again, it goes on" eventually has_moved_on "$root/build/wayland-back.png"
        swaymsg -q workspace 2
        sleep 1
        kill -TERM "$viewer"
        check "hidden, it answers SIGTERM" ends_cleanly
        check "and autosaves" has_autosave
        swaymsg -q workspace 1
    done
}

# A screenshot has the window's own pixels.
test_scaling() {
    swaymsg -q output '*' scale 1.5
    start_viewer
    check "at a scale of 1.5 it draws" eventually shows wayland-scaled
    check "with no GPU, by Voxel Space" said 'drawing with Voxel Space'
    press $f2
    eventually is_written 'islet-*.png'
    check "a pixel for each of the screen's" test "$(identify -format %wx%h islet-*.png)" = 960x600
    press $escape
    check "Escape quits" ends_cleanly
    swaymsg -q output '*' scale 1
}

test_no_opengl() {
    local -x __EGL_VENDOR_LIBRARY_FILENAMES=$scratch/none.json __GLX_VENDOR_LIBRARY_NAME=none
    refuses 1 'Wayland needs OpenGL or Xwayland' "$islet" 42
    DISPLAY=$xwayland start_viewer
    check "with no OpenGL it draws through Xwayland" eventually shows wayland-xwayland
    kill -TERM "$viewer"
    check "and ends" ends_cleanly
}

start_sway
for part in hidden scaling no_opengl; do
    "test_$part"
done
finish
