#include "mesh/cuts.h"

static void add_cuts(cuts *self, cell first, int axis, uint64_t changes) {
    uint64_t solid = patch_row(&self->near, first);
    for (; changes; changes &= changes - 1) {
        int nth = lowest_bit(changes);
        cell at = cell_add(first, CELL(nth, 0, 0));
        *cuts_number(self, at, axis) = (uint32_t)self->list.count;
        self->list.items[self->list.count++] =
            (cut){.crossing.way = (uint8_t)(2 * axis + (int)(solid >> nth & 1)),
                  .at = {(int8_t)at.x, (int8_t)at.y, (int8_t)at.z}};
    }
}

static bool list_row(cuts *self, cell first) {
    uint64_t row = patch_row(&self->near, first), within = (2ull << (CHUNK_SIDE - first.x)) - 1;
    uint64_t changes[3] = {(row ^ row >> 1) & within >> 1};
    for (int axis = 1; axis < 3; axis++)
        if (first.axis[axis] < CHUNK_SIDE)
            changes[axis] =
                (row ^ patch_row(&self->near, cell_add(first, face_normal(2 * axis + 1)))) & within;
    if (!(changes[0] | changes[1] | changes[2]))
        return true;
    if (!LIST_RESERVE(&self->world->engine->memory, self->list, 3 * CUTS_SIDE))
        return false;
    for (int axis = 0; axis < 3; axis++)
        add_cuts(self, first, axis, changes[axis]);
    return true;
}

/* The first of a list's crossings in layer `y` or above. */
static const crossing *from_layer(const crossing_list *stored, int y) {
    uint32_t low = 0, high = stored->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (crossing_cell(stored->items[middle]).y < y)
            low = middle + 1;
        else
            high = middle;
    }
    return stored->items + low;
}

/* `step` leads from this chunk to the one that stores them, of which only a side may be in reach.
 * A number left from another chunk is told by the cut that it leads to. */
static void adopt(cuts *self, const crossing_list *stored, cell step) {
    cell shift = chunk_region(step).min;
    uint16_t fixed = crossing_place(CELL(-!!step.x, 0, -!!step.z));
    uint16_t side = crossing_place(CELL(min_int(step.x, 0), 0, min_int(step.z, 0)));
    const crossing *end = from_layer(stored, CHUNK_SIDE + 1 - shift.y);
    for (const crossing *each = from_layer(stored, -1 - shift.y); each < end; each++) {
        if ((each->place & fixed) != side)
            continue;
        cell at = cell_add(shift, crossing_cell(*each));
        uint32_t number = *cuts_number(self, at, crossing_axis(*each));
        if (number >= self->list.count)
            continue;
        cut *one = &self->list.items[number];
        if (one->crossing.way == each->way && one->at[0] == at.x && one->at[1] == at.y &&
            one->at[2] == at.z) {
            one->crossing = *each;
            one->is_stored = true;
        }
    }
}

/* An edge's solid voxel, or the air at its other end. */
ALWAYS_INLINE cell end_of(const cut *one, bool solid) {
    return cell_step(cut_cell(one), crossing_axis(one->crossing),
                     solid != crossing_starts_solid(one->crossing));
}

/* The world's sides and floor are flat walls. */
static void complete_crossings(cuts *self) {
    region inside = {cell_scaled(self->origin, -1),
                     cell_add(self->world->size, cell_scaled(self->origin, -1))};
    bool at_side = !region_holds(inside, CELL(-1, -1, -1)) ||
                   !region_holds(inside, CELL(CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE));
    for (cut *one = self->list.items; one < self->list.items + self->list.count; one++)
        if (at_side && !region_holds(inside, end_of(one, false)))
            one->crossing = crossing_at_face(one->crossing.way);
        else if (!one->is_stored)
            one->crossing = patch_guess(&self->near, cut_cell(one), one->crossing.way);
}

/* A slope's steps lay bare the soil under the turf, which a smooth slope should not show. */
static voxel turf_over(const patch *near, cell soil) {
    voxel above = patch_voxel(near, cell_step(soil, 1, 1));
    if (above == MATERIAL_SOIL)
        above = patch_voxel(near, cell_step(soil, 1, 2));
    return above == AIR ? MATERIAL_SOIL : above;
}

/* Colours have a loop to themselves, so that their misses of the cache overlap. */
static void shade_cuts(cuts *self) {
    cut *end = self->list.items + self->list.count;
    for (cut *one = self->list.items; one < end; one++)
        one->entry = patch_voxel(&self->near, end_of(one, true));
    for (cut *one = self->list.items; one < end; one++) {
        if (one->entry == MATERIAL_SOIL && one->crossing.normal[1] > NORMAL_UNIT / 4)
            one->entry = turf_over(&self->near, end_of(one, true));
        one->openness =
            patch_openness(&self->near, &self->horizons, end_of(one, false), one->crossing.normal);
    }
}

bool KERNEL(cuts_gather)(cuts *self, cell position, bool with_rim) {
    self->origin = chunk_region(position).min;
    self->own_low = CELL(-!position.x, -!position.y, -!position.z);
    self->low = with_rim ? CELL(-1, -1, -1) : self->own_low;
    self->list.count = 0;
    patch_gather(&self->near, self->world, position);
    for (int y = self->low.y; y <= CHUNK_SIDE; y++)
        for (int z = self->low.z; z <= CHUNK_SIDE; z++)
            if (!list_row(self, CELL(self->low.x, y, z)))
                return false;
    FOR_EACH_CELL (step, ((region){self->low, CELL(2, 2, 2)})) {
        const crossing_list *stored = world_chunk(self->world, cell_add(position, step))->surface;
        if (stored)
            adopt(self, stored, step);
    }
    if (self->list.count == 0)
        return true;
    complete_crossings(self);
    shade_cuts(self);
    return true;
}
