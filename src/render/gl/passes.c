/* One frame of forward rendering: what the shadow atlas lacks and what the sea reflects, then
 * instances, terrain, boxes, sky, sea, glass and points. Opaque things go first, so that the sky
 * and the sea shade only the pixels that show them.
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

bool gl_passes_init(gl_api gl, gl_passes *passes, islet_error *error) {
    static const gl_attribute box_inputs[] = {{3, GL_FLOAT, offsetof(scene_box, centre)},
                                              {3, GL_FLOAT, offsetof(scene_box, half_size)},
                                              {4, GL_UNSIGNED_BYTE, offsetof(scene_box, colour)},
                                              {1, GL_FLOAT, offsetof(scene_box, softness)},
                                              {1, GL_FLOAT, offsetof(scene_box, shaded_corners)},
                                              {0}};
    static const gl_attribute point_inputs[] = {
        {4, GL_FLOAT, offsetof(scene_point, position)},
        {1, GL_FLOAT, offsetof(scene_point, radius)},
        {4, GL_UNSIGNED_BYTE, offsetof(scene_point, colour)},
        {4, GL_UNSIGNED_BYTE, offsetof(scene_point, kind)},
        {0}};
    static const gl_attribute pane_inputs[] = {{3, GL_FLOAT, offsetof(pane, centre)},
                                               {3, GL_FLOAT, offsetof(pane, half_size)},
                                               {4, GL_UNSIGNED_BYTE, offsetof(pane, colour)},
                                               {1, GL_FLOAT, offsetof(pane, face)},
                                               {0}};
    gl_shadow_init(gl, &passes->shadow);
    gl_textures_init(gl, &passes->textures);
    gl_stream_init(gl, &passes->boxes, box_inputs, sizeof(scene_box), 1);
    gl_stream_init(gl, &passes->points, point_inputs, sizeof(scene_point), 1);
    gl_stream_init(gl, &passes->panes, pane_inputs, sizeof(pane), 1);
    gl->GenBuffers(1, &passes->light_block);
    gl->GenBuffers(1, &passes->view_block);
    gl->GenVertexArrays(1, &passes->empty_vertex_array);
    /* A driver that cannot build the shaders should fail now, and not at the first frame. */
    return gl_programs_get(gl, &passes->programs, SHADER_SKY, 0, error) != 0;
}

