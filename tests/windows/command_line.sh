#!/usr/bin/env bash
# The zip file under Wine, with no window: against the Linux program. tools/test-windows runs it.
examples=$(realpath "$(dirname "$0")/../../docs/examples")
seeds=$(realpath "$(dirname "$0")/../../tools/fuzzers/seeds")
# shellcheck source=tests/support/pictures.sh
source "$(dirname "$0")/../support/pictures.sh"
# shellcheck source=tests/support/display.sh
source "$(dirname "$0")/../support/display.sh"
export DISPLAY=$ISLET_DISPLAY
mingw=x86_64-w64-mingw32

# same_world ARGUMENT...
same_world() {
    local found
    found=$(hash_of "$@" 2>stderr.txt)
    [[ $found && $found = "$(islet=$ISLET_NATIVE hash_of "$@" 2>/dev/null)" ]]
}

# imports_only_windows FILE
imports_only_windows() {
    $mingw-objdump -p "$1" | sed -n 's/.*DLL Name: //p' |
        not grep -viE '^(advapi32|comdlg32|gdi32|kernel32|msvcrt|ole32|shell32|user32|winmm)\.dll$'
}

test_zip() {
    local file
    for file in islet.exe islet.com library/libislet.dll; do
        check "$file needs no other library" imports_only_windows "$ISLET_UNPACKED/$file"
    done
    $mingw-objdump -p "$ISLET_UNPACKED/islet.exe" >headers.txt
    check "a double click opens no console" grep -q 'Subsystem.*Windows GUI' headers.txt
    check "it has an icon" grep -q GLFW_ICON headers.txt
    check "it is aware of high DPI" grep -qa PerMonitorV2 "$ISLET_UNPACKED/islet.exe"
    for file in islet glfw3 ode tiff openexr fonts-inter mingw-w64-common; do
        check "it has the licence of $file" test -s "$ISLET_UNPACKED/licences/$file.txt"
    done
}

test_library() {
    local library=$ISLET_UNPACKED/library
    check "the DLL exports what the Linux library does" diff \
        <($mingw-objdump -p "$library/libislet.dll" | sed -nE 's/^\t\[ *[0-9]+\] (\w+)$/\1/p' | sort) \
        <(nm -g --defined-only "$(dirname "$ISLET_NATIVE")/libislet.so" | awk '{print $3}' | sort)
    check "an example builds on it" \
        $mingw-gcc-posix "$examples/picture.c" -I"$library/include" -L"$library" -lislet -o picture.exe
    cp "$library/libislet.dll" .
    check "and runs" wine picture.exe picture.png
    check "and draws an island" shows_island picture.png
}

test_pictures() {
    local renderer cpu view=(42 --resolution 320x180)
    for renderer in gl voxelspace raytrace; do
        "$ISLET_NATIVE" render "${view[@]}" --renderer $renderer -o linux.png
        check "$renderer draws" "$islet" render "${view[@]}" --renderer $renderer -o island.png
        check "as on Linux" not differ island.png linux.png 0.002
    done
    for cpu in baseline avx2; do
        ISLET_CPU=$cpu check "$cpu makes the same world" same_world 42-volcano
        ISLET_CPU=$cpu "$islet" render "${view[@]}" --renderer raytrace -o cpu.png
        check "and picture" not differ cpu.png linux.png 0.002
    done
    "$islet" render "${view[@]}" --renderer raytrace -o - >piped.png
    check "stdout is binary" cmp piped.png island.png
    check "a clip is written" "$islet" render 42 --resolution 64x36 --turntable 3 -o clip.webp 2>stderr.txt
    "$islet" bench 42 --frames 5 --resolution 160x90 --json >report.json 2>stderr.txt
    check "the benchmark knows the machine" jq -e '.cpu != "unknown" and .threads > 0' report.json
}

test_paths() {
    local here="Z:${PWD//\//\\}"
    mkdir -p 'остров 島'
    check "it writes with a drive and backslashes" "$islet" export 5-s32 -o "$here\\остров 島\\a.vox"
    check "and replaces that" "$islet" export 6-s32 -o 'остров 島\a.vox'
    "$ISLET_NATIVE" export 6-s32 -o linux.vox
    check "whole" cmp 'остров 島/a.vox' linux.vox
    check "leaving nothing else" test "$(ls -A 'остров 島')" = a.vox
    "$islet" export 6-s32 -o "$here\\остров 島\\b.obj"
    check "an OBJ file names its materials alone" grep -qx 'mtllib b.mtl' 'остров 島/b.obj'
    printf 'place a.vox 0 0 0\r\nplace %s\\остров 島\\a.vox 0 0 0\r\n' "$here" |
        iconv -f UTF-8 -t UTF-16 >'остров 島/place.edits'
    check "Notepad's edits find models by either kind of path" "$islet" info --terrain empty \
        --edits 'остров 島\place.edits'
    refuses 1 'остров 島\none.vox: No such file' "$islet" info 'остров 島\none.vox'
    cp linux.png map.png
    refuses 2 MAP.PNG "$islet" render map.png --encoding grey -o MAP.PNG
    check "NUL takes a picture" "$islet" render 1 --resolution 16x16 --renderer voxelspace -o NUL
}

test_formats() {
    local file codec
    for file in "$seeds"/heights.{asc,exr,raw.gz,zip}; do
        check "${file##*/} reads as on Linux" same_world "$file"
    done
    check "so does WebP" same_world "$seeds/heights.webp" --encoding grey
    for codec in DEFLATE LZW ZSTD JPEG; do
        gdal_translate -q -b 1 -co TILED=YES -co COMPRESS=$codec map.png 島.tif
        check "and a TIFF file with $codec" same_world 島.tif --size 40
    done
}

# in_terminal COMMAND: prints what a terminal shows, and ends as the command does.
in_terminal() {
    script -qec "$1" /dev/null </dev/null
}

test_console() {
    local program
    for program in "$ISLET_UNPACKED"/islet.{exe,com}; do
        in_terminal "wine '$program' --version; wine '$program' info остров.vox" >terminal.txt
        check "${program##*/} prints in a terminal" grep -qa '[0-9]\.[0-9]\.[0-9]' terminal.txt
        check "in any script" grep -qa остров.vox terminal.txt
    done
    refuses 2 --size wine "$ISLET_UNPACKED/islet.com" info --size many
}

for part in zip library pictures paths formats console; do
    "test_$part"
done
finish
