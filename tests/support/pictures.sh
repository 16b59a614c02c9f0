# shellcheck shell=bash

# shows_island PICTURE: a fiftieth of it is green, and a tenth is blue.
shows_island() {
    local test share
    for test in 'g>1.2*b&&g>r 0.02' 'b>1.2*r 0.1'; do
        share=${test#* }
        convert "$1" -resize 96x54 -alpha off -fx "${test% *}" -format "%[fx:mean>$share]" info: |
            grep -qx 1 || return 1
    done
}
