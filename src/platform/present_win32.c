/* Sends pictures to a window with GDI, as over Remote Desktop. */
#include "platform/present_native.h"

#include "platform/glfw.h"

#define GLFW_EXPOSE_NATIVE_WIN32
#include <GLFW/glfw3native.h>

struct native_presenter {
    HWND target;
};

/* GDI may not draw in a window that has OpenGL's two buffers. */
native_presenter *native_create(allocator *memory, window *target) {
    native_presenter *self =
        window_graphics(target) == GRAPHICS_NONE ? NEW(memory, native_presenter) : NULL;
    if (self)
        self->target = glfwGetWin32Window(window_handle(target));
    return self;
}

void native_destroy(native_presenter *self) {
    memory_free(self);
}

/* GDI copies from any memory. */
uint32_t *native_share(native_presenter *self, int width, int height) {
    (void)self, (void)width, (void)height;
    return NULL;
}

/* A negative height puts the first row at the top. */
void native_show(native_presenter *self, const image *picture) {
    int width = picture->width, height = picture->height;
    BITMAPINFO layout = {.bmiHeader = {sizeof layout.bmiHeader, width, -height, .biPlanes = 1,
                                       .biBitCount = 32, .biCompression = BI_RGB}};
    HDC surface = GetDC(self->target);
    StretchDIBits(surface, 0, 0, width, height, 0, 0, width, height, picture->pixels, &layout,
                  DIB_RGB_COLORS, SRCCOPY);
    ReleaseDC(self->target, surface);
}

const char *native_method(const native_presenter *self) {
    (void)self;
    return "GDI";
}