void gl_passes_free(gl_api gl, gl_passes *passes) {
    lod_selection_free(&passes->selection);
    gl_terrain_free(gl, &passes->terrain);
    gl_instances_free(gl, &passes->instances);
    gl_shadow_free(gl, &passes->shadow);
    gl_textures_free(gl, &passes->textures);
    gl_mirror_free(gl, &passes->mirror);
    passes->boxes.program = passes->panes.program = passes->points.program = 0;
    gl_stream_free(gl, &passes->boxes);
    gl_stream_free(gl, &passes->panes);
    gl_stream_free(gl, &passes->points);
    gl->DeleteBuffers(1, &passes->light_block);
    gl->DeleteBuffers(1, &passes->view_block);
    gl->DeleteVertexArrays(1, &passes->empty_vertex_array);
    gl_programs_free(gl, &passes->programs);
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

static unsigned mesh_features(const mesh_cache *cache) {
    return (cache->surface != ISLET_SURFACE_BLOCKS ? WITH_SMOOTH : 0u) |
           (cache->with_levels ? WITH_LEVELS : 0u);
}

static bool open_cache(gl_api gl, gl_passes *passes, const mesh_cache *cache, islet_error *error) {
    passes->cache_id = 0;
    lod_selection_free(&passes->selection);
    lod_selection_free(&passes->mirror.selection);
    if (!lod_selection_init(&passes->selection, cache))
        return fail_memory(error, "the terrain's ranges");
    GLuint casting =
        gl_programs_get(gl, &passes->programs, SHADER_SHADOW, mesh_features(cache), error);
    if (!casting || !gl_terrain_open(gl, &passes->terrain, cache, error) ||
        !gl_shadow_open(gl, &passes->shadow, cache, casting, error))
        return false;
    passes->cache_id = cache->id;
    return true;
}

static bool follow_scene(gl_api gl, gl_passes *passes, const frame_data *current,
                         islet_error *error) {
    const islet_scene *scene = current->scene;
    bool is_new = scene->id != passes->scene_id || scene->meshes->id != passes->cache_id;
    passes->scene_id = 0;
    if (is_new && !open_cache(gl, passes, scene->meshes, error))
        return false;
    gl_textures_update(gl, &passes->textures, current, is_new);
    if (is_new && !gl_check(gl, "the scene", error))
        return false;
    passes->scene_id = scene->id;
    return true;
}

static cascade_set *aim_shadows(gl_passes *passes, const frame_data *current,
                                const lod_view *view) {
    const islet_scene *scene = current->scene;
    float step = passes->terrain.on_gpu ? SUN_STEP_ON_GPU : SUN_STEP_IN_SOFTWARE;
    cascades_aim(&passes->shadow.cascades, scene->meshes, view, &passes->selection,
                 cascades_light(scene->world, &current->frame, step));
    return &passes->shadow.cascades;
}

static unsigned with_if(bool is_wanted, unsigned features) {
    return is_wanted ? features : 0;
}

static unsigned shadow_features(const gl_passes *passes, const frame_data *current) {
    const cascade *cascades = passes->shadow.cascades.each;
    return with_if(
        current->frame.shadows,
        WITH_SHADOWS | with_if(cascades[CASCADE_NEAR].is_used, WITH_NEAR_CASCADE) |
            with_if(cascades[CASCADE_NEAREST].is_used, WITH_NEAR_CASCADE | WITH_NEAREST_CASCADE));
}

static unsigned instance_features(const gl_passes *passes, const frame_data *current) {
    float pixel = passes->instances.finest_grain / frustum_of(&current->pinhole, 1).corner;
    return with_if(pixel < INFINITY, WITH_GRAIN) |
           with_if(pixel < FINE_GRAIN_PIXEL, WITH_FINE_GRAIN) |
           with_if(current->frame.lod == ISLET_LOD_ON, WITH_LEVELS) |
           shadow_features(passes, current) | with_if(current->instances.has_finishes, WITH_METAL);
}

static unsigned terrain_features(const gl_passes *passes, const frame_data *current) {
    const islet_frame *frame = &current->frame;
    const mesh_cache *cache = current->scene->meshes;
    float nearest = passes->selection.nearest,
          pixel_angle = pixel_angle_of(&current->pinhole, frame->height);
    float least_depth = nearest / frustum_of(&current->pinhole, 1).corner;
    bool has_grain = frame->grain && !(cache->with_levels && nearest >= grain_reach(current));
    return mesh_features(cache) | with_if(has_grain, WITH_GRAIN) |
           with_if(has_grain && cache->surface == ISLET_SURFACE_BLOCKS &&
                       least_depth * pixel_angle < FINE_GRAIN_PIXEL,
                   WITH_FINE_GRAIN) |
           shadow_features(passes, current) |
           with_if(current->scene->world->palette.strongest.metal > 0, WITH_METAL);
}

static bool has_panes(const frame_data *current) {
    return current->scene->glass && current->scene->glass->in_view.count > 0;
}

/* Builds only those that the frame will use. */
static bool choose_programs(gl_api gl, gl_passes *passes, const frame_data *current,
                            islet_error *error) {
    const islet_frame *frame = &current->frame;
    unsigned meshes = mesh_features(current->scene->meshes);
    unsigned movers =
        with_if(current->box_shadows.width > 0 || current->light_count > 0, WITH_MOVERS) |
        with_if(current->instance_shadows.is_used, WITH_CLIPMAP);
    unsigned lamps = with_if(current->scene->lamps != NULL, WITH_LAMPS);
    unsigned clouds = with_if(current->cloud_shadows.is_used, WITH_CLOUD_SHADOWS);
    unsigned on_land = with_if(current->cloud_shadows.shades_land, clouds);
    bool is_biome = current->scene->survey != NULL;
    unsigned water = with_if(is_biome, WITH_CLIMATE);
    unsigned aurora = with_if(current->light.aurora > 0, WITH_CLIMATE);
    bool in_colour = passes->purpose != FOR_DEPTH, has_instances = passes->instances.seen.count > 0;
    const struct {
        bool is_used;
        unsigned features;
    } wanted[SHADER_KINDS] = {
        [SHADER_DEPTH] = {!in_colour, meshes},
        [SHADER_TERRAIN] = {in_colour,
                            terrain_features(passes, current) | movers | lamps | on_land | water},
        [SHADER_MIRROR] = {in_colour && current->is_reflecting, meshes | lamps},
        [SHADER_INSTANCE] = {in_colour && has_instances,
                             instance_features(passes, current) | movers | lamps | on_land | water},
        [SHADER_INSTANCE_MIRROR] = {in_colour && passes->instances.reflected.count > 0, lamps},
        [SHADER_INSTANCE_DEPTH] = {!in_colour && has_instances, 0},
        [SHADER_BOX] = {in_colour,
                        with_if(frame->box_count > 0 || is_biome, movers | lamps | clouds)},
        [SHADER_SKY] = {in_colour && !frame->transparent, aurora},
        [SHADER_NO_SKY] = {in_colour && frame->transparent, 0},
        [SHADER_DEEP_WATER] = {passes->purpose == OVER_HOST, 0},
        [SHADER_SEA] = {in_colour && current->scene->world->sea_level > 0,
                        with_if(frame->shadows, WITH_SHADOWS) | clouds | movers | aurora |
                            with_if(current->is_reflecting, WITH_MIRROR)},
        [SHADER_PANE_TINT] = {in_colour && has_panes(current), 0},
        [SHADER_PANE] = {in_colour && has_panes(current), (movers & WITH_MOVERS) | lamps},
        [SHADER_POINT] = {in_colour && current->point_count > 0, 0},
    };
    for (shader_kind kind = 0; kind < SHADER_KINDS; kind++) {
        if (!wanted[kind].is_used)
            continue;
        passes->chosen[kind] =
            gl_programs_get(gl, &passes->programs, kind, wanted[kind].features, error);
        if (!passes->chosen[kind])
            return false;
    }
    return true;
}

static void upload_block(gl_api gl, GLuint binding, GLuint buffer, const void *data, size_t size) {
    gl->BindBufferBase(GL_UNIFORM_BUFFER, binding, buffer);
    gl->BufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, data, GL_STREAM_DRAW);
}

