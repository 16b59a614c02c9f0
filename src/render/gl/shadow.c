/* Fills the atlas from three lists of casters. A vertex knows its level, so one list serves every
 * level's tile. The two near tiles are smaller than what is drawn to them, and need a viewport
 * each. OpenGL promises the same depths only from the same state, so a tile is always drawn one
 * way, whether it is new or being patched. */
#include "render/gl/shadow.h"

#include "base/error.h"

enum { FEW_TRIANGLES = 100000 };

void gl_shadow_init(gl_api gl, gl_shadow *shadow) {
    shadow->texture = gl_texture(gl, UNIT_SHADOW, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl->GenFramebuffers(1, &shadow->framebuffer);
}

void gl_shadow_free(gl_api gl, gl_shadow *shadow) {
    gl->DeleteFramebuffers(1, &shadow->framebuffer);
    gl->DeleteTextures(1, &shadow->texture);
    cascades_free(&shadow->cascades);
}

bool gl_shadow_open(gl_api gl, gl_shadow *shadow, const mesh_cache *cache, GLuint program,
                    islet_error *error) {
    shadow->program = program;
    shadow->to_light_location = gl->GetUniformLocation(program, "to_light");
    shadow->windows_location = gl->GetUniformLocation(program, "windows");
    GLint limit = 0;
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    cascades_free(&shadow->cascades);
    if (!cascades_init(&shadow->cascades, cache, limit))
        return fail_memory(error, "the shadows");
    int side = shadow->cascades.atlas_side;
    if (side == shadow->side)
        return true;
    shadow->side = 0;
    gl_bind_texture(gl, UNIT_SHADOW, shadow->texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, side, side, 0, GL_DEPTH_COMPONENT,
                   GL_UNSIGNED_SHORT, NULL);
    gl->BindFramebuffer(GL_FRAMEBUFFER, shadow->framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadow->texture,
                             0);
    gl->DrawBuffers(1, &(GLenum){GL_NONE});
    gl->ReadBuffer(GL_NONE);
    if (!gl_check(gl, "the shadows", error))
        return false;
    shadow->side = side;
    return true;
}

/* ---- Transforms ---- */

mat4s gl_shadow_to_light(const gl_shadow *shadow) {
    mat4s matrix = GLMS_MAT4_IDENTITY_INIT;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            matrix.raw[column][row] = shadow->cascades.axes[row].raw[column];
    matrix.raw[3][2] = shadow->cascades.depth_offset;
    return matrix;
}

/* To coordinates that run from 0 to 1 across some square of the atlas. */
static vec4s window_within(const cascade *self, region square) {
    vec4s window = {0};
    float side = (float)(square.max.x - square.min.x);
    for (int i = 0; i < 2 && self->is_used; i++) {
        window.raw[i] = 1 / (self->window.texel[i] * side);
        window.raw[i + 2] =
            (float)(self->tile.min.axis[i] - square.min.axis[i] - self->window.corner[i]) / side;
    }
    return window;
}

static region whole_atlas(const gl_shadow *shadow) {
    return (region){.max = CELL(shadow->side, shadow->side, 1)};
}

vec4s gl_shadow_window(const gl_shadow *shadow, int which) {
    return window_within(&shadow->cascades.each[which], whole_atlas(shadow));
}

/* ---- Drawing ---- */

static void scissor(gl_api gl, region texels) {
    gl->Scissor(texels.min.x, texels.min.y, texels.max.x - texels.min.x,
                texels.max.y - texels.min.y);
}

static void clear_stale(gl_api gl, gl_shadow *shadow, const mesh_cache *cache, int which) {
    region stale[LOGGED_CHANGES];
    int count = cascades_take_stale(&shadow->cascades, cache, which, stale);
    if (count > 0)
        gl->BindFramebuffer(GL_FRAMEBUFFER, shadow->framebuffer);
    for (int i = 0; i < count; i++) {
        scissor(gl, stale[i]);
        gl->Clear(GL_DEPTH_BUFFER_BIT);
    }
}

/* The cascades from `first` up to `end`, which are one for each level. */
static bool draw_cascades(gl_api gl, gl_shadow *shadow, gl_terrain *terrain, mesh_cache *cache,
                          int first, int end, render_stats *stats, islet_error *error) {
    cascade_set *set = &shadow->cascades;
    region square = first == 0 ? whole_atlas(shadow) : set->each[first].tile;
    vec4s windows[MAX_LEVEL + 1];
    set->casters.count = 0;
    for (int which = first; which < end; which++) {
        windows[which - first] = window_within(&set->each[which], square);
        if (!set->each[which].is_used)
            continue;
        clear_stale(gl, shadow, cache, which);
        if (!cascades_take_casters(set, cache, which))
            return fail_memory(error, "the shadows");
    }
    if (set->casters.count == 0)
        return true;
    if (!gl_terrain_stage(gl, terrain, &set->casters, DRAW_SHADOWS, error))
        return false;
    gl->BindFramebuffer(GL_FRAMEBUFFER, shadow->framebuffer);
    gl->Viewport(square.min.x, square.min.y, square.max.x - square.min.x,
                 square.max.y - square.min.y);
    scissor(gl, square);
    gl->UseProgram(shadow->program);
    gl->UniformMatrix4fv(shadow->to_light_location, 1, GL_FALSE, gl_shadow_to_light(shadow).raw[0]);
    gl->Uniform4fv(shadow->windows_location, end - first, windows[0].raw);
    int most_draws =
        first > 0 ? 1 : 3 - set->each[CASCADE_NEAR].is_used - set->each[CASCADE_NEAREST].is_used;
    gl_terrain_draw(gl, terrain, most_draws, stats);
    if (!terrain->on_gpu && terrain->list.index_count / 3 > FEW_TRIANGLES)
        gl_wait(gl); /* or llvmpipe holds both passes' triangles in memory at once */
    return true;
}

bool gl_shadow_update(gl_api gl, gl_shadow *shadow, gl_terrain *terrain, mesh_cache *cache,
                      render_stats *stats, islet_error *error) {
    if (cascades_take_all_stale(&shadow->cascades, cache)) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, shadow->framebuffer);
        gl->Clear(GL_DEPTH_BUFFER_BIT); /* far quicker with no scissor */
    }
    gl->Enable(GL_SCISSOR_TEST);
    bool drawn = draw_cascades(gl, shadow, terrain, cache, 0, MAX_LEVEL + 1, stats, error);
    for (int which = CASCADE_NEAR; drawn && which < CASCADE_COUNT; which++)
        drawn = draw_cascades(gl, shadow, terrain, cache, which, which + 1, stats, error);
    gl->Disable(GL_SCISSOR_TEST);
    if (!drawn)
        cascades_forget(&shadow->cascades);
    return drawn;
}
