/* Moves the waking drops in turns, from the lowest up. It is the top of a drop's column that really
 * moves, which comes to the same as the whole column sinking by one. */
#include "sim/drops.h"

#include "base/hash.h"

enum {
    SIGHT = 24,         /* in voxels: a pool's surface falls by no more than one in this */
    TICKS_PER_TURN = 2, /* water falls at 30 voxels a second */
    LOOK_COST = 2,      /* of the budget */
    MOVE_COST = 6,
    DROPS_PER_HOP = 1024, /* a crowded turn takes many ticks, so its drops go farther */
};

bool drops_init(drops *self, springs *sources) {
    *self = (drops){.world = sources->world, .springs = sources};
    return voxel_set_init(&self->visited, self->world);
}

void drops_reset(drops *self) {
    voxel_set_clear(&self->visited);
    self->turn.count = self->next_turn.count = 0;
    self->ticks = self->turns = 0;
}

void drops_free(drops *self) {
    voxel_set_free(&self->visited);
    memory_free(self->turn.items);
    memory_free(self->next_turn.items);
}

bool drops_wake(drops *self, cell at) {
    return !is_drop(self->world, world_get(self->world, at)) ||
           min_heap_push(&self->next_turn, &self->world->engine->memory, cell_key(at));
}

/* The drop that is there, or else the first that can see the place from each side. */
static bool wake_in_sight(drops *self, cell at) {
    for (int way = 0; way < WAY_COUNT; way++) {
        int distance = 0;
        while (distance < SIGHT && is_vacant(self->world, cell_along(at, way, distance)))
            distance++;
        if (!drops_wake(self, cell_along(at, way, distance)))
            return false;
    }
    return true;
}

/* A drop that was only passing held back no spring. */
static bool leave(drops *self, cell at) {
    bool was_passing = voxel_set_among(&self->visited, row_mask_of_cell(at));
    return liquid_set(self->world, at, AIR) && (was_passing || springs_uncover(self->springs, at));
}

static bool arrive(drops *self, cell at, voxel drop) {
    return voxel_set_add(&self->visited, row_mask_of_cell(at)) &&
           liquid_set(self->world, at, drop) && drops_wake(self, at);
}

/* The sea, a spring and the other liquid each take in a drop. */
static bool swallows(const islet_world *world, cell at, voxel drop) {
    voxel there = world_get(world, at);
    if (!is_liquid(world, there))
        return is_vacant(world, at) && at.y < world->sea_level;
    return is_spring(world, there) || is_lava(world, there) != is_lava(world, drop);
}

static bool has_room(const islet_world *world, cell at, voxel drop) {
    return is_vacant(world, at) || swallows(world, at, drop);
}

/* Which way it tries first belongs to the place, so that it spreads evenly. */
static bool find_way(const islet_world *world, cell at, voxel drop, cell *to) {
    *to = cell_beneath(at);
    if (has_room(world, *to, drop))
        return true;
    int first = (int)(hash_mix(cell_key(at)) % WAY_COUNT), nearest = SIGHT + 1;
    bool is_pressed = world_get(world, cell_above(at)) == drop;
    for (int way = first; way < first + WAY_COUNT; way++)
        for (int distance = 1; distance < nearest; distance++) {
            cell ahead = cell_along(at, way, distance);
            if (!is_vacant(world, ahead))
                break;
            bool goes_down = has_room(world, cell_beneath(ahead), drop);
            if (goes_down || is_pressed) {
                *to = goes_down ? cell_beneath(ahead) : ahead;
                nearest = distance;
            }
        }
    return nearest <= SIGHT;
}

static cell hop_on(const drops *self, cell at, voxel drop, int *budget) {
    cell next;
    for (int hop = 0; hop < self->extra_hops; hop++, --*budget) {
        if (swallows(self->world, at, drop) || !find_way(self->world, at, drop, &next) ||
            next.y == at.y)
            break;
        at = next;
    }
    return at;
}

/* Lava that meets water sinks to the bed as rock. Any other drop that is swallowed is gone. */
static bool quench(islet_world *world, cell at, voxel drop) {
    if (!is_lava(world, drop) || (at.y >= world->sea_level && is_lava(world, world_get(world, at))))
        return true;
    while (at.y > 0 && !is_ground_at(world, cell_beneath(at)))
        at.y--;
    return liquid_set(world, at, MATERIAL_SLATE);
}

static bool move_drop(drops *self, cell at, int *budget) {
    islet_world *world = self->world;
    voxel drop = world_get(world, at);
    if (!is_drop(world, drop))
        return true;
    if (is_lava(world, drop) && self->turns % LAVA_VISCOSITY != 0)
        return drops_wake(self, at);
    cell to = at, top = at;
    if (at.y >= world->sea_level && !find_way(world, at, drop, &to))
        return true;
    if (to.y >= world->sea_level)
        to = hop_on(self, to, drop, budget);
    while (world_get(world, cell_above(top)) == drop)
        top.y++;
    *budget -= MOVE_COST;
    bool is_swallowed = to.y < world->sea_level || swallows(world, to, drop);
    return leave(self, top) && (is_swallowed ? quench(world, to, drop) : arrive(self, to, drop)) &&
           drops_wake(self, at) && wake_in_sight(self, top) && wake_in_sight(self, cell_above(top));
}

bool drops_tick(drops *self, int *budget) {
    min_heap *turn = &self->turn;
    if (turn->count == 0 && *budget > 0 && self->ticks++ % TICKS_PER_TURN == 0) {
        min_heap emptied = *turn;
        *turn = self->next_turn;
        self->next_turn = emptied;
        self->turns++;
        self->extra_hops = (int)(turn->count / DROPS_PER_HOP);
    }
    for (; *budget > 0 && turn->count > 0; *budget -= LOOK_COST) {
        uint64_t key = min_heap_pop(turn);
        while (turn->count > 0 && turn->items[0] == key)
            min_heap_pop(turn);
        if (!move_drop(self, cell_with_key(key), budget))
            return false;
    }
    return true;
}