/* Leaves the blocks as the picture needs them. */
static bool upload_blocks_and_reflect(gl_api gl, gl_passes *passes, const frame_data *current,
                                      render_stats *stats, islet_error *error) {
    view_block block;
    passes->sea_bands = view_block_fill(&block, current, &passes->shadow, passes->near_plane);
    upload_block(gl, 0, passes->light_block, &current->light, sizeof current->light);
    if (current->is_reflecting && passes->purpose != FOR_DEPTH) {
        view_block mirrored = block;
        if (!gl_mirror_prepare(gl, &passes->mirror, &passes->terrain, current, &mirrored, error))
            return false;
        upload_block(gl, 1, passes->view_block, &mirrored, sizeof mirrored);
        gl->UseProgram(passes->chosen[SHADER_MIRROR]);
        gl_mirror_draw(gl, &passes->mirror, &passes->terrain, stats);
        gl_instances_draw(gl, &passes->instances, &passes->instances.reflected,
                          passes->chosen[SHADER_INSTANCE_MIRROR], stats);
    }
    upload_block(gl, 1, passes->view_block, &block, sizeof block);
    return true;
}

bool gl_passes_prepare(gl_api gl, gl_passes *passes, const frame_data *current, gl_purpose purpose,
                       render_stats *stats, islet_error *error) {
    mesh_cache *cache = current->scene->meshes;
    lod_view view = lod_view_for(&current->pinhole, current->frame.height);
    if (purpose == FOR_WINDOW)
        view.patience = passes->terrain.on_gpu ? PATIENCE_ON_GPU : PATIENCE_IN_SOFTWARE;
    passes->purpose = purpose;
    passes->near_plane = purpose == OVER_HOST
                             ? near_plane_beforehand(current->scene->world, &current->pinhole)
                             : near_plane_for(current, purpose == FOR_HOST);
    stage_clock_enter(current->clock, STAGE_SCENE);
    if (!follow_scene(gl, passes, current, error))
        return false;
    if (!lod_select(&passes->selection, cache, &view))
        return fail_memory(error, "the terrain's meshes");
    stats->is_streaming = passes->selection.is_waiting;
    set_opaque_state(gl);
    stage_clock_enter(current->clock, STAGE_SHADOWS);
    cascade_set *cascades = current->frame.shadows ? aim_shadows(passes, current, &view) : NULL;
    if (!gl_instances_prepare(gl, &passes->instances, current, cascades, error) ||
        (cascades && !gl_shadow_update(gl, &passes->shadow, &passes->terrain, cache, stats, error)))
        return false;
    if (current->clock && !passes->terrain.on_gpu && stats->draw_calls > 0)
        gl_wait(gl); /* or a software driver would draw them in the next stage's time */
    stage_clock_enter(current->clock, STAGE_DRAWING);
    gl_bind_texture(gl, UNIT_SHADOW, passes->shadow.texture);
    return choose_programs(gl, passes, current, error) &&
           upload_blocks_and_reflect(gl, passes, current, stats, error) &&
           gl_terrain_stage(gl, &passes->terrain, &passes->selection.drawn, DRAW_PICTURE, error);
}

