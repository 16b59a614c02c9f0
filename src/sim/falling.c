/* Dropping pieces straight down, a row of voxels at a time, until none can move. */
#include "sim/falling.h"

#include "sim/row_key.h"

enum { PARTS_OF_A_VOXEL = 60, FIRST_SPEED = 6 };

enum { LOOKS_PER_COST = 8 }; /* measuring this many rows of air takes one of the budget */

/* A heap's item: the index of something, which takes its turn by the place of a row. */
static uint64_t in_order_of(row_mask row, size_t index) {
    assert(index <= UINT32_MAX);
    return (uint64_t)row_key(row) << 32 | index;
}

static size_t pop_index(min_heap *heap) {
    return (uint32_t)min_heap_pop(heap);
}

static bool queue_for_next_round(falling *self, size_t number) {
    row_mask lowest = self->rows.items[self->pieces.items[number].first].row;
    return min_heap_push(&self->next_round, &self->world->engine->memory,
                         in_order_of(lowest, number));
}

/* A heapsort, which can stop after any row. */
bool falling_add(falling *self, row_mask_list *rows, int *budget) {
    allocator *memory = &self->world->engine->memory;
    for (; *budget > 0 && self->rows_queued < rows->count; --*budget) {
        row_mask row = rows->items[self->rows_queued];
        if (!min_heap_push(&self->sorting, memory, in_order_of(row, self->rows_queued++)))
            return false;
        self->voxels_queued += (size_t)count_bits(row.bits);
    }
    if (!LIST_RESERVE(memory, self->rows, self->sorting.count))
        return false;
    for (; *budget > 0 && self->sorting.count > 0; --*budget) {
        row_mask row = rows->items[pop_index(&self->sorting)];
        uint32_t beneath = ground_row(self->world, row_mask_moved(row, CELL(0, -1, 0)));
        self->rows.items[self->rows.count++] = (falling_row){row, row.bits & ~beneath};
    }
    if (self->rows_queued < rows->count || self->sorting.count > 0)
        return true;
    piece whole = {self->rows.count - rows->count, self->rows.count,
                   self->voxels_queued <= MAX_IN_RUBBLE};
    rows->count = self->rows_queued = self->voxels_queued = 0;
    return APPEND(memory, self->pieces, whole) &&
           queue_for_next_round(self, self->pieces.count - 1);
}

/* ---- One row ---- */

static int room_beneath(const islet_world *world, const falling_row *part, int most) {
    most = min_int(most, part->row.y);
    for (int room = 0; part->underside && room < most; room++)
        if (ground_row(world, row_mask_moved(part->row, CELL(0, -room - 1, 0))) & part->underside)
            return room;
    return most;
}

/* Moves all the voxels of one palette entry at a time. Out of memory, none is lost. */
static bool move_row_down(islet_world *world, row_mask row, int distance) {
    assert(distance > 0 && distance <= row.y);
    row_mask lower = row_mask_moved(row, CELL(0, -distance, 0));
    assert((ground_row(world, lower) & row.bits) == 0);
    chunk *from = world_chunk_for_writing(world, row_mask_chunk(row));
    chunk *to = world_chunk_for_writing(world, row_mask_chunk(lower));
    if (!from || !to)
        return false;
    allocator *memory = &world->engine->memory;
    int y = row.y & CHUNK_MASK, lower_y = lower.y & CHUNK_MASK, z = row.z & CHUNK_MASK;
    while (row.bits != 0) {
        voxel value = chunk_get(from, lowest_bit(row.bits), y, z);
        uint32_t alike = row.bits & chunk_row_of(from, y, z, value);
        if (!chunk_set_row(from, memory, y, z, alike, AIR))
            return false;
        if (!chunk_set_row(to, memory, lower_y, z, alike, value)) {
            chunk_set_row(from, memory, y, z, alike, value); /* cannot fail: they were there */
            return false;
        }
        row.bits &= ~alike;
    }
    return true;
}

/* The same, into a place that has liquid. */
static bool sink_row(flow *liquids, row_mask row, int distance) {
    islet_world *world = liquids->world;
    row_mask wet = row_mask_moved(row, CELL(0, -distance, 0));
    wet.bits &= world_row(world, wet);
    voxel left[CHUNK_SIDE] = {0};
    FOR_EACH_BIT (bit, wet.bits)
        left[bit] = flow_displaced(world, row_mask_cell(wet, bit));
    if (!flow_stir(liquids, wet) || !flow_stir(liquids, row) ||
        !move_row_down(world, row, distance))
        return false;
    FOR_EACH_BIT (bit, wet.bits)
        if (!world_set(world, row_mask_cell(row, bit), left[bit]))
            return false;
    return true;
}

static void mark_moved(falling *self) {
    if (!region_is_empty(self->moved))
        world_mark_dirty(self->world, self->moved);
    self->moved = (region){0};
}

