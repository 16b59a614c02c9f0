/* A falling-sand automaton over a sorted list of waking grains, so that the order is repeatable. */
#include "sim/sand.h"

#include "base/hash.h"

#include <stdlib.h>

/* A grain is its y, z and x in 16 bits each, then 16 of flags. This one: it has not moved yet. */
enum { FROM_REST = 1 };

static const cell SIDES[4] = {{{1, 0, 0}}, {{0, 0, 1}}, {{-1, 0, 0}}, {{0, 0, -1}}};
static const cell UP = {{0, 1, 0}}, DOWN = {{0, -1, 0}};

static uint64_t grain_at(cell at) {
    return (uint64_t)at.y << 48 | (uint64_t)at.z << 32 | (uint64_t)at.x << 16;
}

static cell place_of(uint64_t grain) {
    return CELL((uint16_t)(grain >> 16), (uint16_t)(grain >> 48), (uint16_t)(grain >> 32));
}

static bool is_loose(const islet_world *world, cell at) {
    return world->palette.flags[world_get(world, at)] & VOXEL_LOOSE;
}

/* The world's sides and floor are walls, so no grain is lost. */
static bool is_free(const islet_world *world, cell at) {
    return region_holds(world_region(world), at) && world_get(world, at) == AIR;
}

bool sand_init(sand *self, islet_world *world) {
    *self = (sand){.world = world};
    return voxel_set_init(&self->landed, world);
}

static bool wake(sand *self, cell at, uint64_t flags) {
    return !is_loose(self->world, at) ||
           APPEND(&self->world->engine->memory, self->next_turn, grain_at(at) | flags);
}

bool sand_wake(sand *self, row_mask row) {
    FOR_EACH_BIT (bit, row.bits)
        if (!wake(self, row_mask_cell(row, bit), FROM_REST))
            return false;
    return true;
}

/* Which side it tries first belongs to the place, so that heaps come out round. */
static bool find_way(const islet_world *world, cell at, cell *to) {
    *to = cell_add(at, DOWN);
    uint64_t first = hash_mix(grain_at(at));
    for (uint64_t i = 0; i < 4 && !is_free(world, *to); i++) {
        cell beside = cell_add(at, SIDES[(first + i) % 4]);
        if (is_free(world, beside))
            *to = cell_add(beside, DOWN);
    }
    return is_free(world, *to);
}

/* Those that could now move into or through a place that has emptied. */
static bool wake_neighbours(sand *self, cell hole) {
    bool fine = wake(self, cell_add(hole, UP), FROM_REST);
    for (const cell *side = SIDES; fine && side < SIDES + 4; side++)
        fine = wake(self, cell_add(hole, *side), FROM_REST) &&
               wake(self, cell_add(cell_add(hole, *side), UP), FROM_REST);
    return fine;
}

/* Asks whether the firm voxels round a hole are still held. A grain that had only landed there
 * spares what it lay on, which may be something that was built floating. */
static bool shake_neighbours(const sand *self, cell hole, row_mask_list *shaken) {
    islet_world *world = self->world;
    int spared = voxel_set_among(&self->landed, row_mask_of_cell(hole)) ? FACE_DOWN : -1;
    for (int face = 0; face < FACE_COUNT; face++) {
        cell at = cell_add(hole, face_normal(face));
        if (face != spared && world_get(world, at) != AIR && !is_loose(world, at) &&
            !APPEND(&world->engine->memory, *shaken, row_mask_of_cell(at)))
            return false;
    }
    return true;
}

/* A grain in flight holds nothing up, so only its first move shakes its neighbours. */
static bool move_grain(sand *self, uint64_t grain, row_mask_list *shaken) {
    islet_world *world = self->world;
    cell from = place_of(grain), to;
    if (!is_loose(world, from) || !find_way(world, from, &to))
        return true;
    if (!world_move(world, from, to))
        return false;
    world_mark_dirty(world, region_union(region_of_cell(from), region_of_cell(to)));
    return wake_neighbours(self, from) && wake(self, to, 0) &&
           voxel_set_add(&self->landed, row_mask_of_cell(to)) &&
           (!(grain & FROM_REST) || shake_neighbours(self, from, shaken));
}

static int compare_grains(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void start_turn(sand *self) {
    grain_list used = {self->turn.items, 0};
    self->turn = self->next_turn;
    self->next_turn = used;
    self->done = 0;
    if (self->turn.count > 0)
        qsort(self->turn.items, self->turn.count, sizeof(uint64_t), compare_grains);
}

bool sand_step(sand *self, int *budget, row_mask_list *shaken) {
    if (self->done == self->turn.count)
        start_turn(self);
    for (; *budget > 0 && self->done < self->turn.count; self->done++, --*budget) {
        const uint64_t *grain = &self->turn.items[self->done];
        bool repeated = self->done > 0 && (grain[-1] | FROM_REST) == (*grain | FROM_REST);
        if (!repeated && !move_grain(self, *grain, shaken))
            return false;
    }
    return true;
}

void sand_reset(sand *self) {
    self->turn.count = self->next_turn.count = self->done = 0;
    voxel_set_clear(&self->landed);
}

void sand_free(sand *self) {
    voxel_set_free(&self->landed);
    memory_free(self->turn.items);
    memory_free(self->next_turn.items);
}
