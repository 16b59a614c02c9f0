#!/usr/bin/env bash
# Files in and out of the real window.
# shellcheck source=tests/support/display.sh
source "$(dirname "$0")/support/display.sh"

drop() {
    timeout 30 "$(dirname "$islet")/drop_file" "$window" "$PWD/$1"
}

"$islet" export 5-s48 -o 'île 五.islet'
"$islet" export 6-s48 -o model.vox
"$islet" export 7-s48 -o MAP.PNG
head -c 300 model.vox >cut.vox

start_display +extension GLX
start_viewer 42 --quality low
eventually is_drawn
for file in 'île 五.islet' model.vox MAP.PNG; do
    drop "$file"
    check "$file opens when dropped" eventually title_is "$file"
    check "and is drawn" eventually is_drawn
done
drop cut.vox
check "a bad drop is explained" eventually said 'notice: .*cut.vox: '
check "and leaves the world as it was" title_is MAP.PNG
xdotool key b
check "B goes back through files" eventually title_is model.vox

xdotool key ctrl+e 2
check "Ctrl+E exports" eventually said 'Exported model-1.vox'
check "the world on show" test "$(hash_of model-1.vox)" = "$(hash_of model.vox)"
xdotool key ctrl+e Escape ctrl+e 6
check "Escape only cancels, and a heightmap comes with its colours" eventually test -s model-1-colour.png
eventually said 'Exported model-1.png' # until then, Escape would cancel and not quit
quit_viewer

start_viewer MAP.PNG --wrap --quality low
eventually is_drawn
screenshot before.png MAP
sleep 1
screenshot after.png MAP
check "a wrapped map flies by" differ before.png after.png 0.005
quit_viewer
finish
