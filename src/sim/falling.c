/* Dropping pieces straight down, a row of voxels at a time, until none can move. */
#include "sim/falling.h"

#include <stdlib.h>

enum { PARTS_OF_A_VOXEL = 60, FIRST_SPEED = 6, MOST_IN_RUBBLE = 12 };

static int compare_rows(const void *first, const void *second) {
    const row_mask *a = first, *b = second;
    return a->y != b->y ? a->y - b->y : a->z != b->z ? a->z - b->z : a->chunk_x - b->chunk_x;
}

bool falling_add(falling *self, row_mask_list *rows) {
    allocator *memory = &self->world->engine->memory;
    if (!LIST_RESERVE(memory, self->rows, rows->count))
        return false;
    qsort(rows->items, rows->count, sizeof(row_mask), compare_rows);
    size_t first = self->rows.count, voxels = 0;
    for (const row_mask *row = rows->items; row < rows->items + rows->count; row++) {
        uint32_t beneath = world_row(self->world, row_mask_moved(*row, CELL(0, -1, 0)));
        self->rows.items[self->rows.count++] = (falling_row){*row, row->bits & ~beneath};
        voxels += (size_t)count_bits(row->bits);
    }
    return APPEND(memory, self->pieces, (piece){first, self->rows.count, voxels <= MOST_IN_RUBBLE});
}

/* ---- One row ---- */

static int room_beneath(const islet_world *world, const falling_row *part, int most) {
    most = min_int(most, part->row.y);
    for (int room = 0; part->underside && room < most; room++)
        if (world_row(world, row_mask_moved(part->row, CELL(0, -room - 1, 0))) & part->underside)
            return room;
    return most;
}

static bool drop_row(islet_world *world, row_mask *row, int distance) {
    assert(distance > 0 && distance <= row->y);
    row_mask lower = row_mask_moved(*row, CELL(0, -distance, 0));
    world_mark_dirty(world, region_union(row_mask_region(*row), row_mask_region(lower)));
    FOR_EACH_BIT (bit, row->bits)
        if (!world_move(world, row_mask_cell(*row, bit), row_mask_cell(lower, bit)))
            return false;
    *row = lower;
    return true;
}

/* Where the palette has no room for its loose twin, a voxel stays firm. */
static bool crumble(islet_world *world, row_mask row) {
    palette *colours = &world->palette;
    world_mark_dirty(world, row_mask_region(row));
    FOR_EACH_BIT (bit, row.bits) {
        voxel firm = world_get(world, row_mask_cell(row, bit)), loose;
        if (palette_variant(colours, &world->engine->memory, colours->colours[firm],
                            colours->flags[firm] | VOXEL_LOOSE, &loose, NULL) &&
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

static bool work_on_row(falling *self, sand *grains) {
    falling_row *part = &self->rows.items[self->row_at++];
    if (self->phase == FALL_DROP)
        return drop_row(self->world, &part->row, self->piece_drop);
    if (self->phase == FALL_LAND)
        return land_row(part, self->pieces.items[self->piece_at].is_small, grains);
    self->piece_drop = room_beneath(self->world, part, self->piece_drop);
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
static void next_phase(falling *self) {
    if (self->phase == FALL_MEASURE && self->piece_drop > 0)
        start_phase(self, FALL_DROP, self->piece_at);
    else if (self->piece_at + 1 < self->pieces.count)
        start_phase(self, self->phase == FALL_LAND ? FALL_LAND : FALL_MEASURE, self->piece_at + 1);
    else if (self->phase == FALL_LAND)
        falling_reset(self);
    else if (self->any_moved)
        self->phase = FALL_WAIT;
    else
        start_phase(self, FALL_LAND, 0);
}

static void start_round(falling *self) {
    self->round_drop = self->accumulator / PARTS_OF_A_VOXEL;
    self->accumulator %= PARTS_OF_A_VOXEL;
    self->any_moved = false;
    start_phase(self, FALL_MEASURE, 0);
}

bool falling_tick(falling *self, int *budget, sand *grains) {
    const int most = ISLET_MAX_HEIGHT * PARTS_OF_A_VOXEL;
    self->speed = clamp_int(self->speed + 1, FIRST_SPEED, most);
    self->accumulator = min_int(self->accumulator + self->speed, most);
    if (self->phase == FALL_WAIT && self->accumulator >= PARTS_OF_A_VOXEL)
        start_round(self);
    for (; self->phase != FALL_WAIT && *budget > 0; --*budget) {
        if (self->row_at == self->pieces.items[self->piece_at].end)
            next_phase(self);
        else if (!work_on_row(self, grains))
            return false;
    }
    return true;
}

void falling_reset(falling *self) {
    self->rows.count = self->pieces.count = 0;
    self->speed = self->accumulator = 0;
    self->phase = FALL_WAIT;
}

void falling_free(falling *self) {
    memory_free(self->rows.items);
    memory_free(self->pieces.items);
}
