#include "edit/surface_csg.h"

#include "base/error.h"

#include <string.h>

struct splicer {
    islet_world *world;
    const field *source;
    bool adding;
    crossing_list *found, *merged; /* in the same block of memory */
};

splicer *splicer_create(islet_world *world, const field *source, bool adding) {
    size_t list_bytes = crossing_list_bytes(MAX_CROSSINGS);
    splicer *self = memory_alloc(&world->engine->memory, 1, sizeof *self + 2 * list_bytes);
    if (self)
        *self = (splicer){world, source, adding, (void *)(self + 1),
                          (void *)((char *)(self + 1) + list_bytes)};
    return self;
}

/* An edge's first voxel, or its second. */
static cell end_of(const signs *sampled, crossing cut, bool second) {
    return cell_step(cell_add(sampled->origin, crossing_cell(cut)), crossing_axis(cut), second);
}

static bool is_inside(const signs *sampled, cell at) {
    cell origin = sampled->origin;
    return region_holds(sampled->box, at) &&
           (sampled->cover == COVERAGE_FULL ||
            sampled->rows[at.y - origin.y][at.z - origin.z] >> (at.x - origin.x) & 1);
}

static crossing turned_inside_out(crossing cut) {
    cut.way ^= 1;
    for (int i = 0; i < 3; i++)
        cut.normal[i] = (int8_t)-cut.normal[i];
    return cut;
}

static void keep(splicer *self, crossing cut) {
    self->merged->items[self->merged->count++] = cut;
}

/* The field's surface cuts this edge. If the world's did too, the one farther from the field's
 * inside wins. With nothing stored, the world's is taken to be half way. */
static void splice_edge(splicer *self, const signs *sampled, crossing cut, const crossing *old) {
    bool outside_is_second = crossing_starts_solid(cut);
    bool inside_was_solid = world_get(self->world, end_of(sampled, cut, !outside_is_second)) != AIR;
    if ((world_get(self->world, end_of(sampled, cut, outside_is_second)) != AIR) == self->adding)
        return;
    if (!self->adding)
        cut = turned_inside_out(cut);
    if (inside_was_solid == self->adding) {
        int outward = outside_is_second ? 1 : -1;
        bool stored = old && old->way == cut.way;
        crossing was = stored ? *old : crossing_at_face(cut.way);
        uint8_t linear = outward * (was.linear - cut.linear) > 0 ? was.linear : cut.linear;
        bool loses = outward * (was.exact - cut.exact) > 0;
        if (loses && !stored)
            return;
        cut = loses ? was : cut;
        cut.linear = linear;
    }
    keep(self, cut);
}

static void merge(splicer *self, const signs *sampled, const crossing_list *stored) {
    const crossing *old = stored->items, *old_end = old + stored->count;
    const crossing *cut = self->found->items, *cut_end = cut + self->found->count;
    self->merged->count = 0;
    while (old < old_end || cut < cut_end) {
        if (cut < cut_end && (old == old_end || crossing_edge(*cut) <= crossing_edge(*old))) {
            bool same_edge = old < old_end && crossing_edge(*cut) == crossing_edge(*old);
            splice_edge(self, sampled, *cut++, same_edge ? old++ : NULL);
            continue;
        }
        if (!is_inside(sampled, end_of(sampled, *old, 0)) ||
            !is_inside(sampled, end_of(sampled, *old, 1)))
            keep(self, *old);
        old++;
    }
}

/* Then a field that is added has nothing to meet. */
static bool is_all_air(const islet_world *world, cell position) {
    for (int axis = 0; axis < 3; axis++)
        if (!chunk_is_air(world_chunk(world, cell_step(position, axis, 1))))
            return false;
    return chunk_is_air(world_chunk(world, position));
}

bool splice_chunk(splicer *self, const signs *sampled, islet_error *error) {
    static const crossing_list none = {0};
    cell position = chunk_holding(sampled->origin);
    const crossing_list *stored = world_chunk(self->world, position)->surface;
    stored = stored ? stored : &none;
    if (!field_crossings(self->source, sampled, self->found, error))
        return false;
    const crossing_list *result = self->found;
    if (!self->adding || stored->count > 0 || !is_all_air(self->world, position)) {
        merge(self, sampled, stored);
        result = self->merged;
    }
    if (stored->count == result->count &&
        memcmp(stored, result, crossing_list_bytes(stored->count)) == 0)
        return true;
    chunk *part = world_chunk_for_writing(self->world, position);
    return (part && chunk_set_surface(part, &self->world->engine->memory, result)) ||
           fail_memory(error, "the edit");
}
