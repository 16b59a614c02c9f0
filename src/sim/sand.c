/* A falling-sand automaton that moves grains in order of y, z and x, so that it is repeatable. The
 * bookkeeping is done for a slab of bits at a time, so only grains that may move are looked at. */
#include "sim/sand.h"

#include "base/hash.h"
#include "sim/row_key.h"

#include <string.h>

enum { SLAB_COST = 8 }; /* of the budget; a grain costs one */

static const cell UP = {{0, 1, 0}}, DOWN = {{0, -1, 0}};

/* ---- Slabs ---- */

/* One layer of a chunk, as [z], bit x. Its first row says where it is. */
typedef struct slab {
    uint32_t rows[CHUNK_SIDE];
} slab;

struct sand_slab {
    row_mask place;
    slab movers;          /* awake, and with a way down when the slab was started */
    slab ways[WAY_COUNT]; /* for each side, the places that then had a gap there */
    slab beneath;         /* the solid voxels under it */
    slab in_flight;       /* they moved in the last turn */
    slab holes;           /* that grains have left in this one */
    slab arrivals;        /* of those grains, in the slab beneath */
};

static row_mask slab_holding(row_mask row) {
    return (row_mask){row.chunk_x, row.y, (int16_t)(row.z & ~CHUNK_MASK), 0};
}

static row_mask slab_beside(row_mask place, int side) {
    return row_mask_moved(place, CELL(SIDES[side].x, 0, SIDES[side].z * CHUNK_SIDE));
}

static slab slab_of_row(row_mask row) {
    slab bits = {0};
    bits.rows[row.z & CHUNK_MASK] = row.bits;
    return bits;
}

/* The union of its rows. */
static uint32_t slab_columns(const slab *bits) {
    uint32_t any = 0;
    for (int z = 0; z < CHUNK_SIDE; z++)
        any |= bits->rows[z];
    return any;
}

/* For a slab that is not empty. */
static region slab_region(const slab *bits, row_mask place) {
    int first = 0, last = CHUNK_MASK;
    while (bits->rows[first] == 0)
        first++;
    while (bits->rows[last] == 0)
        last--;
    place.bits = slab_columns(bits);
    region box = row_mask_region(place);
    box.min.z += first;
    box.max.z += last;
    return box;
}

/* The places of a slab that are in `bits`, or beside one that is. */
static slab slab_dilated(const slab *bits) {
    uint32_t padded[CHUNK_SIDE + 2] = {0};
    memcpy(padded + 1, bits->rows, sizeof bits->rows);
    slab near;
    for (int z = 0; z < CHUNK_SIDE; z++)
        near.rows[z] =
            padded[z] | padded[z + 2] | padded[z + 1] | padded[z + 1] << 1 | padded[z + 1] >> 1;
    return near;
}

/* Liquids are left out. */
static slab solid_in(const islet_world *world, row_mask place) {
    const chunk *part = world_chunk(world, row_mask_chunk(place));
    slab solid;
    if (part->cells)
        memcpy(solid.rows, part->cells->solid[place.y & CHUNK_MASK], sizeof solid.rows);
    else
        memset(solid.rows, part->fill == AIR ? 0 : 0xff, sizeof solid.rows);
    for (int z = 0; world->palette.has_liquid && z < CHUNK_SIDE; z++)
        solid.rows[z] ^= liquid_row(world, row_mask_moved(place, CELL(0, 0, z)));
    return solid;
}

/* A set's rows in one slab; NULL if it has none in that chunk. */
static uint32_t *rows_in(voxel_set *set, row_mask place) {
    voxel_set_chunk *part = voxel_set_chunk_of(set, place);
    return part ? part->rows[place.y & CHUNK_MASK] : NULL;
}

static bool add_slab(voxel_set *set, row_mask place, const slab *restrict bits) {
    assert(place.bits == 0);
    if (!rows_in(set, place) && !voxel_set_add(set, place))
        return false;
    uint32_t *rows = rows_in(set, place);
    for (int z = 0; z < CHUNK_SIDE; z++)
        rows[z] |= bits->rows[z];
    return true;
}

static slab take_slab(voxel_set *set, row_mask place) {
    uint32_t *rows = rows_in(set, place);
    slab taken = {0};
    if (rows) {
        memcpy(taken.rows, rows, sizeof taken.rows);
        memset(rows, 0, sizeof taken.rows);
    }
    return taken;
}

