/* The projection, its near plane, and the sea's bands. A camera never rolls, so the sea's depth
 * depends on the row alone, and each cascade serves a band of whole rows. */
#include "render/gl/view_block.h"

static const float MIN_CLEARANCE = 0.08f;

/* ---- The projection ---- */

static float squared_gap(vec3s centre, vec3s half_size, vec3s eye) {
    vec3s gap = glms_vec3_sub(glms_vec3_abs(glms_vec3_sub(centre, eye)), glms_vec3_abs(half_size));
    return glms_vec3_norm2(glms_vec3_maxv(gap, VEC3(0, 0, 0)));
}

/* To the nearest of the frame's boxes, points, panes and instances. */
static float scenery_clearance(const frame_data *current) {
    vec3s eye = current->pinhole.eye;
    float nearest = INFINITY;
    for (const scene_box *box = current->boxes; box < current->boxes + current->box_count; box++)
        nearest = fminf(nearest, squared_gap(box->centre, box->half_size, eye));
    for (int i = 0; i < current->point_count; i++)
        if (current->points[i].w > 0)
            nearest = fminf(nearest, glms_vec3_distance2(current->points[i].position, eye));
    const glass_layer *glass = current->scene->glass;
    for (size_t i = 0; glass && i < glass->in_view.count; i++)
        nearest = fminf(nearest, squared_gap(glass->in_view.items[i].centre,
                                             glass->in_view.items[i].half_size, eye));
    const instance_set *instances = &current->instances;
    return fminf(sqrtf(nearest),
                 instances->placed.count > 0 ? instances->placed.items[0].distance : INFINITY);
}

float near_plane_for(const frame_data *current, bool for_host) {
    /* With this much clear, a step of depth at the world's far side is a fraction of a voxel. */
    float span = world_span(current->scene->world), ample = span * span / (1 << 21);
    const pinhole *camera = &current->pinhole;
    const mesh_cache *meshes = current->scene->meshes;
    float to_sea = fabsf(camera->eye.y - current->light.sea_height);
    float to_world = region_distance(world_region(current->scene->world), camera->eye);
    float clear = 0.1f * min_float(to_world, to_sea);
    if (!for_host && max_float(clear, MIN_CLEARANCE) < ample) {
        float smoothing = meshes->surface == ISLET_SURFACE_BLOCKS ? 0 : 1;
        float to_land = octree_clearance(&meshes->tree, camera->eye, ample + smoothing) - smoothing;
        clear = max_float(clear, 0.8f * min_float(to_land, to_sea));
    }
    clear = min_float(clear, 0.8f * scenery_clearance(current));
    return max_float(clear, MIN_CLEARANCE) / glms_vec3_norm(pinhole_ray(camera, 1, 1));
}

float near_plane_beforehand(const islet_world *world, const pinhole *camera) {
    float to_sea = world->sea_level > 0 ? fabsf(camera->eye.y - sea_surface(world)) : INFINITY;
    float clear = 0.02f * min_float(region_distance(world_region(world), camera->eye), to_sea);
    return max_float(clear, MIN_CLEARANCE) / glms_vec3_norm(pinhole_ray(camera, 1, 1));
}