mat4s gl_world_to_clip(const gl_passes *passes, const frame_data *current) {
    return camera_matrix(&current->pinhole, passes->near_plane, VEC3(0, 0, 0));
}

/* ---- Drawing ---- */

/* What the shadows, the later passes and a window's overlay leave of a frame's ten draws. */
static int draws_to_spare(const gl_passes *passes, const frame_data *current,
                          const render_stats *stats) {
    enum { MAX_DRAWS = 10 };
    int later = (current->box_count > 0) + (horizon_row(current) < current->frame.height) +
                (passes->sea_bands > 0) + 2 * has_panes(current) + (current->point_count > 0) +
                (passes->purpose == FOR_WINDOW || passes->purpose == OVER_HOST);
    return max_int(MAX_DRAWS - stats->draw_calls - later, 1);
}

static void clear_and_draw_land(gl_api gl, gl_passes *passes, const frame_data *current,
                                render_stats *stats) {
    assert(passes->scene_id == current->scene->id);
    gl->Viewport(0, 0, current->frame.width, current->frame.height);
    if (passes->purpose != OVER_HOST)
        gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    bool is_depth = passes->purpose == FOR_DEPTH;
    gl_instances_draw(gl, &passes->instances, &passes->instances.seen,
                      passes->chosen[is_depth ? SHADER_INSTANCE_DEPTH : SHADER_INSTANCE], stats);
    gl->UseProgram(passes->chosen[is_depth ? SHADER_DEPTH : SHADER_TERRAIN]);
    gl_terrain_draw(gl, &passes->terrain, draws_to_spare(passes, current, stats), stats);
}

static void draw_triangles(gl_api gl, GLuint program, int count, render_stats *stats) {
    gl->UseProgram(program);
    gl->DrawArrays(GL_TRIANGLES, 0, 3 * count);
    stats->draw_calls++;
    stats->triangles += (uint64_t)count;
}