/* ---- Waking ---- */

static bool is_loose(const islet_world *world, cell at) {
    return world->palette.flags[world_get(world, at)] & VOXEL_LOOSE;
}

/* Firm voxels may be woken too: that is cheaper than telling them apart. */
static bool wake(sand *self, row_mask place, const slab *bits) {
    slab waking = solid_in(self->world, place);
    for (int z = 0; z < CHUNK_SIDE; z++)
        waking.rows[z] &= bits->rows[z];
    if (slab_columns(&waking) == 0)
        return true;
    sand_turn *next = &self->next_turn;
    const slab *awake = (const slab *)rows_in(&next->awake, place);
    bool is_queued = awake && slab_columns(awake) != 0;
    if (!is_queued && !min_heap_push(&next->slabs, &self->world->engine->memory, row_key(place)))
        return false;
    return add_slab(&next->awake, place, &waking);
}

bool sand_wake(sand *self, row_mask row) {
    FOR_EACH_BIT (bit, row.bits)
        if (!is_loose(self->world, row_mask_cell(row, bit)))
            row.bits &= ~(1u << bit);
    if (row.bits == 0)
        return true;
    slab bits = slab_of_row(row);
    return wake(self, slab_holding(row), &bits);
}

static bool wake_two_layers(sand *self, row_mask place, const slab *bits) {
    return slab_columns(bits) == 0 ||
           (wake(self, place, bits) && wake(self, row_mask_moved(place, UP), bits));
}

/* Those that could now move into or through the places that have emptied. */
static bool wake_neighbours(sand *self, row_mask place, const slab *holes) {
    slab near = slab_dilated(holes), beside[WAY_COUNT];
    beside[1] = (slab){.rows[0] = holes->rows[CHUNK_MASK]};
    beside[3] = (slab){.rows[CHUNK_MASK] = holes->rows[0]};
    for (int z = 0; z < CHUNK_SIDE; z++) {
        beside[0].rows[z] = holes->rows[z] >> CHUNK_MASK;
        beside[2].rows[z] = holes->rows[z] << CHUNK_MASK;
    }
    for (int side = 0; side < WAY_COUNT; side++)
        if (!wake_two_layers(self, slab_beside(place, side), &beside[side]))
            return false;
    return wake_two_layers(self, place, &near);
}

static bool arrive(sand *self, row_mask place, const slab *grains) {
    return wake(self, place, grains) && add_slab(&self->in_flight, place, grains) &&
           add_slab(&self->landed, place, grains);
}

/* ---- One grain ---- */

/* Which side it tries first belongs to the place, so that heaps come out round. False if other
 * grains have filled its gaps. */
static bool find_way(const islet_world *world, const sand_slab *own, cell at, cell *to) {
    int x = at.x & CHUNK_MASK, z = at.z & CHUNK_MASK;
    *to = cell_beneath(at);
    if (!(own->beneath.rows[z] >> x & 1))
        return true;
    uint32_t open = 0;
    for (int side = 0; side < WAY_COUNT; side++)
        open |= (own->ways[side].rows[z] >> x & 1) << side;
    uint64_t hash = hash_mix((uint64_t)at.y << 48 | (uint64_t)at.z << 32 | (uint64_t)at.x << 16);
    int first = (int)(hash % WAY_COUNT);
    FOR_EACH_BIT (side, (open | open << WAY_COUNT) & bit_run(first, WAY_COUNT)) {
        *to = cell_add(cell_beneath(at), SIDES[side % WAY_COUNT]);
        row_mask gap = row_mask_of_cell(*to);
        if (!(ground_row(world, gap) & gap.bits))
            return true;
    }
    return false;
}

/* Asks whether the firm voxels round a hole are still held. A grain that had only landed there
 * spares what it lay on, which may be something that was built floating. */
static bool shake_neighbours(const sand *self, cell hole, row_mask_list *shaken) {
    islet_world *world = self->world;
    int spared = voxel_set_among(&self->landed, row_mask_of_cell(hole)) ? FACE_DOWN : -1;
    for (int face = 0; face < FACE_COUNT; face++) {
        cell at = cell_add(hole, face_normal(face));
        if (face != spared && is_ground_at(world, at) && !is_loose(world, at) &&
            !APPEND(&world->engine->memory, *shaken, row_mask_of_cell(at)))
            return false;
    }
    return true;
}