mat4s camera_matrix(const pinhole *camera, float near, vec3s origin) {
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

/* ---- The sea ---- */

static int row_at(const frame_data *current, float screen_y) {
    return (int)lroundf((clamp(screen_y, -1, 1) + 1) / 2 * (float)current->frame.height);
}

int horizon_row(const frame_data *current) {
    return current->scene->world->sea_level > 0
               ? row_at(current, pinhole_horizon(&current->pinhole))
               : 0;
}

/* Below this row, the sea is no deeper into the view than `depth`. */
static int sea_row(const frame_data *current, float depth) {
    const pinhole *camera = &current->pinhole;
    float fall = (current->light.sea_height - camera->eye.y) / max_float(depth, 1e-9f);
    float screen_y = (fall - camera->forward.y) / max_float(camera->up.y * camera->spread_y, 1e-9f);
    return min_int(row_at(current, screen_y), horizon_row(current));
}

static sea_band band_between(const frame_data *current, int bottom, int top) {
    float height = (float)current->frame.height;
    return (sea_band){.bottom = 2 * (float)bottom / height - 1, .top = 2 * (float)top / height - 1};
}

static int list_sea_bands(view_block *block, const frame_data *current, const gl_shadow *shadow) {
    if (horizon_row(current) == 0 || current->pinhole.eye.y <= current->light.sea_height)
        return 0;
    block->sea_bands[0] = band_between(current, 0, horizon_row(current));
    int count = 0;
    for (int which = 0; current->frame.shadows && which < CASCADE_COUNT; which++) {
        const cascade *self = &shadow->cascades.each[which];
        int bottom = sea_row(current, self->depths[0]), top = sea_row(current, self->depths[1]);
        if (!self->is_used || bottom >= top)
            continue;
        sea_band *band = &block->sea_bands[count++];
        *band = band_between(current, bottom, top);
        band->tile_x = (float)self->tile.min.x * block->atlas_texel;
        band->tile_y = (float)self->tile.min.y * block->atlas_texel;
        band->tile_side = (float)(self->tile.max.x - self->tile.min.x) * block->atlas_texel;
        vec4s corner = {{0, 0, band->tile_x, band->tile_y}};
        band->window =
            glms_vec4_divs(glms_vec4_sub(block->windows[which], corner), band->tile_side);
    }
    return current->frame.shadows ? count : 1;
}

/* ---- The block ---- */

float grain_reach(const frame_data *current) {
    return 4.0f / 3 * lod_view_for(&current->pinhole, current->frame.height).cell_range;
}

void view_block_aim(view_block *block, const pinhole *camera, int height, float near) {
    block->to_clip = camera_matrix(camera, near, camera->eye);
    block->eye = camera->eye;
    block->near_plane = near;
    block->forward = camera->forward;
    block->pixel_angle = pixel_angle_of(camera, height);
    block->right = glms_vec3_scale(camera->right, camera->spread_x);
    block->up = glms_vec3_scale(camera->up, camera->spread_y);
}

/* `middle` is where the middle of the first texel is to be, in texels. */
static map_axis normalised(map_axis axis, float middle, int side) {
    return (map_axis){glms_vec3_divs(axis.scale, (float)side),
                      (axis.offset + middle) / (float)side};
}

/* With no boxes, every place has the first texel of the map, which is clear. */
static void fill_moving_things(view_block *block, const frame_data *current) {
    const box_map *boxes = &current->box_shadows;
    for (int i = 0; i < 2 && current->cloud_shadows.is_used; i++)
        block->to_cloud_map[i] = normalised(current->cloud_shadows.axes[i], 0.5f, MOVING_MAP_SIDE);
    if (boxes->width > 0) {
        block->to_box_map[0] = normalised(boxes->axes[0], 0.5f, boxes->width);
        block->to_box_map[1] = normalised(boxes->axes[1], 0.5f, boxes->height);
        block->to_box_map[2] = normalised(boxes->axes[2], 2, UINT16_MAX);
        block->box_texel = boxes->texel;
    }
    const instance_shadows *clipmap = &current->instance_shadows;
    for (int i = 0; i < 3 && clipmap->is_used; i++)
        block->to_clipmap[i] =
            i < 2 ? clipmap->axes[i] : normalised(clipmap->axes[i], 2, UINT16_MAX);
    block->clipmap_texel = clipmap->texel;
    for (block->light_count = 0; block->light_count < current->light_count; block->light_count++)
        block->lights[block->light_count] = current->lights[block->light_count];
}

static vec4s shaded_window(const cascade_set *set, const islet_world *world) {
    vec3s middle = region_centre(world_region(world));
    vec4s window;
    for (int i = 0; i < 2; i++) {
        window.raw[i] = 1 / (region_reach(world_region(world), middle, set->axes[i]) + 0.01f);
        window.raw[i + 2] = -window.raw[i] * glms_vec3_dot(set->axes[i], middle);
    }
    return window;
}

int view_block_fill(view_block *block, const frame_data *current, const gl_shadow *shadow,
                    float near) {
    const cascade *cascades = shadow->cascades.each;
    *block = (view_block){
        .to_light = gl_shadow_to_light(shadow),
        .to_shaded = shaded_window(&shadow->cascades, current->scene->world),
        .atlas_texel = 1 / (float)shadow->side,
        .grain_reach = grain_reach(current),
        .near_depths = {cascades[CASCADE_NEAR].depths[1], cascades[CASCADE_NEAREST].depths[1]},
    };
    view_block_aim(block, &current->pinhole, current->frame.height, near);
    fill_moving_things(block, current);
    for (int which = 0; which < CASCADE_COUNT; which++)
        block->windows[which] = gl_shadow_window(shadow, which);
    return list_sea_bands(block, current, shadow);
}