/* One triangle at the far plane, scissored to some rows. */
static void fill_rows(gl_api gl, GLuint program, int width, int bottom, int top,
                      render_stats *stats) {
    if (bottom >= top)
        return;
    gl->Enable(GL_SCISSOR_TEST);
    gl->Scissor(0, bottom, width, top - bottom);
    draw_triangles(gl, program, 1, stats);
    gl->Disable(GL_SCISSOR_TEST);
}

/* The sky is the rows above the horizon, and the sea those below. */
static void draw_sky_and_sea(gl_api gl, gl_passes *passes, const frame_data *current,
                             render_stats *stats) {
    const islet_frame *frame = &current->frame;
    int horizon = horizon_row(current);
    gl->BindVertexArray(passes->empty_vertex_array);
    if (passes->purpose == OVER_HOST)
        fill_rows(gl, passes->chosen[SHADER_DEEP_WATER], frame->width, 0, horizon, stats);
    if (passes->purpose != OVER_HOST || !frame->transparent)
        fill_rows(gl, passes->chosen[frame->transparent ? SHADER_NO_SKY : SHADER_SKY], frame->width,
                  horizon, frame->height, stats);
    gl->Enable(GL_BLEND);
    if (passes->sea_bands > 0)
        draw_triangles(gl, passes->chosen[SHADER_SEA], 2 * passes->sea_bands, stats);
}

/* Each item is an instance of the same few triangles, which the shader makes. */
static void draw_stream(gl_api gl, gl_stream *stream, GLuint program, const void *items,
                        size_t count, size_t size, int triangles, render_stats *stats) {
    if (count == 0)
        return;
    stream->program = program;
    gl_stream_load(gl, stream, items, count * size);
    gl->DrawArraysInstanced(GL_TRIANGLES, 0, 3 * triangles, (GLsizei)count);
    stats->draw_calls++;
    stats->triangles += (uint64_t)count * (uint64_t)triangles;
}

/* Blending cannot both tint by a colour and cover, so each is a draw. */
static void draw_panes(gl_api gl, gl_passes *passes, const pane_list *panes, render_stats *stats) {
    gl->BlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_ZERO, GL_ONE);
    draw_stream(gl, &passes->panes, passes->chosen[SHADER_PANE_TINT], panes->items, panes->count,
                sizeof(pane), 2, stats);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    draw_stream(gl, &passes->panes, passes->chosen[SHADER_PANE], panes->items, panes->count,
                sizeof(pane), 2, stats);
}

void gl_passes_draw(gl_api gl, gl_passes *passes, const frame_data *current, render_stats *stats) {
    vec3s deep = current->encoded_deep_water;
    gl->ClearColor(deep.x, deep.y, deep.z, 1);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    clear_and_draw_land(gl, passes, current, stats);
    gl->Disable(GL_CULL_FACE);
    enum { FACING_TRIANGLES = 6 }; /* only a box's three sides toward the eye are drawn */
    draw_stream(gl, &passes->boxes, passes->chosen[SHADER_BOX], current->boxes,
                (size_t)current->box_count, sizeof(scene_box), FACING_TRIANGLES, stats);
    draw_sky_and_sea(gl, passes, current, stats);
    gl->DepthMask(GL_FALSE);
    if (has_panes(current))
        draw_panes(gl, passes, &current->scene->glass->in_view, stats);
    draw_stream(gl, &passes->points, passes->chosen[SHADER_POINT], current->points,
                (size_t)current->point_count, sizeof(scene_point), 2, stats);
    gl->DepthMask(GL_TRUE);
}

void gl_passes_draw_depth(gl_api gl, gl_passes *passes, const frame_data *current,
                          render_stats *stats) {
    gl->ClearColor(0, 0, 0, 0);
    clear_and_draw_land(gl, passes, current, stats);
}
