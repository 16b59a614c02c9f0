/* One frame of forward rendering: what the shadow atlas lacks, then terrain, boxes, sky, sea and
 * points. Opaque things go first, so that the sky and the sea shade only the pixels that show them.
 */
#include "render/gl/passes.h"

#include "base/error.h"
#include "render/gl/view_block.h"

#include <assert.h>

/* Where drawing is cheap, shadows glide. Software OpenGL moves them in larger steps. */
static const float SUN_STEP_ON_GPU = 0.06f, SUN_STEP_IN_SOFTWARE = 0.25f; /* in degrees */

/* What a window's frame may spend on meshes that can wait, in seconds. Software frames are few and
 * long, so each gives more, or coarse stand-ins would linger. */
static const double PATIENCE_ON_GPU = 0.004, PATIENCE_IN_SOFTWARE = 0.016;

typedef struct program_source {
    GLuint *program;
    const char *vertex, *fragment, *defines;
} program_source;

static bool build_programs(gl_api gl, gl_passes *passes, islet_error *error) {
    const program_source table[] = {
        {&passes->sea_programs[0], "sea.vert", "sea.frag", "#define LIGHT_AS_VARYING\n"},
        {&passes->sea_programs[1], "sea.vert", "sea.frag",
         "#define LIGHT_AS_VARYING\n#define SHADOWS\n"},
        {&passes->sky_programs[0], "sky.vert", "sky.frag", "#define LIGHT_AS_VARYING\n"},
        {&passes->sky_programs[1], "sky.vert", "no_sky.frag", ""},
        {&passes->boxes.program, "box.vert", "box.frag", ""},
        {&passes->points.program, "point.vert", "point.frag", ""},
    };
    for (const program_source *row = table; row < table + COUNT_OF(table); row++) {
        *row->program =
            gl_program(gl, embedded_shaders, row->vertex, row->fragment, row->defines, error);
        if (!*row->program)
            return false;
    }
    return true;
}

bool gl_passes_init(gl_api gl, gl_passes *passes, islet_error *error) {
    static const gl_attribute box_inputs[] = {{3, GL_FLOAT, offsetof(scene_box, centre)},
                                              {3, GL_FLOAT, offsetof(scene_box, half_size)},
                                              {4, GL_UNSIGNED_BYTE, offsetof(scene_box, colour)},
                                              {1, GL_FLOAT, offsetof(scene_box, softness)},
                                              {0}};
    static const gl_attribute point_inputs[] = {
        {4, GL_FLOAT, offsetof(scene_point, position)},
        {1, GL_FLOAT, offsetof(scene_point, radius)},
        {4, GL_UNSIGNED_BYTE, offsetof(scene_point, colour)},
        {0}};
    gl_shadow_init(gl, &passes->shadow);
    gl_textures_init(gl, &passes->textures);
    gl_stream_init(gl, &passes->boxes, box_inputs, sizeof(scene_box), 1);
    gl_stream_init(gl, &passes->points, point_inputs, sizeof(scene_point), 0);
    gl->GenBuffers(1, &passes->light_block);
    gl->GenBuffers(1, &passes->view_block);
    gl->GenVertexArrays(1, &passes->empty_vertex_array);
    return build_programs(gl, passes, error);
}

void gl_passes_free(gl_api gl, gl_passes *passes) {
    lod_selection_free(&passes->selection);
    gl_terrain_free(gl, &passes->terrain);
    gl_shadow_free(gl, &passes->shadow);
    gl_textures_free(gl, &passes->textures);
    gl_stream_free(gl, &passes->boxes);
    gl_stream_free(gl, &passes->points);
    gl->DeleteBuffers(1, &passes->light_block);
    gl->DeleteBuffers(1, &passes->view_block);
    gl->DeleteVertexArrays(1, &passes->empty_vertex_array);
    for (int i = 0; i < VARIANTS; i++) {
        gl->DeleteProgram(passes->sea_programs[i]);
        gl->DeleteProgram(passes->sky_programs[i]);
    }
    terrain_programs_free(gl, &passes->terrain_programs);
}

/* ---- Preparing ---- */

static void set_opaque_state(gl_api gl) {
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_LEQUAL);
    gl->DepthMask(GL_TRUE);
    gl->Enable(GL_CULL_FACE);
    gl->Disable(GL_BLEND);
    gl->Disable(GL_SCISSOR_TEST);
}

