/* A planar reflection. Waves blur it, so it needs few pixels, and its meshes are as coarse as those
 * pixels allow. */
#include "render/gl/mirror.h"

#include "base/error.h"

/* One pixel for this many of the picture's, each way. */
enum { SHRINK_ON_GPU = 2, SHRINK_IN_SOFTWARE = 4 };

static void free_storage(gl_api gl, gl_mirror *mirror) {
    gl->DeleteFramebuffers(1, &mirror->framebuffer);
    gl->DeleteTextures(1, &mirror->texture);
    gl->DeleteRenderbuffers(1, &mirror->depth);
    *mirror = (gl_mirror){.selection = mirror->selection};
}

void gl_mirror_free(gl_api gl, gl_mirror *mirror) {
    lod_selection_free(&mirror->selection);
    free_storage(gl, mirror);
}

static bool make_storage(gl_api gl, gl_mirror *mirror, int width, int height, islet_error *error) {
    free_storage(gl, mirror);
    mirror->texture = gl_texture(gl, UNIT_MIRROR, GL_LINEAR);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    gl->GenRenderbuffers(1, &mirror->depth);
    gl->BindRenderbuffer(GL_RENDERBUFFER, mirror->depth);
    gl->RenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, width, height);
    gl->GenFramebuffers(1, &mirror->framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, mirror->framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, mirror->texture,
                             0);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                mirror->depth);
    if (!gl_check(gl, "the sea's reflection", error))
        return false;
    mirror->width = width;
    mirror->height = height;
    return true;
}

bool gl_mirror_prepare(gl_api gl, gl_mirror *mirror, gl_terrain *terrain, const frame_data *current,
                       view_block *block, islet_error *error) {
    mesh_cache *cache = current->scene->meshes;
    int shrink = terrain->on_gpu ? SHRINK_ON_GPU : SHRINK_IN_SOFTWARE;
    int width = divide_up(current->frame.width, shrink),
        height = divide_up(current->frame.height, shrink);
    if ((width != mirror->width || height != mirror->height) &&
        !make_storage(gl, mirror, width, height, error))
        return false;
    if (!mirror->selection.marks && !lod_selection_init(&mirror->selection, cache)) {
        lod_selection_free(&mirror->selection);
        return fail_memory(error, "the terrain's ranges");
    }
    pinhole camera = frame_mirror_camera(current);
    lod_view view = lod_view_for(&camera, current->frame.height);
    view.cell_range /= MIRROR_COARSENING;
    view.lowest = current->scene->world->sea_level;
    if (!lod_select(&mirror->selection, cache, &view))
        return fail_memory(error, "the terrain's meshes");
    /* All that shows is beyond the sea's surface. */
    float clear = max_float(current->light.sea_height - camera.eye.y, 0.1f);
    view_block_aim(block, &camera, height, clear / frustum_of(&camera, 1).corner);
    return gl_terrain_stage(gl, terrain, &mirror->selection.drawn, DRAW_MIRROR, error);
}

void gl_mirror_draw(gl_api gl, const gl_mirror *mirror, const gl_terrain *terrain,
                    render_stats *stats) {
    gl->BindFramebuffer(GL_FRAMEBUFFER, mirror->framebuffer);
    gl->Viewport(0, 0, mirror->width, mirror->height);
    gl->ClearColor(0, 0, 0, 0);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    gl_terrain_draw(gl, terrain, 1, stats);
    gl_bind_texture(gl, UNIT_MIRROR, mirror->texture);
}
