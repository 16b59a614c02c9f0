#!/usr/bin/env bash
# The examples, built on an installed copy of this build.
# shellcheck source=tests/support/pictures.sh
source "$(dirname "$0")/support/pictures.sh"
# shellcheck source=tests/support/display.sh
source "$(dirname "$0")/support/display.sh"

check "it installs" cmake --install "$(dirname "$islet")" --prefix "$scratch/prefix"
check "the examples configure" cmake -S prefix/share/doc/islet/docs/examples -B examples -G Ninja \
    -DCMAKE_PREFIX_PATH="$scratch/prefix" -DCMAKE_C_FLAGS='-Wall -Wextra -Werror'
check "the examples build" cmake --build examples

check "picture runs" examples/picture island.png
check "it draws land and sea" shows_island island.png

check "field_mesh runs" examples/field_mesh field.obj
check "another program reads its mesh" assimp export field.obj field.stl
check "the mesh has many faces" test "$(grep -c '^f ' field.obj)" -gt 1000

start_display -screen 0 1280x720x24
check "game_loop draws three frames and ends" examples/game_loop 3
examples/game_loop 1000000 &
find_game() {
    window=$(xdotool search --onlyvisible --name . 2>/dev/null)
}
window_shows_island() {
    find_game && import -window "$window" window.png && shows_island window.png
}
check "its window shows land and sea" eventually window_shows_island
finish
