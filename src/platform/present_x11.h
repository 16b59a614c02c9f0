/* Presenting through X11: from shared memory where the server allows it, else down the wire. */
#pragma once

#include "base/image.h"
#include "platform/window.h"

typedef struct x11_presenter x11_presenter;

/* NULL unless the window is on X11, with pixels of 0x00RRGGBB. */
x11_presenter *x11_create(allocator *memory, window *target);
void x11_destroy(x11_presenter *self);

/* Shared memory for a picture, valid until the next call; NULL if there is none to be had. */
uint32_t *x11_share(x11_presenter *self, int width, int height);

/* The picture is the shared one, or any other if sharing failed. */
void x11_show(x11_presenter *self, const image *picture);
