/* Shadow mapping with one cached depth texture. After an edit, only the rectangles of texels under
 * changed chunks are cleared, and only the chunks that touch them are drawn. */
#include "render/gl/shadow.h"

#include <assert.h>

/* The parts of the map that are being drawn again, in texels. */
typedef struct stale_rectangles {
    const gl_shadow *shadow;
    int count;
    region each[LOGGED_CHANGES], all;
} stale_rectangles;

void gl_shadow_init(gl_api gl, gl_shadow *shadow) {
    shadow->texture = gl_texture(gl, UNIT_SHADOW, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl->GenFramebuffers(1, &shadow->framebuffer);
}

void gl_shadow_free(gl_api gl, gl_shadow *shadow) {
    gl->DeleteFramebuffers(1, &shadow->framebuffer);
    gl->DeleteTextures(1, &shadow->texture);
}

void gl_shadow_reset(gl_api gl, gl_shadow *shadow, const islet_world *world, GLuint program) {
    shadow->program = program;
    shadow->transform_location = gl->GetUniformLocation(program, "to_map");
    GLint limit = 0;
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    int side = min_int(world_span(world) > 256 ? 4096 : 2048, limit);
    shadow->is_drawn = false;
    if (side == shadow->side)
        return;
    shadow->side = side;
    gl_bind_texture(gl, UNIT_SHADOW, shadow->texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, side, side, 0, GL_DEPTH_COMPONENT,
                   GL_UNSIGNED_SHORT, NULL);
    gl->BindFramebuffer(GL_FRAMEBUFFER, shadow->framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadow->texture,
                             0);
    gl->DrawBuffers(1, &(GLenum){GL_NONE});
    gl->ReadBuffer(GL_NONE);
}

/* The sun's view, with its range of 0 to 1 stretched to run from `low` to 1. */
static mat4s view_matrix(const sun_view *view, float low) {
    mat4s matrix = GLMS_MAT4_IDENTITY_INIT;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            matrix.raw[column][row] = view->axes[row].raw[column] * (1 - low);
        matrix.raw[3][row] = view->offset.raw[row] * (1 - low) + low;
    }
    return matrix;
}

mat4s gl_shadow_lookup(const gl_shadow *shadow) {
    return view_matrix(&shadow->view, 0);
}

static bool touches_stale_texels(const void *context, region voxels) {
    const stale_rectangles *stale = context;
    region texels = sun_view_texels(&stale->shadow->view, stale->shadow->side, voxels);
    if (region_is_empty(region_overlap(texels, stale->all)))
        return false;
    for (int i = 0; i < stale->count; i++)
        if (!region_is_empty(region_overlap(texels, stale->each[i])))
            return true;
    return false;
}

static void scissor(gl_api gl, region texels) {
    gl->Scissor(texels.min.x, texels.min.y, texels.max.x - texels.min.x,
                texels.max.y - texels.min.y);
}

/* Clears what changed chunks cover. Between those rectangles, drawing again changes no depth. */
static void redraw_changes(gl_api gl, const gl_shadow *shadow, gl_terrain *terrain,
                           gl_culling culling, render_stats *stats) {
    assert(change_log_reaches(&terrain->log, shadow->changes_seen));
    stale_rectangles stale = {.shadow = shadow};
    for (uint64_t i = shadow->changes_seen; i < terrain->log.count; i++) {
        region texels =
            sun_view_texels(&shadow->view, shadow->side, change_log_at(&terrain->log, i));
        stale.each[stale.count++] = texels;
        stale.all = region_union(stale.all, texels);
        scissor(gl, texels);
        gl->Clear(GL_DEPTH_BUFFER_BIT);
    }
    scissor(gl, stale.all);
    culling.wants = touches_stale_texels;
    culling.context = &stale;
    gl_terrain_draw(gl, terrain, &culling, stats);
}

/* OpenGL promises the same depths only from the same state, so the whole map is drawn with the
 * scissor test on, as its patches are. */
static gl_culling begin_drawing(gl_api gl, const gl_shadow *shadow) {
    gl_culling culling = {view_matrix(&shadow->view, -1),
                          .viewer = glms_vec4(shadow->view.direction, 0)};
    gl->BindFramebuffer(GL_FRAMEBUFFER, shadow->framebuffer);
    gl->Viewport(0, 0, shadow->side, shadow->side);
    gl->Enable(GL_SCISSOR_TEST);
    gl->Scissor(0, 0, shadow->side, shadow->side);
    gl->UseProgram(shadow->program);
    gl->UniformMatrix4fv(shadow->transform_location, 1, GL_FALSE, culling.transform.raw[0]);
    return culling;
}

void gl_shadow_update(gl_api gl, gl_shadow *shadow, gl_terrain *terrain, vec3s direction,
                      render_stats *stats) {
    if (!shadow->is_drawn || !change_log_reaches(&terrain->log, shadow->changes_seen) ||
        sun_view_is_stale(&shadow->view, direction, terrain->on_gpu)) {
        shadow->view = sun_view_for(terrain->scene->world, direction, shadow->side);
        gl_culling culling = begin_drawing(gl, shadow);
        gl->Clear(GL_DEPTH_BUFFER_BIT);
        gl_terrain_draw(gl, terrain, &culling, stats);
        if (!terrain->on_gpu)
            gl_wait(gl); /* or llvmpipe holds both passes' triangles in memory at once */
    } else if (shadow->changes_seen != terrain->log.count) {
        redraw_changes(gl, shadow, terrain, begin_drawing(gl, shadow), stats);
    }
    gl->Disable(GL_SCISSOR_TEST);
    shadow->is_drawn = true;
    shadow->changes_seen = terrain->log.count;
}
