/* For a build with neither Xlib nor GDI, where every picture goes through OpenGL. */
#include "platform/present_native.h"

native_presenter *native_create(allocator *memory, window *target) {
    (void)memory, (void)target;
    return NULL;
}

void native_destroy(native_presenter *self) {
    (void)self;
}

uint32_t *native_share(native_presenter *self, int width, int height) {
    (void)self, (void)width, (void)height;
    return NULL;
}

void native_show(native_presenter *self, const image *picture) {
    (void)self, (void)picture;
}

const char *native_method(const native_presenter *self) {
    (void)self;
    return "none";
}
