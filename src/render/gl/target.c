/* Framebuffer objects backed by renderbuffers: making them, resolving or scaling them with a blit,
 * and reading them back. */
#include "render/gl/target.h"

#include "base/error.h"

#include <assert.h>
#include <string.h>

static GLuint attach(gl_api gl, GLenum attachment, GLenum format, gl_target_shape shape) {
    GLuint buffer;
    gl->GenRenderbuffers(1, &buffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, buffer);
    gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, shape.samples, format, shape.width,
                                       shape.height);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

static bool make_storage(gl_api gl, gl_target *target, gl_target_shape shape, islet_error *error) {
    GLint limit = 0;
    gl->GetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &limit);
    if (max_int(shape.width, shape.height) > limit)
        return fail(error, ISLET_ERROR_LIMIT, "this OpenGL draws at most %d pixels a side", limit);
    gl->GenFramebuffers(1, &target->framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    target->colour = attach(gl, GL_COLOR_ATTACHMENT0, shape.format, shape);
    target->depth = attach(gl, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, shape);
    if (!gl_check(gl, "the picture", error))
        return false;
    if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return fail(error, ISLET_ERROR_GRAPHICS, "OpenGL cannot make room for a %dx%d picture",
                    shape.width, shape.height);
    target->shape = shape;
    return true;
}

bool gl_target_bind(gl_api gl, gl_target *target, gl_target_shape shape, islet_error *error) {
    if (memcmp(&shape, &target->shape, sizeof shape) == 0) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        return true;
    }
    gl_target_free(gl, target);
    return make_storage(gl, target, shape, error);
}

void gl_target_free(gl_api gl, gl_target *target) {
    gl->DeleteFramebuffers(1, &target->framebuffer);
    gl->DeleteRenderbuffers(1, &target->colour);
    gl->DeleteRenderbuffers(1, &target->depth);
    *target = (gl_target){0};
}

void gl_target_copy(gl_api gl, const gl_target *from, GLuint to, int width, int height) {
    bool stretched = width != from->shape.width || height != from->shape.height;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    gl->BlitFramebuffer(0, 0, from->shape.width, from->shape.height, 0, 0, width, height,
                        GL_COLOR_BUFFER_BIT, stretched ? GL_LINEAR : GL_NEAREST);
    gl->BindFramebuffer(GL_FRAMEBUFFER, to);
}

static void swap_bytes(unsigned char *restrict a, unsigned char *restrict b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        unsigned char kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

void gl_target_read(gl_api gl, const gl_target *target, GLenum format, GLenum type, void *pixels) {
    assert(target->shape.samples == 0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    gl->ReadPixels(0, 0, target->shape.width, target->shape.height, format, type, pixels);
    unsigned char *bytes = pixels;
    size_t row = (size_t)target->shape.width * 4, rows = (size_t)target->shape.height;
    for (size_t y = 0; y < rows / 2; y++)
        swap_bytes(bytes + y * row, bytes + (rows - 1 - y) * row, row);
}