static bool note_arrival(sand *self, sand_slab *own, row_mask grain) {
    row_mask place = slab_holding(grain);
    if (place.chunk_x == own->place.chunk_x && place.z == own->place.z) {
        own->arrivals.rows[grain.z & CHUNK_MASK] |= grain.bits;
        return true;
    }
    slab bits = slab_of_row(grain);
    return arrive(self, place, &bits);
}

/* When out of memory it is false, and the grain stays. */
ALWAYS_INLINE bool carry(islet_world *world, cell from, cell to, voxel grain) {
    allocator *memory = &world->engine->memory;
    chunk *source = world_chunk_for_writing(world, chunk_holding(from));
    chunk *target = world_chunk_for_writing(world, chunk_holding(to));
    int x = from.x & CHUNK_MASK, y = from.y & CHUNK_MASK, z = from.z & CHUNK_MASK;
    voxel left = world->palette.has_liquid ? flow_displaced(world, to) : AIR;
    if (!source || !target || !chunk_set(source, memory, x, y, z, left))
        return false;
    if (chunk_set(target, memory, to.x & CHUNK_MASK, to.y & CHUNK_MASK, to.z & CHUNK_MASK, grain))
        return true;
    chunk_set(source, memory, x, y, z, grain); /* cannot fail: it was there */
    return false;
}

/* A grain in flight holds nothing up, so only its first move shakes its neighbours. */
static bool move_grain(sand *self, sand_slab *own, int x, int z, row_mask_list *shaken) {
    islet_world *world = self->world;
    cell from = cell_add(row_mask_cell(own->place, x), CELL(0, 0, z)), to;
    voxel grain = world_get(world, from);
    if (!(world->palette.flags[grain] & VOXEL_LOOSE) || !find_way(world, own, from, &to))
        return true;
    if (!carry(world, from, to, grain))
        return false;
    own->holes.rows[z] |= 1u << x;
    return note_arrival(self, own, row_mask_of_cell(to)) &&
           (own->in_flight.rows[z] >> x & 1 || shake_neighbours(self, from, shaken));
}

/* ---- Turns ---- */

/* The places that are air, with air beneath. The world's sides are walls, so no grain is lost. */
static slab gaps_in(const islet_world *world, row_mask place) {
    slab gaps = {0};
    if (!region_holds(world_region(world), row_mask_cell(place, 0)))
        return gaps;
    slab solid = solid_in(world, place), beneath = solid_in(world, row_mask_moved(place, DOWN));
    uint32_t inside = bit_run(0, min_int(world->size.x - place.chunk_x * CHUNK_SIDE, CHUNK_SIDE));
    int depth = world->size.z - place.z;
    for (int z = 0; z < CHUNK_SIDE; z++)
        gaps.rows[z] = (z < depth ? inside : 0) & ~(solid.rows[z] | beneath.rows[z]);
    return gaps;
}

/* Neighbouring slabs are read only where a mover touches them. */
static void find_ways(const islet_world *world, sand_slab *own) {
    const uint32_t *movers = own->movers.rows, columns = slab_columns(&own->movers);
    bool touches[WAY_COUNT] = {columns >> CHUNK_MASK, movers[CHUNK_MASK], columns & 1, movers[0]};
    slab gaps = gaps_in(world, own->place), beside[WAY_COUNT];
    for (int side = 0; side < WAY_COUNT; side++)
        beside[side] = touches[side] ? gaps_in(world, slab_beside(own->place, side)) : (slab){0};
    for (int z = 0; z < CHUNK_SIDE; z++) {
        own->ways[0].rows[z] = gaps.rows[z] >> 1 | beside[0].rows[z] << CHUNK_MASK;
        own->ways[2].rows[z] = gaps.rows[z] << 1 | beside[2].rows[z] >> CHUNK_MASK;
    }
    for (int z = 0; z < CHUNK_MASK; z++) {
        own->ways[1].rows[z] = gaps.rows[z + 1];
        own->ways[3].rows[z + 1] = gaps.rows[z];
    }
    own->ways[1].rows[CHUNK_MASK] = beside[1].rows[0];
    own->ways[3].rows[0] = beside[3].rows[CHUNK_MASK];
}

/* A grain leaves a hole with something beneath, which opens no way for another of its layer. So
 * those that have no way down now can be left out. */
