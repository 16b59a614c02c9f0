/* platform/presenter.h on a 2D canvas. */
#include "platform/presenter.h"

#include "base/error.h"
#include "platform/web/page.h"

struct presenter {
    allocator *memory;
    image canvas;
};

presenter *presenter_create(allocator *memory, window *target, bool prefer_gl, islet_error *error) {
    (void)target, (void)prefer_gl;
    presenter *self = NEW(memory, presenter);
    if (self)
        self->memory = memory;
    else
        fail_memory(error, "the page's picture");
    return self;
}

void presenter_destroy(presenter *self) {
    if (self)
        image_free(&self->canvas);
    memory_free(self);
}

const image *presenter_canvas(presenter *self, int width, int height, islet_error *error) {
    return image_resize(&self->canvas, self->memory, width, height, error) ? &self->canvas : NULL;
}

/* A canvas wants red in the low byte. */
void presenter_show(presenter *self) {
    uint32_t *pixels = self->canvas.pixels;
    for (size_t i = 0, count = image_area(&self->canvas); i < count; i++)
        pixels[i] = 0xff000000 | (pixels[i] & 0xff00) | (pixels[i] >> 16 & 0xff) | pixels[i] << 16;
    page_show_pixels(pixels, self->canvas.width, self->canvas.height);
}

const char *presenter_method(const presenter *self) {
    (void)self;
    return "a 2D canvas";
}

bool presenter_waits_for_vsync(const presenter *self) {
    (void)self;
    return false;
}
