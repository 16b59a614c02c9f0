/* Putting a picture from the CPU in the window. */
#pragma once

#include "base/image.h"
#include "platform/window.h"

typedef struct presenter presenter;

/* Goes through X11 or GDI if it can, unless `prefer_gl`; else through the window's OpenGL, of any
 * version. */
presenter *presenter_create(allocator *memory, window *target, bool prefer_gl, islet_error *error);
void presenter_destroy(presenter *self);

/* The picture to fill, which must be the framebuffer's size. It lasts until the next call. */
const image *presenter_canvas(presenter *self, int width, int height, islet_error *error);

/* Returns when the canvas may be written again. Through OpenGL, that includes a wait for vsync. */
void presenter_show(presenter *self);

/* "MIT-SHM", "XPutImage", "GDI" or "OpenGL". */
const char *presenter_method(const presenter *self);
bool presenter_waits_for_vsync(const presenter *self);
