/* The fill brush: a flood fill that goes a row of bits at a time. It finds all its voxels before it
 * changes any, so a fill that is too large changes nothing. */
#include "base/error.h"
#include "edit/brushes.h"
#include "world/voxel_set.h"

typedef struct flood {
    const islet_world *world;
    voxel like; /* what it spreads through */
    int level;  /* the highest layer that it reaches */
    voxel_set seen;
    row_mask_list rows; /* what it has reached, which is also its queue */
    size_t volume;
    region bounds;
} flood;

/* Takes in the whole runs that hold any of the mask's voxels. False when out of memory. */
static bool reach(flood *self, row_mask row) {
    const islet_world *world = self->world;
    cell first = row_mask_cell(row, 0);
    if (row.bits == 0 || !region_holds(world_region(world), first) || row.y > self->level)
        return true;
    uint32_t open = chunk_row_of(world_chunk(world, row_mask_chunk(row)), row.y & CHUNK_MASK,
                                 row.z & CHUNK_MASK, self->like) &
                    bit_run(0, min_int(world->size.x - first.x, CHUNK_SIDE));
    row.bits = flood_row(row.bits & open, open);
    row.bits ^= voxel_set_among(&self->seen, row);
    if (row.bits == 0)
        return true;
    self->volume += (size_t)count_bits(row.bits);
    self->bounds = region_union(self->bounds, row_mask_region(row));
    return voxel_set_add(&self->seen, row) && APPEND(&world->engine->memory, self->rows, row);
}

/* The mask's voxels, and those on either side of them along X. */
static bool reach_beside(flood *self, row_mask row) {
    row_mask west = row_mask_moved(row, CELL(-1, 0, 0)), east = row_mask_moved(row, CELL(1, 0, 0));
    west.bits <<= CHUNK_MASK;
    east.bits >>= CHUNK_MASK;
    row.bits |= row.bits << 1 | row.bits >> 1;
    return reach(self, row) && reach(self, west) && reach(self, east);
}

/* Air is joined by faces, or it would leak through a slanting wall. A colour is joined by corners
 * too, so that it follows a lawn up its terraces. */
static bool spread(flood *self, row_mask row) {
    for (int i = 0; i < 9; i++) {
        cell step = CELL(0, i / 3 - 1, i % 3 - 1);
        row_mask next = row_mask_moved(row, step);
        int turns = (step.y != 0) + (step.z != 0);
        bool fine = self->like != AIR || turns == 0 ? reach_beside(self, next)
                                                    : turns == 2 || reach(self, next);
        if (!fine)
            return false;
    }
    return true;
}

static bool has_leaked(const flood *self) {
    region box = self->bounds;
    return self->like == AIR && (box.min.x == 0 || box.max.x == self->world->size.x ||
                                 box.min.z == 0 || box.max.z == self->world->size.z);
}

/* Free it either way. */
static bool flood_find(flood *self, const islet_world *world, const islet_stroke *made,
                       islet_error *error) {
    cell start = cell_from(made->from);
    *self = (flood){world, world_get(world, start),
                    .level = made->mode == ISLET_ADD ? start.y : world->size.y};
    if (!voxel_set_init(&self->seen, world))
        return fail_memory(error, "the fill");
    if (!region_holds(world_region(world), start) ||
        (self->like == AIR) != (made->mode == ISLET_ADD))
        return true;
    bool fine = reach(self, row_mask_of_cell(start));
    for (size_t i = 0; fine && i < self->rows.count; i++) {
        fine = spread(self, self->rows.items[i]);
        if (has_leaked(self))
            return fail(error, ISLET_ERROR_ARGUMENT,
                        "that is no hollow: at this level it is open to the world's edge");
        if (self->volume > ISLET_MAX_FILL)
            return fail(error, ISLET_ERROR_LIMIT, "a fill changes at most %d voxels",
                        ISLET_MAX_FILL);
    }
    return fine || fail_memory(error, "the fill");
}

static void flood_free(flood *self) {
    voxel_set_free(&self->seen);
    memory_free(self->rows.items);
}

bool flood_bounds(const islet_world *world, const islet_stroke *made, region *bounds,
                  islet_error *error) {
    flood self;
    bool is_found = flood_find(&self, world, made, error);
    *bounds = self.bounds;
    flood_free(&self);
    return is_found;
}

static bool write_rows(const flood *self, islet_world *world, const islet_stroke *made,
                       islet_error *error) {
    voxel value = AIR;
    if (made->mode != ISLET_CARVE &&
        !world_find_entry(world, substance_from_public(made->what), &value, error))
        return false;
    for (size_t i = 0; value != self->like && i < self->rows.count; i++) {
        row_mask row = self->rows.items[i];
        chunk *part = world_chunk_for_writing(world, row_mask_chunk(row));
        world_mark_dirty(world, row_mask_region(row));
        if (!part || !chunk_set_row(part, &world->engine->memory, row.y & CHUNK_MASK,
                                    row.z & CHUNK_MASK, row.bits, value))
            return fail_memory(error, "the fill");
    }
    world_repack_step(world);
    return true;
}

bool flood_apply(islet_world *world, const islet_stroke *made, islet_error *error) {
    flood self;
    bool done = flood_find(&self, world, made, error) && write_rows(&self, world, made, error);
    flood_free(&self);
    return done;
}
