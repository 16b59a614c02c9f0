#!/usr/bin/env bash
# The viewer's controls, in a real window with a window manager.
# shellcheck source=tests/support/display.sh
source "$(dirname "$0")/support/display.sh"

size_is() {
    xdotool getwindowgeometry "$window" | grep -q "Geometry: $1"
}

drag() {
    xdotool mousemove --window "$window" 200 150 mousedown "$1" sleep 0.2 \
        mousemove_relative 90 30 sleep 0.5 mouseup "$1"
}

ticks_used() {
    awk '{print $14 + $15}' "/proc/$viewer/stat"
}

# It uses no more than a fiftieth of a core.
is_asleep() {
    local before
    before=$(ticks_used)
    sleep 1
    test $(($(ticks_used) - before)) -le 2
}

# changes WHAT COMMAND...: the command visibly changes the picture.
changes() {
    local what=$1
    shift
    screenshot before.png
    "$@"
    sleep 0.5
    screenshot after.png
    check "$what" differ before.png after.png 0.015
}

start_display +extension GLX
openbox --sm-disable >/dev/null 2>&1 &
eventually xdotool get_desktop >/dev/null 2>&1

start_viewer 42 --renderer gl --camera 64,70,170,64,10,64 --quality low
check "the title has the code" title_is 42
check "the window shows a picture" eventually is_drawn
xdotool key t
check "T pauses" eventually said 'paused'
screenshot still.png
check "a screenshot is full size at low quality" test "$(identify -format %wx%h still.png)" = 480x300
screenshot again.png
check "a camera that was given stays put" not differ still.png again.png 0.015
check "paused and still, it sleeps" eventually is_asleep
xdotool windowunmap --sync "$window" windowmap --sync "$window" windowactivate --sync "$window"
check "and draws again once uncovered" eventually is_drawn
changes "a drag orbits" drag 1
changes "a right-drag pans" drag 3
changes "the wheel zooms" xdotool click --repeat 3 4
changes "] scrubs time" xdotool key --repeat 12 bracketright
xdotool key --repeat 12 bracketleft key Tab
changes "W flies" xdotool keydown w sleep 1 keyup w
xdotool key Tab
check "Tab goes on to walking" eventually said Walking
changes "W walks" xdotool keydown w keydown space sleep 1.5 keyup w keyup space
xdotool key Tab c
check "C toggles clouds" eventually said 'Clouds off'

xdotool key n
check "N rolls a new seed" eventually not title_is 42
xdotool key b
check "B goes back" eventually title_is 42
xdotool key ctrl+c
check "Ctrl+C copies" eventually said 'Copied'
check "the clipboard has the code" test "$(xclip -o -selection clipboard)" = 42
printf ' 7-S256\n' | xclip -selection clipboard >/dev/null 2>&1
xdotool sleep 0.3 key ctrl+v
check "Ctrl+V opens a code" eventually title_is 7-s256
printf 'rubbish' | xclip -selection clipboard >/dev/null 2>&1
xdotool sleep 0.3 key ctrl+v
check "a bad paste is explained" eventually said 'not a world code'
check "and loses nothing" title_is 7-s256

xdotool key F11
check "F11 fills the screen" eventually size_is 1024x600
xdotool key F11
check "and comes back" eventually size_is 480x300
xdotool windowsize --sync "$window" 1 1 sleep 0.3 windowsize --sync "$window" 480 300
xdotool windowminimize --sync "$window" sleep 0.5 windowactivate --sync "$window"
check "it draws again after being tiny and hidden" eventually is_drawn
quit_viewer

# On a Dvorak keyboard N is where QWERTY has L, which is key code 46.
setxkbmap us -variant dvorak
start_viewer 42
xdotool sleep 0.5 key 46
check "shortcuts follow the layout" eventually not title_is 42
quit_viewer
setxkbmap us

start_viewer 42 --renderer gl --target-fps 1000
check "the governor gives up shadows" eventually said '^governor: shadows off'
check "after lowering the scale" grep -q 'scale 75%' <(grep -m 1 '^governor:' stderr.txt)
xdotool key g
check "G locks it" eventually said 'Quality locked'
quit_viewer

LD_PRELOAD=$(dirname "$islet")/tests/libslow_display.so ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 \
    start_viewer 42 --renderer gl --frames 150
check "a viewer on a 30 Hz display runs its course" wait "$viewer"
check "and the wait for that display is not taken for work" not said '^governor:'

"$islet" view 42 --bench --frames 12 --resolution 320x200 >report.txt 2>stderr.txt
check "the window's benchmark reports no allocations" grep -q ' 0 allocations' report.txt
finish
