#!/usr/bin/env bash
# The interface in a real window: typing, the system's file dialog, the path field, and settings.
# shellcheck source=tests/support/display.sh
source "$(dirname "$0")/support/display.sh"

settings=$XDG_CONFIG_HOME/islet/settings
export NO_AT_BRIDGE=1 GSETTINGS_BACKEND=memory

click() {
    xdotool mousemove --window "$window" "$1" "$2" click 1
}

find_dialog() {
    dialog=$(xdotool search --onlyvisible --name "^$1" 2>/dev/null | tail -n 1) && test -n "$dialog"
}

# answer_dialog TITLE TEXT
answer_dialog() {
    eventually find_dialog "$1"
    xdotool windowactivate --sync "$dialog" sleep 1 key ctrl+a type "$2"
    xdotool sleep 0.5 key Return
    eventually not find_dialog "$1"
    xdotool windowactivate --sync "$window"
}

start_display +extension GLX
openbox --sm-disable >/dev/null 2>&1 &
eventually xdotool get_desktop >/dev/null 2>&1

start_viewer 5-atoll-s64 --resolution 640x480 --renderer gl --quality low
click 100 36
check "a click on the name opens the world's panel" eventually said '^panel: World'
click 400 100
xdotool type 'nine lives'
xdotool key Return
wanted=$("$islet" info --seed 'nine lives' --terrain any --size 64 --json | jq -r .code)
check "words are a seed, and its letters are no shortcuts" eventually title_is "$wanted"
xdotool key Escape
check "Escape closes the panel" eventually said '^panel: none'
check "and does not quit" not has_ended

xdotool key ctrl+shift+s
answer_dialog 'Save the world' "$PWD/my -bay.islet"
check "the dialog saves under a name" eventually is_written 'my -bay.islet'
check "the save is of that world" test "$(hash_of './my -bay.islet')" = "$(hash_of "$wanted")"
xdotool key c
check "a setting is written while it runs" eventually grep -qsx 'clouds off' "$settings"
check "but no option of the command line is" not grep -q quality "$settings"
quit_viewer

# With no dialog on the path, and no OpenGL.
printf 'fog banana\nsize 64\nterrain desert\n' >>"$settings"
PATH=/nonexistent LIBGL_DRIVERS_PATH=/nonexistent "$islet" --verbose --resolution 640x480 2>stderr.txt &
viewer=$!
eventually find_window
check "a broken setting gets a note" eventually said '^notice: .*settings: line [0-9]+ has a value'
check "and the rest are remembered" title_is '[0-9]+-desert-s64'
xdotool windowactivate --sync "$window" key c
check "the clouds were off" eventually said 'Clouds on'
xdotool key ctrl+o
check "a path field stands in for the dialog" eventually said '^panel: path'
xdotool type 'my -bay.islet'
xdotool key Return
check "and opens the file" eventually title_is 'my -bay.islet'
quit_viewer

start_viewer --frames 3
check "a run that ends by itself" wait "$viewer"
check "reads no settings" not said 'settings'
finish
