#!/usr/bin/env bash
# Worlds, and the counts of their meshes, are still as they were released: see golden.tsv.
# With ISLET_SLOWED set, the rows marked "large" are left out.
table=$(cd "$(dirname "$0")" && pwd)/golden.tsv
assets=$(cd "$(dirname "$0")/../assets" && pwd)
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/support/script.sh"
ln -s "$assets" assets

# gives EXPECTED ARGUMENTS: xargs splits the arguments, minding their quotes.
gives() {
    local found
    found=$(xargs "$islet" info --json <<<"$2" 2>stderr.txt |
        jq -r '[.hash, .sea_level, .solid_voxels, .exposed_faces, .quads, .triangles] | join(" ")')
    printf 'expected %s\nfound    %s\n' "$1" "$found"
    [ "$found" = "$1" ]
}

while IFS=$'\t' read -r cost hash sea voxels faces quads triangles arguments; do
    [[ $cost = large && -n ${ISLET_SLOWED-} ]] && continue
    check "islet info $arguments" gives "$hash $sea $voxels $faces $quads $triangles" "$arguments"
done < <(grep -vE '^(#|$)' "$table")
check "the table has rows" test $((passed + failed)) -gt 0
finish
