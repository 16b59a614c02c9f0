/* Drawing into a host program's OpenGL context. Its framebuffer bindings are saved and restored.
 * Other state that the passes depend on is reset to OpenGL's defaults before and after. */
#include "base/error.h"
#include "render/gl/gl_renderer.h"

#include <string.h>

/* Resets all state that the passes change or depend on to that of a new context. */
static void set_defaults(gl_api gl) {
    static const GLenum switches[] = {GL_BLEND,
                                      GL_CULL_FACE,
                                      GL_DEPTH_TEST,
                                      GL_SCISSOR_TEST,
                                      GL_STENCIL_TEST,
                                      GL_POLYGON_OFFSET_FILL,
                                      GL_FRAMEBUFFER_SRGB,
                                      GL_PRIMITIVE_RESTART,
                                      GL_PROGRAM_POINT_SIZE,
                                      GL_RASTERIZER_DISCARD};
    for (int i = 0; i < COUNT_OF(switches); i++)
        gl->Disable(switches[i]);
    gl->BlendEquation(GL_FUNC_ADD);
    gl->BlendFunc(GL_ONE, GL_ZERO);
    gl->ClearColor(0, 0, 0, 0);
    gl->ClearDepth(1);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->CullFace(GL_BACK);
    gl->DepthFunc(GL_LESS);
    gl->DepthMask(GL_TRUE);
    gl->FrontFace(GL_CCW);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 4);
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    gl->PixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
    gl->PixelStorei(GL_UNPACK_SKIP_ROWS, 0);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    gl->BindBuffer(GL_ARRAY_BUFFER, 0);
    gl->BindVertexArray(0);
    gl->UseProgram(0);
    for (GLuint unit = 0; unit < UNIT_COUNT; unit++)
        gl->BindSampler(unit, 0);
    gl->ActiveTexture(GL_TEXTURE0);
}

/* An error that the host has not collected would be taken for ours. */
static void clear_errors(gl_api gl) {
    for (int i = 0; i < 16; i++) /* a lost context may report errors for ever */
        if (gl->GetError() == GL_NO_ERROR)
            return;
}

bool islet_render_gl(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                     float to_clip[16], islet_error *error) {
    gl_renderer *self = as_gl(renderer);
    if (!self)
        return fail(error, ISLET_ERROR_ARGUMENT, "%s cannot draw into OpenGL", renderer->ops->name);
    if (!renderer_begin(renderer, scene, frame, error))
        return false;
    gl_api gl = &self->gl;
    GLint drawing = 0, reading = 0;
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &drawing);
    gl->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &reading);
    clear_errors(gl);
    set_defaults(gl);
    bool ready = gl_passes_prepare(gl, &self->passes, &renderer->current, &renderer->stats, error);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)drawing);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)reading);
    if (ready)
        gl_passes_draw(gl, &self->passes, &renderer->current, &renderer->stats);
    set_defaults(gl);
    if (to_clip)
        memcpy(to_clip, gl_world_to_clip(&renderer->current).raw, sizeof(mat4s));
    return ready;
}
