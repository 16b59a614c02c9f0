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

/* `shift` is from this chunk's origin to that of the chunk which stores them. */
static void adopt(cuts *self, const crossing_list *stored, cell shift) {
    region listed = {self->low, CELL(CHUNK_SIDE + 1, CHUNK_SIDE + 1, CHUNK_SIDE + 1)};
    const crossing *end = from_layer(stored, listed.max.y - shift.y);
    for (const crossing *each = from_layer(stored, listed.min.y - shift.y); each < end; each++) {
        cell at = cell_add(shift, crossing_cell(*each));
        int axis = crossing_axis(*each);
        cell next = cell_step(at, axis, 1);
        if (!region_holds(listed, at) || !region_holds(listed, next))
            continue;
        bool first = patch_row(&self->near, at) & 1;
        bool second = patch_row(&self->near, next) & 1;
        if (first == second || first != crossing_starts_solid(*each))
            continue;
        cut *one = &self->list.items[*cuts_number(self, at, axis)];
        one->crossing = *each;
        one->is_stored = true;
    }
}

/* A slope's steps lay bare the soil under the turf, which a smooth slope should not show. */
static voxel colour_at(const islet_world *world, cell solid, const int8_t normal[3]) {
    voxel entry = world_get(world, solid);
    for (int up = 1; entry == MATERIAL_SOIL && up <= 2 && normal[1] > NORMAL_UNIT / 4; up++) {
        voxel above = world_get(world, cell_step(solid, 1, up));
        if (above != MATERIAL_SOIL)
            return above == AIR ? entry : above;
    }
    return entry;
}

/* The world's sides and floor are flat walls. */
static void finish_cut(cuts *self, cut *one) {
    int way = one->crossing.way;
    cell solid = cell_step(cut_cell(one), way / 2, 1 - way % 2);
    cell air = cell_step(cut_cell(one), way / 2, way % 2);
    if (!region_holds(world_region(self->world), cell_add(self->origin, air)))
        one->crossing = crossing_at_face(way);
    else if (!one->is_stored)
        one->crossing = patch_guess(&self->near, cut_cell(one), way);
    one->entry = colour_at(self->world, cell_add(self->origin, solid), one->crossing.normal);
    one->openness = patch_openness(&self->near, &self->horizons, air, one->crossing.normal);
}

bool cuts_gather(cuts *self, cell position, bool with_rim) {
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
            adopt(self, stored, chunk_region(step).min);
    }
    for (size_t i = 0; i < self->list.count; i++)
        finish_cut(self, &self->list.items[i]);
    return true;
}