static void start_slab(sand *self, sand_slab *own, row_mask place) {
    own->place = place;
    own->movers = take_slab(&self->turn.awake, place);
    own->in_flight = take_slab(&self->in_flight, place);
    own->holes = own->arrivals = (slab){0};
    if (place.y == 0) {
        own->movers = (slab){0};
        return;
    }
    for (int z = 0; self->world->palette.has_liquid && z < CHUNK_SIDE; z++) /* some may be loose */
        own->movers.rows[z] &= ~liquid_row(self->world, row_mask_moved(place, CELL(0, 0, z)));
    own->beneath = solid_in(self->world, row_mask_moved(place, DOWN));
    find_ways(self->world, own);
    for (int z = 0; z < CHUNK_SIDE; z++)
        own->movers.rows[z] &= ~own->beneath.rows[z] | own->ways[0].rows[z] | own->ways[1].rows[z] |
                               own->ways[2].rows[z] | own->ways[3].rows[z];
}

static bool finish_slab(sand *self, const sand_slab *own) {
    if (slab_columns(&own->holes) == 0)
        return true;
    world_mark_dirty(self->world, region_grow(slab_region(&own->holes, own->place), 1));
    for (int z = 0; self->world->palette.has_liquid && z < CHUNK_SIDE; z++) {
        row_mask holes = row_mask_moved(own->place, CELL(0, 0, z));
        holes.bits = own->holes.rows[z];
        if (holes.bits != 0 && !flow_stir(self->liquids, holes))
            return false;
    }
    return wake_neighbours(self, own->place, &own->holes) &&
           arrive(self, row_mask_moved(own->place, DOWN), &own->arrivals);
}

/* Starts the next waking slabs that lie in one line along X, and returns how many. */
static int start_strip(sand *self) {
    min_heap *slabs = &self->turn.slabs;
    uint64_t line = slabs->items[0] >> KEY_Z_SHIFT;
    int count = 0;
    while (slabs->count > 0 && slabs->items[0] >> KEY_Z_SHIFT == line) {
        assert(count < self->world->grid.x);
        start_slab(self, &self->strip[count++], row_with_key((uint32_t)min_heap_pop(slabs)));
    }
    return count;
}

static bool move_strip(sand *self, int count, int *budget, row_mask_list *shaken) {
    for (int z = 0; z < CHUNK_SIDE; z++)
        for (sand_slab *own = self->strip; own < self->strip + count; own++)
            FOR_EACH_BIT (x, own->movers.rows[z]) {
                --*budget;
                if (!move_grain(self, own, x, z, shaken))
                    return false;
            }
    return true;
}

bool sand_step(sand *self, int *budget, row_mask_list *shaken) {
    if (self->turn.slabs.count == 0) {
        sand_turn emptied = self->turn;
        self->turn = self->next_turn;
        self->next_turn = emptied;
    }
    bool fine = true;
    while (fine && *budget > 0 && self->turn.slabs.count > 0) {
        int count = start_strip(self);
        *budget -= count * SLAB_COST;
        fine = move_strip(self, count, budget, shaken);
        for (int i = 0; i < count; i++) /* even on failure, to mark what has moved */
            fine &= finish_slab(self, &self->strip[i]);
    }
    return fine;
}

bool sand_init(sand *self, islet_world *world, flow *liquids) {
    *self = (sand){.world = world, .liquids = liquids};
    self->strip = memory_alloc(&world->engine->memory, (size_t)world->grid.x, sizeof(sand_slab));
    return self->strip && voxel_set_init(&self->turn.awake, world) &&
           voxel_set_init(&self->next_turn.awake, world) &&
           voxel_set_init(&self->in_flight, world) && voxel_set_init(&self->landed, world);
}

void sand_reset(sand *self) {
    self->turn.slabs.count = self->next_turn.slabs.count = 0;
    voxel_set_clear(&self->turn.awake);
    voxel_set_clear(&self->next_turn.awake);
    voxel_set_clear(&self->in_flight);
    voxel_set_clear(&self->landed);
}

void sand_free(sand *self) {
    memory_free(self->strip);
    memory_free(self->turn.slabs.items);
    memory_free(self->next_turn.slabs.items);
    voxel_set_free(&self->turn.awake);
    voxel_set_free(&self->next_turn.awake);
    voxel_set_free(&self->in_flight);
    voxel_set_free(&self->landed);
}