static bool open_cache(gl_api gl, gl_passes *passes, const mesh_cache *cache, islet_error *error) {
    passes->cache_id = 0;
    lod_selection_free(&passes->selection);
    if (!lod_selection_init(&passes->selection, cache))
        return fail_memory(error, "the terrain's ranges");
    GLuint casting =
        terrain_program(gl, &passes->terrain_programs, cache, TERRAIN_SHADOW_MAP, error);
    if (!casting || !gl_terrain_open(gl, &passes->terrain, cache, error) ||
        !gl_shadow_open(gl, &passes->shadow, cache, casting, error))
        return false;
    passes->cache_id = cache->id;
    return true;
}

static bool follow_scene(gl_api gl, gl_passes *passes, const islet_scene *scene,
                         islet_error *error) {
    bool is_new = scene->id != passes->scene_id || scene->meshes->id != passes->cache_id;
    passes->scene_id = 0;
    if (is_new && !open_cache(gl, passes, scene->meshes, error))
        return false;
    gl_textures_update(gl, &passes->textures, scene, is_new);
    if (is_new && !gl_check(gl, "the scene", error))
        return false;
    passes->scene_id = scene->id;
    return true;
}

static bool cast_shadows(gl_api gl, gl_passes *passes, const frame_data *current,
                         const lod_view *view, render_stats *stats, islet_error *error) {
    const islet_scene *scene = current->scene;
    float step = passes->terrain.on_gpu ? SUN_STEP_ON_GPU : SUN_STEP_IN_SOFTWARE;
    cascades_aim(&passes->shadow.cascades, scene->meshes, view, &passes->selection,
                 cascades_light(scene->world, &current->frame, step));
    return gl_shadow_update(gl, &passes->shadow, &passes->terrain, scene->meshes, stats, error);
}

static terrain_pass pass_for(const gl_passes *passes, const frame_data *current) {
    if (passes->purpose == FOR_DEPTH)
        return TERRAIN_DEPTH;
    bool is_far =
        current->scene->meshes->with_levels && passes->selection.nearest >= grain_reach(current);
    if (!current->frame.shadows)
        return is_far ? TERRAIN_UNSHADOWED_FAR : TERRAIN_UNSHADOWED;
    if (passes->shadow.cascades.each[CASCADE_NEAREST].is_used)
        return TERRAIN_SHADOWED_NEAREST;
    if (passes->shadow.cascades.each[CASCADE_NEAR].is_used)
        return TERRAIN_SHADOWED_NEAR;
    return is_far ? TERRAIN_SHADOWED_FAR : TERRAIN_SHADOWED;
}

static void upload_block(gl_api gl, GLuint binding, GLuint buffer, const void *data, size_t size) {
    gl->BindBufferBase(GL_UNIFORM_BUFFER, binding, buffer);
    gl->BufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, data, GL_STREAM_DRAW);
}

static void upload_blocks(gl_api gl, gl_passes *passes, const frame_data *current) {
    view_block block;
    passes->sea_bands = view_block_fill(&block, current, &passes->shadow, passes->near_plane);
    upload_block(gl, 0, passes->light_block, &current->light, sizeof current->light);
    upload_block(gl, 1, passes->view_block, &block, sizeof block);
}

bool gl_passes_prepare(gl_api gl, gl_passes *passes, const frame_data *current, gl_purpose purpose,
                       render_stats *stats, islet_error *error) {
    mesh_cache *cache = current->scene->meshes;
    lod_view view = lod_view_for(&current->pinhole, current->frame.height);
    if (purpose == FOR_WINDOW)
        view.patience = passes->terrain.on_gpu ? PATIENCE_ON_GPU : PATIENCE_IN_SOFTWARE;
    passes->purpose = purpose;
    passes->near_plane = near_plane_for(current, purpose == FOR_HOST);
    if (!follow_scene(gl, passes, current->scene, error))
        return false;
    if (!lod_select(&passes->selection, cache, &view))
        return fail_memory(error, "the terrain's meshes");
    stats->is_streaming = passes->selection.is_waiting;
    set_opaque_state(gl);
    if (current->frame.shadows && !cast_shadows(gl, passes, current, &view, stats, error))
        return false;
    passes->terrain_program =
        terrain_program(gl, &passes->terrain_programs, cache, pass_for(passes, current), error);
    gl_bind_texture(gl, UNIT_SHADOW, passes->shadow.texture);
    upload_blocks(gl, passes, current);
    return passes->terrain_program &&
           gl_terrain_stage(gl, &passes->terrain, &passes->selection.drawn, DRAW_PICTURE, error);
}

