#!/usr/bin/env bash
# The viewer starts, draws the right picture and takes input, whatever the display lacks.
# shellcheck source=tests/support/display.sh
source "$(dirname "$0")/support/display.sh"

# works_with REASON METHOD [ARGUMENT...]
works_with() {
    local reason=$1 method=$2
    shift 2
    start_viewer 42 --camera 64,70,170,64,10,64 "$@"
    check "it says why: $reason" eventually said "drawing with Voxel Space, because $reason"
    check "it presents through $method" eventually said "presenting through $method"
    xdotool key t
    check "the window shows the picture" eventually shows_its_picture
    xdotool windowsize "$window" 333 222 key F3 key n
    check "N works" eventually not title_is 42
    check "it still draws" eventually is_drawn
    xdotool key v
    check "V goes to the ray tracer" eventually said 'Renderer: raytrace'
    check "which draws" eventually is_drawn
    xdotool key v
    check "and on round" eventually said 'Renderer: (gl|voxelspace)'
    check "which draws too" eventually is_drawn
    quit_viewer
}

start_display +extension GLX
LIBGL_ALWAYS_SOFTWARE=1 works_with 'OpenGL here runs in software' MIT-SHM
LIBGL_ALWAYS_SOFTWARE=1 ISLET_PRESENT_GL=1 works_with 'OpenGL here runs in software' OpenGL
MESA_GL_VERSION_OVERRIDE=2.1 works_with 'there is no OpenGL 3.3' MIT-SHM
MESA_GL_VERSION_OVERRIDE=2.1 ISLET_PRESENT_GL=1 works_with 'there is no OpenGL 3.3' OpenGL --quality medium

start_display -extension GLX
works_with 'there is no OpenGL 3.3' MIT-SHM
refuses 1 "cannot draw with gl" "$islet" 42 --renderer gl
start_viewer 42-s512 --target-fps 1000 --resolution 1000x580
check "the governor works here too" eventually said '^governor: scale'
quit_viewer

start_display -extension GLX -extension MIT-SHM
works_with 'there is no OpenGL 3.3' XPutImage
finish
