/* Fits the clipmap round the instances, and has the workers draw it in bands of rows. Texels are
 * powers of two and keep to one grid, so that a still instance's shadow does not crawl. */
#include "render/instances/shadows.h"

#include "render/instances/draw.h"
#include "scene/frustum.h"

#include <string.h>

/* No texel need be finer than this many pixels at its instance, or this part of its voxels. */
static const float TEXEL_PIXELS = 2, TEXEL_VOXELS = 1.0f / 16;

typedef struct shadow_work {
    instance_shadows *map;
    const instance_set *set;
    cpu_path cpu;
    frustum sight;
    float pixel_angle;
} shadow_work;

/* One that is under a pixel wide is left out, where it would cost the others their precision. */
static bool casts_in_view(const shadow_work *work, const placed_instance *instance) {
    vec3s toward = work->map->basis[2];
    float size = glms_vec3_norm(cell_to_vec3(region_sides(instance->bounds))) * instance->scale;
    float fall = (float)instance->box.max.y - (float)min_int(work->set->box.min.y, 0);
    return size > instance->distance * work->pixel_angle &&
           frustum_meets(&work->sight, instance->box, glms_vec3_scale(toward, -fall / toward.y), 0);
}

/* Grows a box, along three axes, to hold an instance. */
static void enclose(const placed_instance *instance, const map_axis axes[3], vec3s *low,
                    vec3s *high) {
    vec3s middle = region_centre(instance->bounds),
          half = glms_vec3_sub(cell_to_vec3(instance->bounds.max), middle);
    for (int i = 0; i < 3; i++) {
        vec3s own = glms_vec3_scale(instance_direction(instance, axes[i].scale),
                                    instance->scale * instance->scale);
        float centre = map_axis_at(axes[i], instance->origin) + glms_vec3_dot(own, middle),
              reach = glms_vec3_dot(glms_vec3_abs(own), half);
        low->raw[i] = min_float(low->raw[i], centre - reach);
        high->raw[i] = max_float(high->raw[i], centre + reach);
    }
}

/* `low` and `high` are in voxels. The middle is as near to the eye as wastes none of level 0. */
static void fit_axes(instance_shadows *map, vec3s low, vec3s high, vec3s eye) {
    const float coarsest = 1 << (CLIP_LEVELS - 1);
    float widest = max_float(high.x - low.x, high.y - low.y) / ((CLIP_REACH - 1) * coarsest);
    map->texel = exp2f(ceilf(log2f(max_float(map->texel, widest))));
    for (int i = 0; i < 2; i++) {
        float inset = min_float(CLIP_REACH * map->texel, (high.raw[i] - low.raw[i]) / 2);
        float middle =
            clamp(glms_vec3_dot(map->basis[i], eye), low.raw[i] + inset, high.raw[i] - inset);
        map->axes[i] = (map_axis){glms_vec3_divs(map->basis[i], map->texel),
                                  -coarsest * roundf(middle / (map->texel * coarsest))};
    }
    float scale = (UINT16_MAX - 2) / (high.z - low.z + 2 * map->texel);
    map->axes[2] = (map_axis){glms_vec3_scale(map->basis[2], scale), (map->texel - low.z) * scale};
}

/* False if nothing casts. */
static bool aim(const shadow_work *work) {
    instance_shadows *map = work->map;
    const map_axis in_voxels[3] = {{map->basis[0], 0}, {map->basis[1], 0}, {map->basis[2], 0}};
    vec3s low = VEC3(INFINITY, INFINITY, INFINITY), high = glms_vec3_negate(low);
    map->low = low;
    map->high = high;
    map->texel = INFINITY;
    for (size_t i = 0; i < work->set->placed.count; i++) {
        const placed_instance *instance = &work->set->placed.items[i];
        if (!casts_in_view(work, instance))
            continue;
        enclose(instance, in_voxels, &low, &high);
        map->texel =
            min_float(map->texel, max_float(TEXEL_PIXELS * work->pixel_angle * instance->distance,
                                            TEXEL_VOXELS * instance->scale));
    }
    if (low.x <= high.x)
        fit_axes(map, low, high, work->sight.eye);
    return low.x <= high.x;
}

