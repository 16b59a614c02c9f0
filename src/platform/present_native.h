/* Presenting through the window system, with no OpenGL: X11 or GDI. A build has one of
 * present_x11.c, present_win32.c and present_none.c. */
#pragma once

#include "base/image.h"
#include "platform/window.h"

typedef struct native_presenter native_presenter;

/* NULL if the window cannot be drawn so, with pixels of 0x00RRGGBB. */
native_presenter *native_create(allocator *memory, window *target);
void native_destroy(native_presenter *self);

/* Memory for a picture that is shared with the window system, valid until the next call; NULL if
 * there is none to be had. */
uint32_t *native_share(native_presenter *self, int width, int height);

/* The picture is the shared one, or any other if sharing failed. */
void native_show(native_presenter *self, const image *picture);

const char *native_method(const native_presenter *self);
