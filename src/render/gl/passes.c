/* One frame of forward rendering: the shadow map if it is stale, then terrain, boxes, sky, sea and
 * points. Opaque things go first, so that the sky and the sea shade only the pixels that show them.
 */
#include "render/gl/passes.h"

#include "base/error.h"
#include "base/os/system.h"

#include <assert.h>

enum { QUEUED_BYTES_PER_TRIANGLE = 100 }; /* about what llvmpipe needs to draw a terrain */

/* The std140 block in shaders/light.glsl. */
typedef struct view_block {
    mat4s to_clip; /* from a position relative to the eye */
    mat4s to_shadow;
    vec3s eye;
    float near_plane;
    vec3s forward;
    float pixel_angle;
    vec3s right; /* `right` and `up` are scaled to reach the edge of the screen */
    float normal_offset;
    vec3s up;
    float unused;
} view_block;

typedef struct program_source {
    GLuint *program;
    const char *vertex, *fragment, *defines;
} program_source;

/* Builds those that are still missing. */
static bool build_each(gl_api gl, const program_source *table, int count, islet_error *error) {
    for (const program_source *row = table; row < table + count; row++) {
        if (!*row->program)
            *row->program =
                gl_program(gl, embedded_shaders, row->vertex, row->fragment, row->defines, error);
        if (!*row->program)
            return false;
    }
    return true;
}

static bool build_programs(gl_api gl, gl_passes *passes, islet_error *error) {
    terrain_programs *blocks = &passes->for_blocks;
    const program_source table[] = {
        {&blocks->shaded[0], "terrain.vert", "terrain.frag", ""},
        {&blocks->shaded[1], "terrain.vert", "terrain.frag", "#define SHADOWS\n"},
        {&blocks->depth, "terrain.vert", "depth.frag", "#define DEPTH_PASS\n"},
        {&blocks->shadow, "shadow.vert", "shadow.frag", "#define UNLIT\n"},
        {&passes->sea_programs[0], "sea.vert", "sea.frag", "#define LIGHT_AS_VARYING\n"},
        {&passes->sea_programs[1], "sea.vert", "sea.frag",
         "#define LIGHT_AS_VARYING\n#define SHADOWS\n"},
        {&passes->sky_programs[0], "sky.vert", "sky.frag", "#define LIGHT_AS_VARYING\n"},
        {&passes->sky_programs[1], "sky.vert", "no_sky.frag", ""},
        {&passes->boxes.program, "box.vert", "box.frag", ""},
        {&passes->points.program, "point.vert", "point.frag", ""},
    };
    return build_each(gl, table, COUNT_OF(table), error);
}

static bool build_smooth_programs(gl_api gl, terrain_programs *smooth, islet_error *error) {
    const program_source table[] = {
        {&smooth->shaded[0], "terrain.vert", "terrain.frag", "#define SMOOTH\n"},
        {&smooth->shaded[1], "terrain.vert", "terrain.frag", "#define SMOOTH\n#define SHADOWS\n"},
        {&smooth->depth, "terrain.vert", "depth.frag", "#define SMOOTH\n#define DEPTH_PASS\n"},
        {&smooth->shadow, "shadow.vert", "shadow.frag", "#define SMOOTH\n#define UNLIT\n"},
    };
    return build_each(gl, table, COUNT_OF(table), error);
}

static void free_terrain_programs(gl_api gl, const terrain_programs *programs) {
    for (int i = 0; i < VARIANTS; i++)
        gl->DeleteProgram(programs->shaded[i]);
    gl->DeleteProgram(programs->depth);
    gl->DeleteProgram(programs->shadow);
}

static const terrain_programs *programs_in_use(const gl_passes *passes) {
    return passes->terrain.surface == ISLET_SURFACE_BLOCKS ? &passes->for_blocks
                                                           : &passes->for_smooth;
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
    free_terrain_programs(gl, &passes->for_blocks);
    free_terrain_programs(gl, &passes->for_smooth);
}

/* ---- The camera ---- */

/* As far out as it can go without cutting the world or the sea, since depth precision follows it.
 */
static float near_plane(const frame_data *current) {
    const pinhole *camera = &current->pinhole;
    vec3s size = cell_to_vec3(current->scene->world->size);
    vec3s nearest = glms_vec3_minv(glms_vec3_maxv(camera->eye, VEC3(0, 0, 0)), size);
    float clear = min_float(glms_vec3_distance(camera->eye, nearest),
                            fabsf(camera->eye.y - current->light.sea_height));
    float corner = glms_vec3_norm(pinhole_ray(camera, 1, 1));
    return max_float(0.1f * clear, 0.08f) / corner;
}

/* A perspective with no far plane, for positions measured from `origin`. */
static mat4s camera_matrix(const pinhole *camera, float near, vec3s origin) {
    vec3s rows[4] = {glms_vec3_divs(camera->right, camera->spread_x),
                     glms_vec3_divs(camera->up, camera->spread_y), camera->forward,
                     camera->forward};
    mat4s matrix;
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 3; column++)
            matrix.raw[column][row] = rows[row].raw[column];
        matrix.raw[3][row] = glms_vec3_dot(rows[row], glms_vec3_sub(origin, camera->eye));
    }
    matrix.raw[3][2] -= 2 * near;
    return matrix;
}

mat4s gl_world_to_clip(const frame_data *current) {
    return camera_matrix(&current->pinhole, near_plane(current), VEC3(0, 0, 0));
}

static void upload_block(gl_api gl, GLuint binding, GLuint buffer, const void *data, size_t size) {
    gl->BindBufferBase(GL_UNIFORM_BUFFER, binding, buffer);
    gl->BufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, data, GL_STREAM_DRAW);
}

