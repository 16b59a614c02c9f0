/* Finds the size that a region needs, and copies a world into the middle of a larger one. */
#include "world/growth.h"

#include "base/error.h"

#include <islet/building.h>

#include <string.h>

static int whole_chunks(int voxels) {
    return CHUNK_SIDE * divide_up(clamp_int(voxels, 0, ISLET_MAX_SIZE), CHUNK_SIDE);
}

bool islet_world_size_for(const islet_world *world, const int min[3], const int max[3],
                          int size[3]) {
    size[1] = world->size.y;
    if (max[1] > size[1])
        size[1] = min_int(whole_chunks(max[1]), ISLET_MAX_HEIGHT);
    bool fits = max[1] <= size[1];
    for (int axis = 0; axis < 3; axis += 2) {
        int side = world->size.axis[axis];
        int overhang = max_int(-max_int(min[axis], -ISLET_MAX_SIZE), max_int(max[axis], 0) - side);
        int widest = (ISLET_MAX_SIZE - side) / (2 * CHUNK_SIDE) * CHUNK_SIDE;
        size[axis] = side + 2 * min_int(whole_chunks(overhang), widest);
        fits &= overhang <= widest;
    }
    return fits;
}

/* The new columns have no height. */
static bool copy_heights(islet_world *grown, const islet_world *world) {
    if (!world->heights)
        return true;
    cell shift = growth_shift(world->size, grown->size);
    size_t width = (size_t)world->size.x, new_width = (size_t)grown->size.x;
    grown->heights = NEW_ARRAY(&world->engine->memory, float, grown->size.x * grown->size.z);
    for (int z = 0; grown->heights && z < world->size.z; z++)
        memcpy(grown->heights + (size_t)(z + shift.z) * new_width + shift.x,
               world->heights + (size_t)z * width, width * sizeof(float));
    return grown->heights != NULL;
}

static bool copy_contents(islet_world *grown, const islet_world *world) {
    allocator *memory = &world->engine->memory;
    palette_free(&grown->palette);
    if (!palette_copy(&grown->palette, &world->palette, memory))
        return false;
    for (int i = 0; i < world_chunk_count(world); i++)
        if (!chunk_copy(&grown->chunks[grown_chunk_index(world, grown, i)], &world->chunks[i],
                        memory))
            return false;
    return copy_heights(grown, world);
}

static void copy_facts(islet_world *grown, const islet_world *world) {
    grown->sea_level = world->sea_level;
    grown->seed = world->seed;
    grown->is_model = world->is_model;
    grown->is_smooth = world->is_smooth;
    memcpy(grown->code, world->code, sizeof grown->code);
    grown->view = world->view;
    cell shift = growth_shift(world->size, grown->size);
    grown->origin = (model_origin){world->origin.is_known, cell_add(world->origin.at, shift)};
    for (int i = 0; i < 3; i++) {
        grown->origin.is_known &= grown->origin.at.axis[i] <= FARTHEST_ORIGIN;
        grown->view.camera.eye[i] += (float)shift.axis[i];
        grown->view.camera.target[i] += (float)shift.axis[i];
    }
}

static bool check_growth(cell old_size, cell size, islet_error *error) {
    return is_grown_size(old_size, size) ||
           fail(error, ISLET_ERROR_ARGUMENT,
                "a world of %dx%dx%d cannot grow to %dx%dx%d: no side may shrink, and X and Z gain "
                "multiples of %d",
                old_size.x, old_size.y, old_size.z, size.x, size.y, size.z, 2 * CHUNK_SIDE);
}

islet_world *islet_world_grown(const islet_world *world, const int size[3], islet_error *error) {
    islet_world *grown = world_create(world->engine, cell_from(size), error);
    if (!grown || !check_growth(world->size, grown->size, error) ||
        !(copy_contents(grown, world) || fail_memory(error, "a larger world"))) {
        islet_world_destroy(grown);
        return NULL;
    }
    copy_facts(grown, world);
    grown->revision = world->revision; /* so that it counts as one change to the old world */
    world_mark_all_dirty(grown);
    return grown;
}
