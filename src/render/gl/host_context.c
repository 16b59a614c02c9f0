/* Drawing into a host program's OpenGL context. All state that the passes depend on is first set to
 * OpenGL's defaults. Some is left so afterwards and some is put back, as docs/library.md lists. */
#include "base/error.h"
#include "render/gl/gl_renderer.h"
#include "render/gl/view_block.h"

#include <string.h>

/* ---- State that is left as in a new context ---- */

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
    gl->PixelStorei(GL_UNPACK_IMAGE_HEIGHT, 0);
    gl->PixelStorei(GL_UNPACK_SKIP_IMAGES, 0);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    gl->BindBuffer(GL_ARRAY_BUFFER, 0);
    gl->BindVertexArray(0);
    gl->UseProgram(0);
    for (GLuint unit = 0; unit < UNIT_CLOUDS; unit++)
        gl->BindSampler(unit, 0);
    gl->ActiveTexture(GL_TEXTURE0);
}

/* ---- State that is put back: what a program tends to set once, when it starts ---- */

static const GLenum kept_switches[] = {
    GL_COLOR_LOGIC_OP,      GL_DEPTH_CLAMP,     GL_POLYGON_SMOOTH, GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK,    GL_CLIP_DISTANCE0,
    GL_CLIP_DISTANCE1,      GL_CLIP_DISTANCE2,  GL_CLIP_DISTANCE3, GL_CLIP_DISTANCE4,
    GL_CLIP_DISTANCE5,      GL_CLIP_DISTANCE6,  GL_CLIP_DISTANCE7};

typedef struct kept_state {
    GLboolean enabled[COUNT_OF(kept_switches)];
    GLdouble depth_range[2];
    GLint provoking_vertex, clip_origin, clip_depth_mode;
    GLint textures[UNIT_COUNT], samplers[UNIT_COUNT]; /* from UNIT_CLOUDS on */
} kept_state;

static const kept_state kept_defaults = {.depth_range = {0, 1},
                                         .provoking_vertex = GL_LAST_VERTEX_CONVENTION,
                                         .clip_origin = GL_LOWER_LEFT,
                                         .clip_depth_mode = NEGATIVE_ONE_TO_ONE};

static kept_state get_kept_state(const gl_renderer *self) {
    gl_api gl = &self->gl;
    kept_state state = kept_defaults;
    for (int i = 0; i < COUNT_OF(kept_switches); i++)
        state.enabled[i] = gl->IsEnabled(kept_switches[i]);
    gl->GetDoublev(GL_DEPTH_RANGE, state.depth_range);
    for (int unit = UNIT_CLOUDS; unit < UNIT_COUNT; unit++) {
        bool is_3d = gl_unit_target(unit) == GL_TEXTURE_3D;
        gl->ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        gl->GetIntegerv(is_3d ? GL_TEXTURE_BINDING_3D : GL_TEXTURE_BINDING_2D,
                        &state.textures[unit]);
        gl->GetIntegerv(GL_SAMPLER_BINDING, &state.samplers[unit]);
    }
    gl->GetIntegerv(GL_PROVOKING_VERTEX, &state.provoking_vertex);
    if (self->clip_control) {
        gl->GetIntegerv(CLIP_ORIGIN, &state.clip_origin);
        gl->GetIntegerv(CLIP_DEPTH_MODE, &state.clip_depth_mode);
    }
    return state;
}

static void set_kept_state(const gl_renderer *self, const kept_state *state) {
    gl_api gl = &self->gl;
    for (int i = 0; i < COUNT_OF(kept_switches); i++)
        (state->enabled[i] ? gl->Enable : gl->Disable)(kept_switches[i]);
    gl->DepthRange(state->depth_range[0], state->depth_range[1]);
    for (int unit = UNIT_CLOUDS; unit < UNIT_COUNT; unit++) {
        gl_bind_texture(gl, unit, (GLuint)state->textures[unit]);
        gl->BindSampler((GLuint)unit, (GLuint)state->samplers[unit]);
    }
    gl->ProvokingVertex((GLenum)state->provoking_vertex);
    if (self->clip_control)
        self->clip_control((GLenum)state->clip_origin, (GLenum)state->clip_depth_mode);
}

/* ---- Drawing ---- */

/* An error that the host has not collected would be taken for ours. */
static void clear_errors(gl_api gl) {
    for (int i = 0; i < 16; i++) /* a lost context may report errors for ever */
        if (gl->GetError() == GL_NO_ERROR)
            return;
}

static bool draw_for_host(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                          gl_purpose purpose, float to_clip[16], islet_error *error) {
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
    kept_state hosts = get_kept_state(self);
    set_kept_state(self, &kept_defaults);
    set_defaults(gl);
    bool ready =
        gl_passes_prepare(gl, &self->passes, &renderer->current, purpose, &renderer->stats, error);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)drawing);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)reading);
    if (ready)
        gl_passes_draw(gl, &self->passes, &renderer->current, &renderer->stats);
    set_kept_state(self, &hosts);
    set_defaults(gl);
    if (to_clip)
        memcpy(to_clip, gl_world_to_clip(&self->passes, &renderer->current).raw, sizeof(mat4s));
    return ready;
}

bool islet_render_gl(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                     float to_clip[16], islet_error *error) {
    return draw_for_host(renderer, scene, frame, FOR_HOST, to_clip, error);
}

bool islet_render_gl_over(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                          islet_error *error) {
    return draw_for_host(renderer, scene, frame, OVER_HOST, NULL, error);
}

bool islet_frame_to_clip(const islet_world *world, const islet_frame *frame, float to_clip[16],
                         islet_error *error) {
    if (!to_clip)
        return fail(error, ISLET_ERROR_ARGUMENT, "the array for the matrix is NULL");
    if (!frame_check(frame, error))
        return false;
    pinhole camera = pinhole_for(&frame->camera, frame->width, frame->height);
    mat4s matrix = camera_matrix(&camera, near_plane_beforehand(world, &camera), VEC3(0, 0, 0));
    memcpy(to_clip, matrix.raw, sizeof matrix);
    return true;
}
