/* Checks a frame's instances and works out where each lies. The public helpers are here too. */
#include "render/instances/instances.h"

#include "base/error.h"
#include "render/cpu/sprites.h"
#include "scene/octree.h"

#include <stdlib.h>
#include <string.h>

static const float MIN_SCALE = 1e-4f, GREATEST_SCALE = 1e4f, FARTHEST = 1e9f;

/* ---- Rotations ---- */

/* In double precision, so that any float may be squared. */
static double length_of(const float *values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += (double)values[i] * values[i];
    return sqrt(sum);
}

static vec3s rotated(const float quaternion[4], vec3s vector) {
    double length = length_of(quaternion, 4);
    float unit[4];
    for (int i = 0; i < 4; i++)
        unit[i] = (float)(quaternion[i] / length);
    vec3s twice = glms_vec3_scale(glms_vec3_cross(vec3_from(unit), vector), 2);
    return glms_vec3_add(vec3_muladd(vector, twice, unit[3]),
                         glms_vec3_cross(vec3_from(unit), twice));
}

islet_instance islet_instance_defaults(const islet_world *model) {
    vec3s size = model ? cell_to_vec3(model->size) : VEC3(0, 0, 0);
    return (islet_instance){
        .model = model, .rotation = {0, 0, 0, 1}, .scale = 1, .pivot = {size.x / 2, 0, size.z / 2}};
}

void islet_instance_turn(islet_instance *instance, const float axis[3], float degrees) {
    double length = length_of(axis, 3), half = fmod(degrees, 720) * (3.141592653589793 / 360);
    if (length == 0)
        return;
    const float *old = instance->rotation;
    double sine = sin(half) / length, cosine = cos(half), product[4] = {[3] = cosine * old[3]};
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3, last = (i + 2) % 3;
        product[i] = cosine * old[i] + sine * axis[i] * old[3] + sine * axis[next] * old[last] -
                     sine * axis[last] * old[next];
        product[3] -= sine * axis[i] * old[i];
    }
    double old_length = length_of(old, 4); /* dividing by it keeps errors from adding up */
    for (int i = 0; i < 4 && old_length > 0; i++)
        instance->rotation[i] = (float)(product[i] / old_length);
}

void islet_instance_point(const islet_instance *instance, const float in_model[3],
                          float in_world[3]) {
    vec3s offset = glms_vec3_sub(vec3_from(in_model), vec3_from(instance->pivot));
    vec3s point = vec3_muladd(vec3_from(instance->position), rotated(instance->rotation, offset),
                              instance->scale);
    memcpy(in_world, point.raw, sizeof point.raw);
}

/* ---- Checking ---- */

static bool check_instance(const islet_instance *given, int number, islet_error *error) {
    if (!given->model)
        return fail(error, ISLET_ERROR_ARGUMENT, "a frame's instance %d has a NULL model", number);
    if (!(length_of(given->position, 3) <= FARTHEST && length_of(given->pivot, 3) <= FARTHEST))
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a frame's instance %d must have a finite position and pivot, within %g of 0",
                    number, (double)FARTHEST);
    double length = length_of(given->rotation, 4);
    if (!isfinite(length) || length == 0)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a frame's instance %d must have a rotation that is finite and not all 0",
                    number);
    if (!(given->scale >= MIN_SCALE && given->scale <= GREATEST_SCALE))
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a frame's instance %d has a scale of %g, outside %g to %g", number,
                    (double)given->scale, (double)MIN_SCALE, (double)GREATEST_SCALE);
    return true;
}

bool instances_check(const islet_frame *frame, islet_error *error) {
    if (frame->instance_count < 0 || frame->instance_count > ISLET_MAX_INSTANCES)
        return fail(error, ISLET_ERROR_LIMIT, "a frame holds at most %d instances",
                    ISLET_MAX_INSTANCES);
    if (frame->instance_count > 0 && !frame->instances)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a frame's instance_count is %d, but its instances are NULL",
                    frame->instance_count);
    for (int i = 0; i < frame->instance_count; i++)
        if (!check_instance(&frame->instances[i], i, error))
            return false;
    return true;
}

/* ---- Placing ---- */

/* Of its bounds, in the world. */
static void instance_corners(const placed_instance *instance, vec3s corners[8]) {
    for (int n = 0; n < 8; n++) {
        cell own = region_corner(instance->bounds, n);
        corners[n] = instance->origin;
        for (int i = 0; i < 3; i++)
            corners[n] =
                vec3_muladd(corners[n], instance->axes[i], (float)own.axis[i] * instance->scale);
    }
}

static region box_round(const placed_instance *instance) {
    vec3s corners[8];
    instance_corners(instance, corners);
    region box = {0};
    for (int n = 0; n < 8; n++) {
        vec3s at = glms_vec3_clamp(corners[n], -FARTHEST, FARTHEST);
        box = region_union(box, region_of_cell(cell_holding(at)));
    }
    return box;
}

