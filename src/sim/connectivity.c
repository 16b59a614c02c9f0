/* A depth-first flood fill over rows of bits, which can stop and go on again after any row. */
#include "sim/connectivity.h"

#include "sim/liquids.h"

bool connectivity_init(connectivity *self, const islet_world *world) {
    *self = (connectivity){.world = world};
    return voxel_set_init(&self->seen, world) && voxel_set_init(&self->held, world);
}

void connectivity_free(connectivity *self) {
    memory_free(self->seeds.items);
    memory_free(self->frontier.items);
    memory_free(self->piece.items);
    voxel_set_free(&self->seen);
    voxel_set_free(&self->held);
}

void connectivity_reset(connectivity *self) {
    voxel_set_clear(&self->seen);
    voxel_set_clear(&self->held);
    self->seeds.count = self->frontier.count = self->piece.count = 0;
    self->piece_is_held = false;
}

bool connectivity_restart(connectivity *self) {
    for (size_t i = 0; i < self->piece.count; i++)
        if (!APPEND(&self->world->engine->memory, self->seeds, self->piece.items[i]))
            return false;
    size_t seed_count = self->seeds.count;
    connectivity_reset(self);
    self->seeds.count = seed_count;
    return true;
}

static uint32_t solid_in(const connectivity *self, row_mask row) {
    return self->read ? self->read(self->context, row) : ground_row(self->world, row);
}

static bool hold_one_row(connectivity *self) {
    row_mask row = self->piece.items[--self->piece.count];
    self->piece_is_held = self->piece.count > 0;
    return voxel_set_add(&self->held, row);
}

/* The way down goes on last, so that it comes off first. */
static bool push_neighbours(connectivity *self, row_mask row) {
    row_mask near[FACE_COUNT];
    rows_beside(row, near);
    if (!LIST_RESERVE(&self->world->engine->memory, self->frontier, COUNT_OF(near)))
        return false;
    for (int i = 0; i < COUNT_OF(near); i++)
        if (near[i].bits)
            self->frontier.items[self->frontier.count++] = near[i];
    return true;
}

static bool visit(connectivity *self, row_mask row) {
    uint32_t solid = solid_in(self, row);
    row.bits &= solid;
    if (row.bits == 0)
        return true;
    bool held = row.y == 0 || voxel_set_among(&self->held, row);
    row.bits = flood_row(row.bits ^ voxel_set_among(&self->seen, row), solid);
    if (row.bits && !(voxel_set_add(&self->seen, row) &&
                      APPEND(&self->world->engine->memory, self->piece, row)))
        return false;
    if (!held)
        return row.bits == 0 || push_neighbours(self, row);
    self->frontier.count = 0;
    self->piece_is_held = self->piece.count > 0;
    return true;
}

/* One row may hold voxels of several pieces, so it is taken a run at a time. */
static row_mask take_seed(connectivity *self) {
    row_mask *seed = &self->seeds.items[self->seeds.count - 1], run = *seed;
    uint32_t solid = seed->bits & solid_in(self, *seed);
    run.bits = flood_row(solid & -solid, solid);
    seed->bits = solid & ~run.bits;
    if (seed->bits == 0)
        self->seeds.count--;
    return run;
}

search_status connectivity_step(connectivity *self, int *budget) {
    for (; *budget > 0; --*budget) {
        if (self->piece_is_held) {
            if (!hold_one_row(self))
                return SEARCH_FAILED;
            continue;
        }
        bool flooding = self->frontier.count > 0;
        if (!flooding && self->piece.count > 0)
            return SEARCH_FOUND;
        if (!flooding && self->seeds.count == 0) {
            connectivity_reset(self);
            return SEARCH_DONE;
        }
        row_mask next = flooding ? self->frontier.items[--self->frontier.count] : take_seed(self);
        if (!visit(self, next))
            return SEARCH_FAILED;
    }
    return SEARCH_GOING;
}
