/* Walks the rows of a sphere, and sums up lists of rows. */
#include "sim/rows.h"

#include <math.h>

region sphere_bounds(const islet_world *world, sphere where) {
    region box;
    for (int i = 0; i < 3; i++) {
        float side = (float)world->size.axis[i];
        box.min.axis[i] = (int)clamp(where.centre[i] - where.radius, 0, side);
        box.max.axis[i] = (int)clamp(where.centre[i] + where.radius + 1, 0, side);
    }
    return box;
}

/* The voxels of a row whose centres are in the sphere. */
static uint32_t chord(sphere where, row_mask row) {
    float up = offset_from(where, 1, row.y), south = offset_from(where, 2, row.z);
    float squared = where.radius * where.radius - up * up - south * south;
    if (squared <= 0)
        return 0;
    float middle = -offset_from(where, 0, row.chunk_x * CHUNK_SIDE), half = sqrtf(squared);
    int first = (int)clamp(middle - half + 1, 0, CHUNK_SIDE);
    return bit_run(first, (int)clamp(middle + half + 1, 0, CHUNK_SIDE) - first);
}

bool visit_sphere(const islet_world *world, sphere where, row_visitor *visit, void *context) {
    region rows = sphere_bounds(world, where);
    rows.min.x >>= CHUNK_SHIFT;
    rows.max.x = divide_up(rows.max.x, CHUNK_SIDE);
    FOR_EACH_CELL (at, rows) {
        row_mask row = world_whole_row(world, at);
        if (row.bits == 0)
            continue;
        row.bits &= chord(where, row);
        if (row.bits != 0 && !visit(context, row))
            return false;
    }
    return true;
}

bool visit_region(const islet_world *world, region box, row_visitor *visit, void *context) {
    region rows = box = region_overlap(box, world_region(world));
    if (region_is_empty(box))
        return true;
    rows.min.x >>= CHUNK_SHIFT;
    rows.max.x = divide_up(rows.max.x, CHUNK_SIDE);
    FOR_EACH_CELL (at, rows) {
        row_mask row = world_whole_row(world, at);
        int first = max_int(box.min.x - at.x * CHUNK_SIDE, 0);
        row.bits &= bit_run(first, min_int(box.max.x - at.x * CHUNK_SIDE, CHUNK_SIDE) - first);
        if (row.bits != 0 && !visit(context, row))
            return false;
    }
    return true;
}

size_t row_list_volume(const row_mask_list *rows) {
    size_t volume = 0;
    for (size_t i = 0; i < rows->count; i++)
        volume += (size_t)count_bits(rows->items[i].bits);
    return volume;
}

region row_list_bounds(const row_mask_list *rows) {
    region bounds = {0};
    for (size_t i = 0; i < rows->count; i++)
        bounds = region_union(bounds, row_mask_region(rows->items[i]));
    return bounds;
}

/* Every chunk is unpacked first, which is all that can fail. */
bool world_remove_rows(islet_world *world, const row_mask_list *rows) {
    for (int pass = 0; pass < 2; pass++)
        for (const row_mask *row = rows->items; row < rows->items + rows->count; row++) {
            chunk *part = world_chunk_for_writing(world, row_mask_chunk(*row));
            if (!part || !chunk_set_row(part, &world->engine->memory, row->y & CHUNK_MASK,
                                        row->z & CHUNK_MASK, pass ? row->bits : 0, AIR))
                return false;
        }
    world_mark_dirty(world, row_list_bounds(rows));
    return true;
}
