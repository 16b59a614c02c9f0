#include "platform/present_gl.h"

#include <string.h>

static void load(void *pointer, islet_gl_loader loader, const char *name) {
    islet_gl_function function = loader(name);
    memcpy(pointer, &function, sizeof function);
}

void gl_presenter_init(gl_presenter *self, islet_gl_loader loader) {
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

/* OpenGL 1.1 knows no BGRA. */
static void draw_the_old_way(gl_presenter *self, const image *picture) {
    for (uint32_t *pixel = picture->pixels, *end = pixel + image_area(picture); pixel < end;
         pixel++)
        *pixel = (*pixel & 0xff00ff00) | (*pixel >> 16 & 255) | (*pixel & 255) << 16;
    self->gl.Viewport(0, 0, picture->width, picture->height);
    self->raster_position(-1, 1);
    self->pixel_zoom(1, -1);
    self->draw_pixels(picture->width, picture->height, GL_RGBA, GL_UNSIGNED_BYTE, picture->pixels);
}

void gl_presenter_draw(gl_presenter *self, const image *picture) {
    (self->framebuffer ? blit : draw_the_old_way)(self, picture);
}
