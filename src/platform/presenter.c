/* Shows a picture through the window system, or through OpenGL: by a blit in a core context, and
 * by glDrawPixels in any older one. */
#include "platform/presenter.h"

#include "base/error.h"
#include "platform/present_native.h"

#include <glad/gl.h>
#include <string.h>

/* ---- Through OpenGL ---- */

typedef struct gl_presenter {
    GladGLContext gl;
    GLuint texture, framebuffer; /* 0 in an old context; they go with the context */
    void (*raster_position)(GLfloat x, GLfloat y);
    void (*pixel_zoom)(GLfloat x, GLfloat y);
    void (*draw_pixels)(GLsizei width, GLsizei height, GLenum format, GLenum type,
                        const void *pixels);
} gl_presenter;

static void load(void *pointer, islet_gl_loader loader, const char *name) {
    islet_gl_function function = loader(name);
    memcpy(pointer, &function, sizeof function);
}

static void gl_presenter_init(gl_presenter *self, islet_gl_loader loader) {
    gladLoadGLContext(&self->gl, loader);
    if (self->gl.VERSION_3_0) {
        self->gl.GenTextures(1, &self->texture);
        self->gl.GenFramebuffers(1, &self->framebuffer);
        return;
    }
    load(&self->raster_position, loader, "glRasterPos2f");
    load(&self->pixel_zoom, loader, "glPixelZoom");
    load(&self->draw_pixels, loader, "glDrawPixels");
}

static void blit(gl_presenter *self, const image *picture) {
    const GladGLContext *gl = &self->gl;
    int width = picture->width, height = picture->height;
    gl->BindTexture(GL_TEXTURE_2D, self->texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_BGRA, GL_UNSIGNED_BYTE,
                   picture->pixels);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, self->framebuffer);
    gl->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                             self->texture, 0);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    gl->BlitFramebuffer(0, 0, width, height, 0, height, width, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

/* OpenGL 1.1 knows no BGRA, so this swaps the picture's red and blue. */
static void draw_pixels(gl_presenter *self, const image *picture) {
    for (uint32_t *pixel = picture->pixels, *end = pixel + image_area(picture); pixel < end;
         pixel++)
        *pixel = (*pixel & 0xff00ff00) | (*pixel >> 16 & 255) | (*pixel & 255) << 16;
    self->gl.Viewport(0, 0, picture->width, picture->height);
    self->raster_position(-1, 1);
    self->pixel_zoom(1, -1);
    self->draw_pixels(picture->width, picture->height, GL_RGBA, GL_UNSIGNED_BYTE, picture->pixels);
}

static void gl_presenter_draw(gl_presenter *self, const image *picture) {
    if (self->framebuffer)
        blit(self, picture);
    else
        draw_pixels(self, picture);
}

/* ---- Either way ---- */

struct presenter {
    allocator *memory;
    window *target;
    native_presenter *native; /* NULL when going through OpenGL */
    gl_presenter gl;
    image canvas; /* shared with the window system, or `own` */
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
    self->native = prefer_gl ? NULL : native_create(memory, target);
    if (!self->native && window_graphics(target) == GRAPHICS_NONE) {
        error_set(error, ISLET_ERROR_GRAPHICS, "this display has neither OpenGL nor 24-bit X11");
        memory_free(self);
        return NULL;
    }
    if (!self->native)
        gl_presenter_init(&self->gl, window_loader());
    return self;
}

void presenter_destroy(presenter *self) {
    if (!self)
        return;
    native_destroy(self->native);
    image_free(&self->own);
    memory_free(self);
}

const image *presenter_canvas(presenter *self, int width, int height, islet_error *error) {
    if (width == self->canvas.width && height == self->canvas.height)
        return &self->canvas;
    self->canvas =
        (image){width, height, self->native ? native_share(self->native, width, height) : NULL};
    if (!self->canvas.pixels)
        self->canvas =
            image_resize(&self->own, self->memory, width, height, error) ? self->own : (image){0};
    return self->canvas.pixels ? &self->canvas : NULL;
}

void presenter_show(presenter *self) {
    if (self->native) {
        native_show(self->native, &self->canvas);
        return;
    }
    gl_presenter_draw(&self->gl, &self->canvas);
    window_swap(self->target);
}

const char *presenter_method(const presenter *self) {
    return self->native ? native_method(self->native) : "OpenGL";
}

bool presenter_waits_for_vsync(const presenter *self) {
    return !self->native;
}
