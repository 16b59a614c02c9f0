#include "platform/presenter.h"

#include "base/error.h"
#include "platform/present_gl.h"
#include "platform/present_x11.h"

struct presenter {
    allocator *memory;
    window *target;
    x11_presenter *x11; /* NULL when going through OpenGL */
    gl_presenter gl;
    image canvas; /* shared with the X server, or `own` */
    image own;
};

presenter *presenter_create(allocator *memory, window *target, bool prefer_gl, islet_error *error) {
    presenter *self = NEW(memory, presenter);
    if (!self) {
        fail_memory(error, "the window's picture");
        return NULL;
    }
    self->memory = memory;
    self->target = target;
    self->x11 = prefer_gl ? NULL : x11_create(memory, target);
    if (!self->x11 && window_graphics(target) == GRAPHICS_NONE) {
        error_set(error, ISLET_ERROR_GRAPHICS, "this display has neither OpenGL nor 24-bit X11");
        memory_free(self);
        return NULL;
    }
    if (!self->x11)
        gl_presenter_init(&self->gl, window_loader());
    return self;
}

void presenter_destroy(presenter *self) {
    if (!self)
        return;
    x11_destroy(self->x11);
    image_free(&self->own);
    memory_free(self);
}

const image *presenter_canvas(presenter *self, int width, int height, islet_error *error) {
    if (width == self->canvas.width && height == self->canvas.height)
        return &self->canvas;
    self->canvas = (image){width, height, self->x11 ? x11_share(self->x11, width, height) : NULL};
    if (!self->canvas.pixels)
        self->canvas =
            image_resize(&self->own, self->memory, width, height, error) ? self->own : (image){0};
    return self->canvas.pixels ? &self->canvas : NULL;
}

void presenter_show(presenter *self) {
    if (self->x11) {
        x11_show(self->x11, &self->canvas);
        return;
    }
    gl_presenter_draw(&self->gl, &self->canvas);
    window_swap(self->target);
}

const char *presenter_method(const presenter *self) {
    return !self->x11                                ? "OpenGL"
           : self->canvas.pixels == self->own.pixels ? "XPutImage"
                                                     : "MIT-SHM";
}

bool presenter_waits_for_vsync(const presenter *self) {
    return !self->x11;
}
