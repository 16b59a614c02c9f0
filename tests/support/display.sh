# shellcheck shell=bash
# Driving the real window, under an X server of our own.
# shellcheck source=tests/support/script.sh
source "$(dirname "${BASH_SOURCE[0]}")/script.sh"

# start_display [XVFB_OPTION...]
start_display() {
    rm -f display.txt
    Xvfb -displayfd 3 -screen 0 1024x600x24 -noreset "$@" 3>display.txt 2>/dev/null &
    # shellcheck disable=SC2034
    display=$!
    eventually test -s display.txt
    DISPLAY=:$(cat display.txt)
    export DISPLAY
}

find_window() {
    window=$(xdotool search --onlyvisible --name '^Islet - ' 2>/dev/null)
}

# start_viewer [ARGUMENT...]
start_viewer() {
    "$islet" --verbose --resolution 480x300 "$@" >stdout.txt 2>stderr.txt &
    viewer=$!
    eventually find_window
    xdotool windowfocus "$window" mousemove --window "$window" 200 150
}

has_ended() {
    ! kill -0 "$viewer" 2>/dev/null
}

quit_viewer() {
    xdotool key Escape
    check "Escape quits" eventually has_ended
    kill "$viewer" 2>/dev/null
    check "the viewer exits 0" wait "$viewer"
}

title_is() {
    [[ $(xdotool getwindowname "$window") =~ ^Islet\ -\ $1$ ]]
}

said() {
    grep -qE -- "$1" stderr.txt
}

# A name is taken with an empty file, before that is written.
is_written() {
    [ -n "$(find . -maxdepth 1 -name "$1" -size +0)" ]
}

# screenshot FILE [STEM]: presses F2, and moves the picture there. A file's world has its stem.
screenshot() {
    xdotool key F2
    eventually is_written "${2-islet}-*.png" && mv "${2-islet}"-*.png "$1"
}

# differ A B SHARE: the pictures' mean difference is above that share of the full range.
differ() {
    convert "$1" "$2" -compose difference -composite -format "%[fx:mean>$3]" info: | grep -qx 1
}

# The window itself shows a picture, not a flat colour.
is_drawn() {
    import -window "$window" window.png &&
        convert window.png -format '%[fx:standard_deviation>0.05]' info: | grep -qx 1
}

# Between the bars, the window's pixels are a screenshot's, so neither colours nor rows are swapped.
shows_its_picture() {
    import -window "$window" window.png && screenshot shot.png &&
        mogrify -crop 480x130+0+60 +repage window.png shot.png &&
        not differ window.png shot.png 0.03
}
