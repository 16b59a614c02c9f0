#!/usr/bin/env bash
# The real window under Wine. tools/test-windows runs it.
# shellcheck source=tests/support/display.sh
source "$(dirname "$0")/../support/display.sh"

# Logging off would end the other tests too, so these have a Windows of their own.
start_display +extension GLX
cp -a "$WINEPREFIX" wine
export WINEPREFIX=$scratch/wine
trap 'wineserver --kill; clean_up' EXIT
wineserver --persistent
wineboot >wineboot.txt 2>&1
autosaves=$WINEPREFIX/drive_c/users/$(id -un)/AppData/Local/islet

has_autosaves() {
    [ "$(find "$autosaves" -name 'autosave-*.islet' 2>/dev/null | wc -l)" = "$1" ]
}

# answer TITLE TEXT: types into the dialog of that title.
answer() {
    local dialog
    dialog=$(timeout 40 xdotool search --sync --onlyvisible --name "^$1") || return 1
    sleep 1
    xdotool windowfocus --sync "$dialog" key ctrl+a type --delay 30 "$2"
    xdotool key Return sleep 0.5 windowfocus "$window"
}

dig() {
    eventually is_drawn
    xdotool key 2 mousemove --window "$window" 240 150 sleep 0.3 click 1 sleep 1
}

test_opengl() {
    start_viewer 42-s64 --renderer gl
    check "OpenGL draws" eventually is_drawn
    cp window.png "$ISLET_BUILT/gl.png"
    dig
    xdotool key ctrl+shift+s
    check "Save as has a dialog" answer Save 'my hut'
    check "which saves" eventually is_written 'my hut.islet'
    check "the edited world" test "$(hash_of 'my hut.islet')" != "$(hash_of 42-s64)"

    "$ISLET_NATIVE" export 5-s48 -o 'île 五.islet'
    timeout 30 "$(dirname "$ISLET_NATIVE")/drop_file" "$window" "$PWD/île 五.islet"
    check "a dropped file opens" eventually title_is 'île 五.islet'
    xdotool key ctrl+o
    check "Open has a dialog" answer Open 'my hut.islet'
    check "which opens" eventually title_is 'my hut.islet'
    quit_viewer
}

# Remote Desktop has OpenGL 1.1.
test_gdi() {
    MESA_GL_VERSION_OVERRIDE=1.1 start_viewer 42-s64
    check "with OpenGL 1.1 it presents through GDI" eventually said 'presenting through GDI'
    xdotool key t
    check "which draws" eventually is_drawn
    cp window.png "$ISLET_BUILT/gdi.png"
    check "the right picture" eventually shows_its_picture

    rm -rf "$autosaves"
    dig
    timeout 40 wineboot --end-session --force --kill --shutdown
    check "logging off ends it" eventually has_ended
    check "with an autosave under LOCALAPPDATA" has_autosaves 1
    check "which resumes" test "$(hash_of --resume)" != "$(hash_of 42-s64)"
}

# end_in_console HOW COMMAND...: edits a world in a terminal, and ends it with the command.
end_in_console() {
    rm -rf "$autosaves" keys
    mkfifo keys
    script -qec "wine '$ISLET_UNPACKED/islet.com' 42-s64 --resolution 480x300" /dev/null <keys >stderr.txt &
    viewer=$!
    exec 4>keys
    eventually find_window
    xdotool windowfocus "$window"
    dig
    check "nothing is saved before $1" has_autosaves 0
    check "$1 is sent" "${@:2}"
    check "$1 ends it" eventually has_ended
    check "with an autosave" has_autosaves 1
    exec 4>&-
}

press_ctrl_c() {
    printf '\003' >&4
}

test_console() {
    end_in_console Ctrl+C press_ctrl_c
    end_in_console "closing the console" wine "$ISLET_BUILT/close_console.exe"
}

# Root may write anywhere, so a folder in the way of islet.png stands in for a read-only folder.
test_double_click() {
    local documents=${autosaves%/AppData/*}/Documents
    rm -rf "$autosaves" "$documents"
    mkdir -p "$documents" locked/islet.png
    cp "$ISLET_UNPACKED/islet.exe" locked
    (cd locked && wine "$ISLET_BUILT/double_click.exe" islet.exe) &
    viewer=$!
    eventually find_window
    check "a double click draws" eventually is_drawn
    xdotool windowfocus "$window" key F2
    check "and saves in Documents if it must" eventually compgen -G "$documents/islet-*.png"
    quit_viewer
}

for part in opengl console double_click gdi; do
    "test_$part"
done
finish