/* Marking costs as much as moving, so rows that lie together in a layer are marked together. */
static bool drop_row(falling *self, row_mask *row, int distance, flow *liquids) {
    row_mask upper = *row;
    *row = row_mask_moved(upper, CELL(0, -distance, 0));
    region swept = row_mask_region(upper);
    swept.min.y -= distance;
    bool is_beside = swept.max.y == self->moved.max.y &&
                     swept.min.z >> CHUNK_SHIFT == self->moved.min.z >> CHUNK_SHIFT &&
                     swept.min.x < self->moved.max.x + CHUNK_SIDE &&
                     swept.max.x > self->moved.min.x - CHUNK_SIDE;
    if (!is_beside)
        mark_moved(self);
    self->moved = region_union(self->moved, swept);
    bool sinks = self->world->palette.has_liquid && world_row(self->world, *row) & row->bits;
    return sinks ? sink_row(liquids, upper, distance) : move_row_down(self->world, upper, distance);
}

/* Where the palette has no room for its loose twin, a voxel stays firm. */
static bool crumble(islet_world *world, row_mask row) {
    palette *colours = &world->palette;
    world_mark_dirty(world, row_mask_region(row));
    FOR_EACH_BIT (bit, row.bits) {
        substance rubble = palette_substance(colours, world_get(world, row_mask_cell(row, bit)));
        rubble.flags |= VOXEL_LOOSE;
        voxel loose;
        if (palette_find(colours, &world->engine->memory, rubble, &loose, NULL) &&
            !world_set(world, row_mask_cell(row, bit), loose))
            return false;
    }
    return true;
}

static bool land_row(const falling_row *part, bool crumbles, sand *grains) {
    row_mask underside = part->row;
    underside.bits = part->underside;
    return (!crumbles || crumble(grains->world, part->row)) && sand_wake(grains, part->row) &&
           (!underside.bits || voxel_set_add(&grains->landed, underside));
}

static bool work_on_row(falling *self, int *budget, sand *grains) {
    falling_row *part = &self->rows.items[self->row_at++];
    if (self->phase == FALL_DROP)
        return drop_row(self, &part->row, self->piece_drop, grains->liquids);
    if (self->phase == FALL_LAND) {
        self->landed = region_union(self->landed, row_mask_region(part->row));
        return land_row(part, self->pieces.items[self->piece_at].is_small, grains);
    }
    self->piece_drop = room_beneath(self->world, part, self->piece_drop);
    if (part->underside)
        *budget -= self->piece_drop / LOOKS_PER_COST;
    if (self->piece_drop == 0)
        self->row_at = self->pieces.items[self->piece_at].end;
    return true;
}

/* ---- Rounds ---- */

static void start_phase(falling *self, falling_phase phase, size_t number) {
    assert(number < self->pieces.count);
    self->phase = phase;
    self->piece_at = number;
    self->row_at = self->pieces.items[number].first;
    if (phase == FALL_MEASURE)
        self->piece_drop = self->round_drop;
    self->any_moved |= phase == FALL_DROP;
}

/* A piece may be resting on one that still falls, so none lands until none can move. */
static void next_piece(falling *self) {
    if (self->round.count > 0)
        start_phase(self, FALL_MEASURE, pop_index(&self->round));
    else if (self->any_moved)
        self->phase = FALL_WAIT;
    else
        start_phase(self, FALL_LAND, 0);
}

static bool next_phase(falling *self) {
    if (self->phase == FALL_MEASURE && self->piece_drop > 0) {
        start_phase(self, FALL_DROP, self->piece_at);
    } else if (self->phase != FALL_LAND) {
        if (!queue_for_next_round(self, self->piece_at))
            return false;
        next_piece(self);
    } else if (self->piece_at + 1 < self->pieces.count) {
        start_phase(self, FALL_LAND, self->piece_at + 1);
    } else {
        falling_reset(self);
    }
    return true;
}

static void start_round(falling *self) {
    self->round_drop = self->accumulator / PARTS_OF_A_VOXEL;
    self->accumulator %= PARTS_OF_A_VOXEL;
    self->any_moved = false;
    min_heap emptied = self->round;
    self->round = self->next_round;
    self->next_round = emptied;
    next_piece(self);
}

bool falling_tick(falling *self, int *budget, sand *grains) {
    const int most = ISLET_MAX_HEIGHT * PARTS_OF_A_VOXEL;
    self->speed = clamp_int(self->speed + 1, FIRST_SPEED, most);
    self->accumulator = min_int(self->accumulator + self->speed, most);
    if (self->phase == FALL_WAIT && self->accumulator >= PARTS_OF_A_VOXEL)
        start_round(self);
    bool fine = true;
    for (; fine && self->phase != FALL_WAIT && *budget > 0; --*budget) {
        bool phase_is_over = self->row_at == self->pieces.items[self->piece_at].end;
        fine = phase_is_over ? next_phase(self) : work_on_row(self, budget, grains);
    }
    mark_moved(self);
    return fine;
}

bool falling_is_intact(const falling *self) {
    for (const falling_row *part = self->rows.items; part < self->rows.items + self->rows.count;
         part++)
        if (part->row.bits & ~ground_row(self->world, part->row))
            return false;
    return self->phase == FALL_WAIT;
}

void falling_reset(falling *self) {
    self->rows.count = self->pieces.count = 0;
    self->sorting.count = self->rows_queued = self->voxels_queued = 0;
    self->round.count = self->next_round.count = 0;
    self->speed = self->accumulator = 0;
    self->phase = FALL_WAIT;
}

void falling_free(falling *self) {
    memory_free(self->rows.items);
    memory_free(self->pieces.items);
    memory_free(self->sorting.items);
    memory_free(self->round.items);
    memory_free(self->next_round.items);
}