mat4s gl_world_to_clip(const gl_passes *passes, const frame_data *current) {
    return camera_matrix(&current->pinhole, passes->near_plane, VEC3(0, 0, 0));
}

/* ---- Drawing ---- */

/* What the shadows, the later passes and a window's overlay leave of a frame's ten draws. */
static int draws_to_spare(const gl_passes *passes, const frame_data *current,
                          const render_stats *stats) {
    enum { MOST_DRAWS = 10 };
    int later = (current->box_count > 0) + (horizon_row(current) < current->frame.height) +
                (passes->sea_bands > 0) + (current->point_count > 0) +
                (passes->purpose == FOR_WINDOW);
    return max_int(MOST_DRAWS - stats->draw_calls - later, 1);
}

static void clear_and_draw_terrain(gl_api gl, gl_passes *passes, const frame_data *current,
                                   render_stats *stats) {
    assert(passes->scene_id == current->scene->id);
    gl->Viewport(0, 0, current->frame.width, current->frame.height);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    gl->UseProgram(passes->terrain_program);
    gl_terrain_draw(gl, &passes->terrain, draws_to_spare(passes, current, stats), stats);
}

static void draw_triangles(gl_api gl, GLuint program, int count, render_stats *stats) {
    gl->UseProgram(program);
    gl->DrawArrays(GL_TRIANGLES, 0, 3 * count);
    stats->draw_calls++;
    stats->triangles += (uint64_t)count;
}

/* The sky is one triangle, scissored to the rows above the horizon. The sea is those below. */
static void draw_sky_and_sea(gl_api gl, gl_passes *passes, const frame_data *current,
                             render_stats *stats) {
    const islet_frame *frame = &current->frame;
    int horizon = horizon_row(current);
    gl->BindVertexArray(passes->empty_vertex_array);
    if (horizon < frame->height) {
        gl->Enable(GL_SCISSOR_TEST);
        gl->Scissor(0, horizon, frame->width, frame->height - horizon);
        draw_triangles(gl, passes->sky_programs[frame->transparent], 1, stats);
        gl->Disable(GL_SCISSOR_TEST);
    }
    gl->Enable(GL_BLEND);
    if (passes->sea_bands > 0)
        draw_triangles(gl, passes->sea_programs[frame->shadows], 2 * passes->sea_bands, stats);
}

static void draw_boxes(gl_api gl, const gl_passes *passes, const frame_data *current,
                       render_stats *stats) {
    enum { FACING_TRIANGLES = 6 }; /* only the three sides toward the eye are drawn */
    if (current->box_count == 0)
        return;
    gl_stream_load(gl, &passes->boxes, current->boxes,
                   (size_t)current->box_count * sizeof(scene_box));
    gl->DrawArraysInstanced(GL_TRIANGLES, 0, 3 * FACING_TRIANGLES, current->box_count);
    stats->draw_calls++;
    stats->triangles += (uint64_t)current->box_count * FACING_TRIANGLES;
}

static void draw_points(gl_api gl, const gl_passes *passes, const frame_data *current,
                        render_stats *stats) {
    if (current->point_count == 0)
        return;
    gl_stream_load(gl, &passes->points, current->points,
                   (size_t)current->point_count * sizeof(scene_point));
    gl->Enable(GL_PROGRAM_POINT_SIZE);
    gl->DepthMask(GL_FALSE);
    gl->DrawArrays(GL_POINTS, 0, current->point_count);
    gl->DepthMask(GL_TRUE);
    stats->draw_calls++;
}

void gl_passes_draw(gl_api gl, gl_passes *passes, const frame_data *current, render_stats *stats) {
    vec3s deep = current->encoded_deep_water;
    gl->ClearColor(deep.x, deep.y, deep.z, 1);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    clear_and_draw_terrain(gl, passes, current, stats);
    gl->Disable(GL_CULL_FACE);
    draw_boxes(gl, passes, current, stats);
    draw_sky_and_sea(gl, passes, current, stats);
    draw_points(gl, passes, current, stats);
}

void gl_passes_draw_depth(gl_api gl, gl_passes *passes, const frame_data *current,
                          render_stats *stats) {
    gl->ClearColor(0, 0, 0, 0);
    clear_and_draw_terrain(gl, passes, current, stats);
}