/* It is rounded down to whole blocks of rays, and kept off the rim. */
static int texel_from(float place) {
    return (int)clamp(place + CLIP_SIDE / 2.0f, CLIP_RIM, CLIP_SIDE - CLIP_RIM) & -CLIP_RIM;
}

/* Lists it in each level that serves some of it. */
static void add_caster(instance_shadows *map, const placed_instance *instance) {
    vec3s low = VEC3(INFINITY, INFINITY, INFINITY), high = glms_vec3_negate(low);
    enclose(instance, map->axes, &low, &high);
    for (clip_level *level = map->levels; level < map->levels + CLIP_LEVELS; level++) {
        pixel_rectangle texels = {texel_from(low.x + 1), texel_from(low.y + 1),
                                  texel_from(high.x + CLIP_RIM), texel_from(high.y + CLIP_RIM)};
        float width = (float)(1 << (level - map->levels));
        map->low = glms_vec3_minv(map->low, glms_vec3_scale(glms_vec3_subs(low, 1), width));
        map->high = glms_vec3_maxv(map->high, glms_vec3_scale(glms_vec3_adds(high, 1), width));
        if (!rectangle_is_empty(texels))
            level->casters.items[level->casters.count++] = (instance_sprite){texels, instance, 0};
        if (max_float(max_float(-low.x, -low.y), max_float(high.x, high.y)) < CLIP_REACH - 8)
            return;
        low = glms_vec3_scale(low, 0.5f);
        high = glms_vec3_scale(high, 0.5f);
    }
}

static void draw_band(void *context, int item, int worker) {
    (void)worker;
    const shadow_work *work = context;
    int number = item / CLIP_BANDS, top = item % CLIP_BANDS * BAND_ROWS;
    clip_level *level = &work->map->levels[number];
    pixel_rectangle *drawn = &level->drawn[item % CLIP_BANDS];
    for (int y = drawn->top; y < drawn->bottom; y++)
        memset(clip_row(work->map, number, y) + drawn->left, 0,
               (size_t)(drawn->right - drawn->left) * sizeof(uint16_t));
    *drawn = (pixel_rectangle){0};
    for (size_t i = 0; i < level->casters.count; i++) {
        const instance_sprite *caster = &level->casters.items[i];
        pixel_rectangle part = rectangle_in_rows(caster->bounds, top, top + BAND_ROWS);
        if (rectangle_is_empty(part))
            continue;
        *drawn = rectangle_union(*drawn, part);
        KERNEL_FOR(work->cpu, draw_instance_shadow)(work->set, caster, work->map, number, top);
    }
}

static bool make_room(instance_shadows *map, allocator *memory, size_t casters) {
    if (!map->nearness) /* kernels read a little past the end */
        map->nearness = NEW_ARRAY(memory, uint16_t, (CLIP_LEVELS * CLIP_SIDE + 1) * CLIP_SIDE);
    for (clip_level *level = map->levels; level < map->levels + CLIP_LEVELS; level++) {
        level->casters.count = 0;
        if (!LIST_RESERVE(memory, level->casters, casters))
            return false;
    }
    return map->nearness != NULL;
}

bool instance_shadows_draw(instance_shadows *map, islet_engine *engine, const instance_set *set,
                           vec3s toward_light, const pinhole *camera, int height) {
    shadow_work work = {map, set, engine->cpu, frustum_of(camera, 1),
                        pixel_angle_of(camera, height)};
    map->is_used = false;
    if (!make_room(map, &engine->memory, set->placed.count))
        return false;
    light_space_basis(toward_light, map->basis);
    map->is_used = aim(&work);
    if (!map->is_used)
        return true;
    for (size_t i = 0; i < set->placed.count; i++)
        if (casts_in_view(&work, &set->placed.items[i]))
            add_caster(map, &set->placed.items[i]);
    parallel_for(engine->jobs, CLIP_LEVELS * CLIP_BANDS, draw_band, &work);
    return true;
}

void instance_shadows_free(instance_shadows *map) {
    memory_free(map->nearness);
    for (int i = 0; i < CLIP_LEVELS; i++)
        memory_free(map->levels[i].casters.items);
}