static void upload_blocks(gl_api gl, const gl_passes *passes, const frame_data *current) {
    const pinhole *camera = &current->pinhole;
    view_block block = {
        .to_clip = camera_matrix(camera, near_plane(current), camera->eye),
        .to_shadow = gl_shadow_lookup(&passes->shadow),
        .eye = camera->eye,
        .near_plane = near_plane(current),
        .forward = camera->forward,
        .pixel_angle = 2 * camera->spread_y / (float)current->frame.height,
        .right = glms_vec3_scale(camera->right, camera->spread_x),
        .normal_offset = SHADOW_NORMAL_OFFSET * passes->shadow.view.texel,
        .up = glms_vec3_scale(camera->up, camera->spread_y),
    };
    upload_block(gl, 0, passes->light_block, &current->light, sizeof current->light);
    upload_block(gl, 1, passes->view_block, &block, sizeof block);
}

/* ---- Drawing ---- */

static void set_opaque_state(gl_api gl) {
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_LEQUAL);
    gl->DepthMask(GL_TRUE);
    gl->Enable(GL_CULL_FACE);
    gl->Disable(GL_BLEND);
    gl->Disable(GL_SCISSOR_TEST);
}

static bool load_terrain(gl_api gl, gl_passes *passes, const islet_scene *scene,
                         islet_surface surface, islet_error *error) {
    bool is_smooth = surface != ISLET_SURFACE_BLOCKS;
    size_t triangles = is_smooth ? scene->smooth->triangle_count : 2 * scene->mesh->quad_count;
    if (!passes->terrain.on_gpu &&
        !system_has_room(DRAWING_ROOM + triangles * QUEUED_BYTES_PER_TRIANGLE))
        return fail_memory(error, "software OpenGL: try a smaller world, or Voxel Space");
    if (is_smooth && !build_smooth_programs(gl, &passes->for_smooth, error))
        return false;
    if (!gl_terrain_load(gl, &passes->terrain, scene, surface, error))
        return false;
    gl_shadow_reset(gl, &passes->shadow, scene->world, programs_in_use(passes)->shadow);
    return true;
}

bool gl_passes_prepare(gl_api gl, gl_passes *passes, const frame_data *current, render_stats *stats,
                       islet_error *error) {
    const islet_scene *scene = current->scene;
    bool is_new =
        scene->id != passes->scene_id || current->frame.surface != passes->terrain.surface;
    passes->scene_id = 0;
    bool uploaded = is_new ? load_terrain(gl, passes, scene, current->frame.surface, error)
                           : gl_terrain_update(gl, &passes->terrain, error);
    if (!uploaded)
        return false;
    gl_textures_update(gl, &passes->textures, scene, is_new);
    if (is_new && !gl_check(gl, "the scene", error))
        return false;
    passes->scene_id = scene->id;
    set_opaque_state(gl);
    if (current->frame.shadows)
        gl_shadow_update(gl, &passes->shadow, &passes->terrain, current->light.key_direction,
                         stats);
    gl_bind_texture(gl, UNIT_SHADOW, passes->shadow.texture);
    upload_blocks(gl, passes, current);
    return true;
}

static void clear_and_draw_terrain(gl_api gl, gl_passes *passes, const frame_data *current,
                                   GLuint program, render_stats *stats) {
    assert(passes->scene_id == current->scene->id);
    vec3s eye = current->pinhole.eye;
    gl_culling culling = {gl_world_to_clip(current), .viewer = {{eye.x, eye.y, eye.z, 1}}};
    gl->Viewport(0, 0, current->frame.width, current->frame.height);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    gl->UseProgram(program);
    gl_terrain_draw(gl, &passes->terrain, &culling, stats);
}

/* Runs a program over the rows from `bottom` up to `top`, as one triangle. */
static void draw_rows(gl_api gl, const frame_data *current, GLuint program, int bottom, int top,
                      render_stats *stats) {
    if (bottom >= top)
        return;
    gl->Scissor(0, bottom, current->frame.width, top - bottom);
    gl->UseProgram(program);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
    stats->draw_calls++;
    stats->triangles++;
}

/* The sky is above the horizon and the sea below it, so each is scissored to its own rows. */
static void draw_sky_and_sea(gl_api gl, gl_passes *passes, const frame_data *current,
                             render_stats *stats) {
    int height = current->frame.height, horizon = 0;
    bool has_sea = current->scene->world->sea_level > 0;
    if (has_sea)
        horizon = clamp_int(
            (int)lroundf((pinhole_horizon(&current->pinhole) + 1) / 2 * (float)height), 0, height);
    gl->BindVertexArray(passes->empty_vertex_array);
    gl->Enable(GL_SCISSOR_TEST);
    draw_rows(gl, current, passes->sky_programs[current->frame.transparent], horizon, height,
              stats);
    gl->Enable(GL_BLEND);
    if (has_sea && current->pinhole.eye.y > current->light.sea_height)
        draw_rows(gl, current, passes->sea_programs[current->frame.shadows], 0, horizon, stats);
    gl->Disable(GL_SCISSOR_TEST);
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
    clear_and_draw_terrain(gl, passes, current,
                           programs_in_use(passes)->shaded[current->frame.shadows], stats);
    gl->Disable(GL_CULL_FACE);
    draw_boxes(gl, passes, current, stats);
    draw_sky_and_sea(gl, passes, current, stats);
    draw_points(gl, passes, current, stats);
}

void gl_passes_draw_depth(gl_api gl, gl_passes *passes, const frame_data *current,
                          render_stats *stats) {
    gl->ClearColor(0, 0, 0, 0);
    clear_and_draw_terrain(gl, passes, current, programs_in_use(passes)->depth, stats);
}
