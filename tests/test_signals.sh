#!/usr/bin/env bash
# Signals lose no edits.
# shellcheck source=tests/support/display.sh
source "$(dirname "$0")/support/display.sh"

voxels_of() {
    "$islet" info "$@" --json | jq .solid_voxels
}

# Digs a hole in a fresh viewer, whose messages go to a pipe that nobody reads any more. A script's
# background jobs ignore INT and QUIT, which `env` undoes.
start_digging() {
    rm -rf state messages
    mkfifo messages
    env --default-signal "$islet" 8 --verbose --resolution 480x300 --quality low \
        --camera 64,70,130,64,10,64 2>messages &
    viewer=$!
    cat messages >stderr.txt &
    local reader=$!
    eventually find_window
    eventually is_drawn
    xdotool windowfocus "$window" sleep 0.3 mousemove --window "$window" 240 150 key 2 click 1 \
        sleep 0.3 key F2
    eventually said 'islet-8.*png' # the keys are taken in order, so the hole is dug
    kill $reader
    wait $reader
}

start_display +extension GLX
start_digging
# Until it has gone, so that some arrive while it saves.
signals=(HUP HUP INT QUIT TERM ABRT USR1 USR2 PIPE ALRM STKFLT XCPU XFSZ VTALRM PROF IO PWR RTMIN RTMAX)
deadline=$((SECONDS + 40))
until has_ended || [ $SECONDS -gt $deadline ]; do
    for signal in "${signals[@]}"; do kill -s "$signal" $viewer 2>/dev/null; done
    sleep 0.002
done
kill -KILL $viewer 2>/dev/null
check "a burst of signals ends the viewer, and none kills it" wait $viewer
check "the edits are autosaved" test "$(voxels_of --resume)" -lt "$(voxels_of 8)"

finish
