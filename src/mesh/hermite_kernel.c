/* Gathers a chunk's Hermite data. Comparing rows of occupancy bits finds the edges that change
 * from solid to air. Each then takes the crossing that the world stores for it, or else an
 * estimate from the voxels round it, and last a colour and an ambient occlusion. */
#include "mesh/hermite.h"

static void add_edges(hermite_data *self, cell first, int axis, uint64_t changes) {
    uint64_t solid = padded_row(&self->near, first);
    for (; changes; changes &= changes - 1) {
        int nth = lowest_bit(changes);
        cell at = cell_add(first, CELL(nth, 0, 0));
        *hermite_number(self, at, axis) = (uint32_t)self->list.count;
        self->list.items[self->list.count++] =
            (hermite_edge){.crossing.way = (uint8_t)(2 * axis + (int)(solid >> nth & 1)),
                           .at = {(int8_t)at.x, (int8_t)at.y, (int8_t)at.z}};
    }
}

static bool list_row(hermite_data *self, cell first) {
    uint64_t row = padded_row(&self->near, first), within = (2ull << (CHUNK_SIDE - first.x)) - 1;
    uint64_t changes[3] = {(row ^ row >> 1) & within >> 1};
    for (int axis = 1; axis < 3; axis++)
        if (first.axis[axis] < CHUNK_SIDE)
            changes[axis] =
                (row ^ padded_row(&self->near, cell_add(first, face_normal(2 * axis + 1)))) &
                within;
    if (!(changes[0] | changes[1] | changes[2]))
        return true;
    if (!LIST_RESERVE(&self->world->engine->memory, self->list, 3 * HERMITE_SIDE))
        return false;
    for (int axis = 0; axis < 3; axis++)
        add_edges(self, first, axis, changes[axis]);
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

/* Gives listed edges the crossings of a chunk that lies `step` away, of which only the nearest
 * layer may be in reach. `numbers` is never cleared, so each one is checked against the edge
 * that it leads to. */
static void adopt_stored_crossings(hermite_data *self, const crossing_list *stored, cell step) {
    cell shift = chunk_region(step).min;
    uint16_t side_mask = crossing_place(CELL(-!!step.x, 0, -!!step.z));
    uint16_t side = crossing_place(CELL(min_int(step.x, 0), 0, min_int(step.z, 0)));
    const crossing *end = from_layer(stored, CHUNK_SIDE + 1 - shift.y);
    for (const crossing *each = from_layer(stored, -1 - shift.y); each < end; each++) {
        if ((each->place & side_mask) != side)
            continue;
        cell at = cell_add(shift, crossing_cell(*each));
        uint32_t number = *hermite_number(self, at, crossing_axis(*each));
        if (number >= self->list.count)
            continue;
        hermite_edge *edge = &self->list.items[number];
        if (edge->crossing.way == each->way && edge->at[0] == at.x && edge->at[1] == at.y &&
            edge->at[2] == at.z) {
            edge->crossing = *each;
            edge->is_stored = true;
        }
    }
}

/* An edge's solid voxel, or the air at its other end. */
ALWAYS_INLINE cell end_of(const hermite_edge *edge, bool solid) {
    return cell_step(hermite_edge_start(edge), crossing_axis(edge->crossing),
                     solid != crossing_starts_solid(edge->crossing));
}

/* The world's sides and floor are flat walls. */
static void complete_crossings(hermite_data *self) {
    region inside = {cell_scaled(self->origin, -1), cell_sub(self->world->size, self->origin)};
    bool at_side = !region_holds(inside, CELL(-1, -1, -1)) ||
                   !region_holds(inside, CELL(CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE));
    for (hermite_edge *edge = self->list.items; edge < self->list.items + self->list.count; edge++)
        if (at_side && !region_holds(inside, end_of(edge, false)))
            edge->crossing = crossing_at_face(edge->crossing.way);
        else if (!edge->is_stored)
            edge->crossing =
                estimate_crossing(&self->near, hermite_edge_start(edge), edge->crossing.way);
}

/* Colours have a loop to themselves, so that their misses of the cache overlap. */
static void shade_edges(hermite_data *self) {
    hermite_edge *end = self->list.items + self->list.count;
    for (hermite_edge *edge = self->list.items; edge < end; edge++)
        edge->entry = padded_voxel(&self->near, end_of(edge, true));
    for (hermite_edge *edge = self->list.items; edge < end; edge++) {
        if (edge->entry == MATERIAL_SOIL && edge->crossing.normal[1] > NORMAL_UNIT / 4)
            edge->entry = turf_over(&self->near, end_of(edge, true));
        edge->openness = estimate_openness(&self->near, &self->hemispheres, end_of(edge, false),
                                           edge->crossing.normal);
    }
}

bool KERNEL(hermite_gather)(hermite_data *self, cell position, bool with_rim) {
    self->origin = chunk_region(position).min;
    self->own_low = CELL(-!position.x, -!position.y, -!position.z);
    self->low = with_rim ? CELL(-1, -1, -1) : self->own_low;
    self->list.count = 0;
    padded_gather(&self->near, self->world, position);
    for (int y = self->low.y; y <= CHUNK_SIDE; y++)
        for (int z = self->low.z; z <= CHUNK_SIDE; z++)
            if (!list_row(self, CELL(self->low.x, y, z)))
                return false;
    FOR_EACH_CELL (step, ((region){self->low, CELL(2, 2, 2)})) {
        const crossing_list *stored = world_chunk(self->world, cell_add(position, step))->surface;
        if (stored)
            adopt_stored_crossings(self, stored, step);
    }
    if (self->list.count == 0)
        return true;
    complete_crossings(self);
    shade_edges(self);
    return true;
}