/* A model within one brick needs no grid of them, which spares a ray half its reads. */
static void choose_cells(placed_instance *instance, const model_cache *cache,
                         const cached_model *model) {
    cell first;
    for (int i = 0; i < 3; i++) {
        first.axis[i] = model->bounds.min.axis[i] / MODEL_BRICK_SIDE;
        instance->has_bricks |= model->bounds.max.axis[i] > (first.axis[i] + 1) * MODEL_BRICK_SIDE;
    }
    instance->cells = range_first_word(model->range);
    if (instance->has_bricks)
        return;
    int index = (first.y * model->grid.z + first.z) * model->grid.x + first.x;
    instance->cells = model_cache_words(cache)[instance->cells + (uint32_t)index] >> LEAP_BITS;
    instance->start = cell_scaled(first, MODEL_BRICK_SIDE);
}

static placed_instance place(const model_cache *cache, const cached_model *model,
                             const islet_instance *given, vec3s shift) {
    placed_instance made = {model, .scale = given->scale};
    choose_cells(&made, cache, model);
    cell start = made.start;
    made.bounds = region_moved(model->bounds, cell_scaled(start, -1));
    made.grain_origin = cell_add(
        start, CELL(given->grain_origin[0], given->grain_origin[1], given->grain_origin[2]));
    islet_instance_point(given, cell_to_vec3(start).raw, made.origin.raw);
    made.origin = glms_vec3_add(made.origin, shift);
    for (int i = 0; i < 3; i++)
        made.axes[i] = rotated(given->rotation, VEC3(i == 0, i == 1, i == 2));
    made.box = box_round(&made);
    return made;
}

static int compare_distances(const void *a, const void *b) {
    const placed_instance *one = a, *other = b;
    if (one->distance != other->distance)
        return one->distance < other->distance ? -1 : 1;
    return one->number - other->number;
}

bool instances_place(instance_set *set, islet_engine *engine, const islet_frame *frame, vec3s eye,
                     vec3s shift, islet_error *error) {
    *set = (instance_set){set->cache, .placed.items = set->placed.items, .tree = set->tree};
    if (!model_cache_update(&set->cache, engine, frame->instances, frame->instance_count))
        return fail_memory(error, "the instances' models: try fewer, or smaller ones");
    if (frame->instance_count == 0)
        return true;
    if (!LIST_RESERVE(&engine->memory, set->placed, (size_t)frame->instance_count))
        return fail_memory(error, "the instances");
    for (int i = 0; i < frame->instance_count; i++) {
        const islet_world *world = frame->instances[i].model;
        const cached_model *model = model_cache_find(&set->cache, world);
        if (region_is_empty(model->bounds))
            continue;
        placed_instance *made = &set->placed.items[set->placed.count++];
        *made = place(&set->cache, model, &frame->instances[i], shift);
        made->number = i;
        made->distance = region_distance(made->box, eye);
        made->has_grain = frame->grain && !world->is_model;
        set->box = region_union(set->box, made->box);
        set->has_finishes |= finish_optics(world->palette.strongest) != 0;
    }
    qsort(set->placed.items, set->placed.count, sizeof *set->placed.items, compare_distances);
    return true;
}

bool instances_build_tree(instance_set *set) {
    allocator *memory = set->cache.grids.memory;
    bvh_clear(&set->tree);
    for (size_t i = 0; i < set->placed.count; i++) {
        region box = set->placed.items[i].box;
        bvh_box item = {cell_to_vec3(box.min), cell_to_vec3(box.max), (uint32_t)i, 0};
        if (!APPEND(memory, set->tree.items, item))
            return false;
    }
    return bvh_build(&set->tree, memory, 1);
}

void instances_free(instance_set *set) {
    bvh_free(&set->tree);
    model_cache_free(&set->cache);
    memory_free(set->placed.items);
    *set = (instance_set){.cache = set->cache};
}

bool instances_in_view(const instance_set *set, const raster_camera *camera,
                       instance_sprites *sprites) {
    sprites->count = 0;
    if (set->placed.count > 0 &&
        !LIST_RESERVE(set->cache.grids.memory, *sprites, set->placed.count))
        return false;
    for (size_t i = 0; i < set->placed.count; i++) {
        vec3s corners[8];
        instance_corners(&set->placed.items[i], corners);
        instance_sprite sprite = {corners_on_screen(camera, corners), &set->placed.items[i],
                                  INFINITY};
        for (int n = 0; n < 8; n++)
            sprite.least_depth =
                min_float(sprite.least_depth,
                          glms_vec3_dot(glms_vec3_sub(corners[n], camera->eye), camera->forward));
        if (!rectangle_is_empty(sprite.bounds))
            sprites->items[sprites->count++] = sprite;
    }
    return true;
}
