#!/usr/bin/env bash
# The example game: whole matches with no display, and a turn in its window.
# shellcheck source=tests/support/pictures.sh
source "$(dirname "$0")/support/pictures.sh"
# shellcheck source=tests/support/display.sh
source "$(dirname "$0")/support/display.sh"
game=$islet-artillery

"$game" --demo -o first.png >first.txt
check "the demo ends well" test $? = 0
check "it names a winner" grep -qxE 'winner: (red|blue)' first.txt
check "its picture shows land and sea" shows_island first.png
"$game" --demo -o again.png >again.txt
check "it is the same match each time" cmp first.png again.png
"$game" --demo --seed 2 -o other.png >other.txt
check "another seed is another match" differ first.png other.png 0.02

refuses 1 "cannot open a window" "$game"
"$game" -o unwanted.png 2>stderr.txt
check "-o needs --demo" test $? = 2 -a ! -e unwanted.png

start_display -screen 0 1280x720x24
"$game" --friend --seed 7 &
viewer=$!
game_says() {
    window=$(xdotool search --onlyvisible --name "^Artillery: $1" 2>/dev/null)
}
check "red has the first turn" eventually game_says 'red, angle 45, power 70'
xdotool windowfocus "$window" keydown w
check "W raises the power" eventually game_says 'red, angle 45, power (7[1-9]|[89]|1)'
xdotool keyup w key space
check "after a shot it is blue's turn" eventually game_says 'blue, angle 45, power 70'
quit_viewer
finish
