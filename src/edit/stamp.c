/* Constructive solid geometry on a world: the union or difference with a field, chunk by chunk. The
 * voxels change a row of bits at a time, and a smooth world's crossings an edge at a time. */
#include "edit/edit.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

/* ---- Crossings ---- */

typedef struct surface_csg {
    islet_world *world;
    const field *source;
    bool adding;
    crossing_list *found, *merged; /* in the same block of memory */
} surface_csg;

/* NULL when out of memory. Free it with memory_free(). */
static surface_csg *csg_create(islet_world *world, const field *source, bool adding) {
    size_t list_bytes = crossing_list_bytes(MAX_CROSSINGS);
    surface_csg *self = memory_alloc(&world->engine->memory, 1, sizeof *self + 2 * list_bytes);
    if (self)
        *self = (surface_csg){world, source, adding, (void *)(self + 1),
                              (void *)((char *)(self + 1) + list_bytes)};
    return self;
}

/* An edge's first voxel, or its second. */
static cell end_of(const sign_grid *sampled, crossing edge, bool second) {
    return cell_step(cell_add(sampled->origin, crossing_cell(edge)), crossing_axis(edge), second);
}

static bool is_inside(const sign_grid *sampled, cell at) {
    cell origin = sampled->origin;
    return region_holds(sampled->box, at) &&
           (sampled->coverage == COVERAGE_FULL ||
            sampled->rows[at.y - origin.y][at.z - origin.z] >> (at.x - origin.x) & 1);
}

static crossing turned_inside_out(crossing edge) {
    edge.way ^= 1;
    for (int i = 0; i < 3; i++)
        edge.normal[i] = (int8_t)-edge.normal[i];
    return edge;
}

static void keep(surface_csg *self, crossing edge) {
    assert(self->merged->count < MAX_CROSSINGS);
    self->merged->items[self->merged->count++] = edge;
}

/* The field's surface cuts this edge. If the world's did too, the one farther from the field's
 * inside wins. With nothing stored, the world's is taken to be half way. */
static void combine_edge(surface_csg *self, const sign_grid *sampled, crossing edge,
                         const crossing *old) {
    bool outside_is_second = crossing_starts_solid(edge);
    bool inside_was_solid =
        world_get(self->world, end_of(sampled, edge, !outside_is_second)) != AIR;
    if ((world_get(self->world, end_of(sampled, edge, outside_is_second)) != AIR) == self->adding)
        return;
    if (!self->adding)
        edge = turned_inside_out(edge);
    if (inside_was_solid == self->adding) {
        int outward = outside_is_second ? 1 : -1;
        bool stored = old && old->way == edge.way;
        crossing was = stored ? *old : crossing_at_face(edge.way);
        uint8_t linear = outward * (was.linear - edge.linear) > 0 ? was.linear : edge.linear;
        bool loses = outward * (was.exact - edge.exact) > 0;
        if (loses && !stored)
            return;
        edge = loses ? was : edge;
        edge.linear = linear;
    }
    keep(self, edge);
}

static void merge(surface_csg *self, const sign_grid *sampled, const crossing_list *stored) {
    const crossing *old = stored->items, *old_end = old + stored->count;
    const crossing *edge = self->found->items, *cut_end = edge + self->found->count;
    self->merged->count = 0;
    while (old < old_end || edge < cut_end) {
        if (edge < cut_end && (old == old_end || crossing_edge(*edge) <= crossing_edge(*old))) {
            bool same_edge = old < old_end && crossing_edge(*edge) == crossing_edge(*old);
            combine_edge(self, sampled, *edge, same_edge ? old : NULL);
            edge++;
            old += same_edge;
            continue;
        }
        if (!is_inside(sampled, end_of(sampled, *old, 0)) ||
            !is_inside(sampled, end_of(sampled, *old, 1)))
            keep(self, *old);
        old++;
    }
}

/* Whether the chunk and those that its edges lead into are air. */
static bool is_all_air(const islet_world *world, cell position) {
    for (int axis = 0; axis < 3; axis++)
        if (!chunk_is_air(world_chunk(world, cell_step(position, axis, 1))))
            return false;
    return chunk_is_air(world_chunk(world, position));
}

/* The voxels that were sampled must not have been changed yet. */
static bool csg_chunk(surface_csg *self, const sign_grid *sampled, islet_error *error) {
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

/* ---- Voxels ---- */

typedef struct stamp {
    islet_world *world;
    islet_edit_mode mode;
    const field *source;
    region bounds;
    voxel value;
    bool is_large;
    surface_csg *surface; /* NULL if the crossings stay as they are */
    islet_error *error;
} stamp;

/* The voxels of a row that the stamp would change. */
static uint32_t changes_in(const stamp *self, const chunk *part, const sign_grid *sampled, int y,
                           int z) {
    uint32_t inside =
        sampled->coverage == COVERAGE_FULL ? UINT32_MAX : (uint32_t)sampled->rows[y][z];
    if (self->mode != ISLET_ADD)
        inside &= chunk_row(part, y, z);
    return inside ? inside & ~chunk_row_of(part, y, z, self->value) : 0;
}

static bool stamp_rows(const stamp *self, cell position, const sign_grid *sampled, region box) {
    const chunk *part = world_chunk(self->world, position);
    chunk *opened = NULL;
    uint32_t within = bit_run(box.min.x & CHUNK_MASK, box.max.x - box.min.x);
    for (int y = box.min.y - sampled->origin.y; y < box.max.y - sampled->origin.y; y++)
        for (int z = box.min.z - sampled->origin.z; z < box.max.z - sampled->origin.z; z++) {
            uint32_t bits = changes_in(self, part, sampled, y, z) & within;
            if (bits == 0)
                continue;
            if (!opened)
                opened = world_chunk_for_writing(self->world, position);
            if (!opened ||
                !chunk_set_row(opened, &self->world->engine->memory, y, z, bits, self->value))
                return false;
        }
    if (opened && self->is_large)
        chunk_compact(opened, &self->world->engine->memory);
    else if (opened)
        chunk_free_if_uniform(opened);
    return true;
}

static bool stamp_voxels(const stamp *self, cell position, const sign_grid *sampled) {
    const chunk *part = world_chunk(self->world, position);
    region whole = chunk_region(position), box = region_overlap(whole, self->bounds);
    if (region_is_empty(box) || (!part->cells && part->fill == self->value) ||
        (self->mode == ISLET_PAINT && chunk_is_air(part)))
        return true;
    if (sampled->coverage != COVERAGE_FULL || region_volume(box) != region_volume(whole) ||
        (self->mode == ISLET_PAINT && part->cells))
        return stamp_rows(self, position, sampled, box);
    chunk *opened = world_chunk_for_writing(self->world, position);
    if (opened)
        chunk_fill(opened, self->value);
    return opened != NULL;
}

/* The surface goes first, as it needs the voxels as they were: this chunk's, and later ones'. */
static bool stamp_chunk(const stamp *self, cell position, region sampling) {
    region box = chunk_region(position);
    if (self->surface)
        box.max = cell_add(box.max, CELL(1, 1, 1));
    else if (self->mode != ISLET_ADD && chunk_is_air(world_chunk(self->world, position)))
        return true;
    box = region_overlap(box, sampling);
    sign_grid sampled;
    if (!field_signs(self->source, box, &sampled, self->error))
        return false;
    if (sampled.coverage == COVERAGE_NONE)
        return true;
    world_mark_dirty(self->world, box);
    return (!self->surface || csg_chunk(self->surface, &sampled, self->error)) &&
           (stamp_voxels(self, position, &sampled) || fail_memory(self->error, "the edit"));
}

bool stamp_field(islet_world *world, islet_edit_mode mode, const field *source, region bounds,
                 substance what, islet_error *error) {
    stamp self = {world, mode, source, region_overlap(bounds, world_region(world)), .error = error};
    if ((unsigned)mode > ISLET_PAINT)
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no edit mode %d", (int)mode);
    if (mode != ISLET_CARVE && !world_find_entry(world, what, &self.value, error))
        return false;
    region sampling = self.bounds;
    if (world->is_smooth && mode != ISLET_PAINT) {
        sampling = region_overlap(region_grow(bounds, 1), world_region(world));
        self.surface = csg_create(world, source, mode == ISLET_ADD);
        if (!self.surface)
            return fail_memory(error, "the edit");
    }
    bool done = true;
    region chunks = world_chunks_over(world, sampling);
    self.is_large = region_volume(chunks) > MAX_UNPACKED;
    FOR_EACH_CELL (position, chunks)
        done = done && stamp_chunk(&self, position, sampling);
    memory_free(self.surface);
    world_repack_step(world);
    return done;
}

static region bounds_of(const islet_world *world, const islet_shape *shape) {
    region bounds;
    for (int i = 0; i < 3; i++) {
        float side = (float)world->size.axis[i];
        bounds.min.axis[i] = (int)floorf(clamp(shape->min[i], 0, side));
        bounds.max.axis[i] = (int)ceilf(clamp(shape->max[i], 0, side));
    }
    return bounds;
}

/* ---- Shapes that are true distances ---- */

static float distance_at_middle(const islet_shape *shape, region box) {
    cell sum = cell_add(box.min, box.max);
    const float middle[3] = {(float)sum.x / 2, (float)sum.y / 2, (float)sum.z / 2};
    return shape->field(shape->context, middle);
}

static float distance_at(const void *context, const float point[3]) {
    const islet_shape *shape = context;
    return shape->field(shape->context, point);
}

/* Sphere tracing along a row: a sample gives the sign of every voxel that is nearer to it than the
 * surface is. */
static uint64_t distance_row(const void *shape, cell first, int count) {
    uint64_t bits = 0;
    for (int x = 0; x < count;) {
        float depth = distance_at_middle(shape, region_of_cell(cell_add(first, CELL(x, 0, 0))));
        int run = 1 + (int)clamp(fabsf(depth) - 0.25f, 0, (float)(count - x - 1));
        bits |= depth > 0 ? ((1ull << run) - 1) << x : 0;
        x += run;
    }
    return bits;
}

/* Of `count` voxels along X from `first`, those whose centres lie within a ball. */
static uint64_t row_within(const float centre[3], double radius, cell first, int count) {
    double up = first.y + 0.5 - centre[1], south = first.z + 0.5 - centre[2];
    double squared = radius * radius - up * up - south * south;
    if (radius <= 0 || squared <= 0)
        return 0;
    double middle = centre[0] - (first.x + 0.5), half = sqrt(squared);
    int from = (int)clamp((float)(middle - half + 1), 0, (float)count);
    int to = (int)clamp((float)(middle + half + 1), 0, (float)count);
    return (1ull << to) - (1ull << from);
}

/* The same bits as distance_row(), for the shape of every blast. It samples only the voxels that
 * lie in a thin shell round the surface. */
static uint64_t sphere_row(const void *shape, cell first, int count) {
    const primitive *ball = ((const islet_shape *)shape)->context;
    uint64_t bits = row_within(ball->centre, ball->size[0] - 0.25, first, count);
    uint64_t shell = row_within(ball->centre, ball->size[0] + 0.25, first, count) & ~bits;
    for (; shell != 0; shell &= shell - 1) {
        int x = lowest_bit(shell);
        bits |= (uint64_t)(distance_at_middle(shape, region_of_cell(cell_step(first, 0, x))) > 0)
                << x;
    }
    return bits;
}

/* No voxel of a chunk is as far from its middle as its side is long. */
static coverage distance_coverage(const void *shape, region voxels) {
    float depth = distance_at_middle(shape, voxels);
    return depth > CHUNK_SIDE    ? COVERAGE_FULL
           : depth < -CHUNK_SIDE ? COVERAGE_NONE
                                 : COVERAGE_PARTIAL;
}

static field distance_field(const islet_shape *shape) {
    return (field){shape, distance_at, distance_row, distance_coverage, NULL};
}

bool stamp_distance(islet_world *world, islet_edit_mode mode, const islet_shape *shape,
                    substance what, islet_error *error) {
    field source = distance_field(shape);
    return stamp_field(world, mode, &source, bounds_of(world, shape), what, error);
}

bool stamp_primitive(islet_world *world, islet_edit_mode mode, const primitive *body,
                     substance what, islet_error *error) {
    islet_shape shape = primitive_shape(body);
    field source = distance_field(&shape);
    /* At any larger size, rounding would not stay within its shell. */
    if (body->kind == ISLET_PRIMITIVE_SPHERE && body->size[0] < 1e5f)
        source.row = sphere_row;
    return stamp_field(world, mode, &source, bounds_of(world, &shape), what, error);
}

bool islet_world_edit_primitive(islet_world *world, islet_edit_mode mode,
                                const islet_primitive *shape, islet_voxel what,
                                islet_error *error) {
    bool uses_voxel = mode == ISLET_ADD || mode == ISLET_PAINT;
    if (uses_voxel && what.colour == 0)
        return fail(error, ISLET_ERROR_ARGUMENT, "the voxel is air: to empty a shape, carve it");
    primitive body;
    return (!uses_voxel || voxel_check(what, error)) &&
           primitive_from_public(shape, &body, error) &&
           stamp_primitive(world, mode, &body, substance_from_public(what), error);
}

bool islet_world_edit(islet_world *world, islet_edit_mode mode, const islet_shape *shape,
                      uint32_t colour, islet_error *error) {
    if (!shape->field)
        return fail(error, ISLET_ERROR_ARGUMENT, "the shape's field is NULL");
    for (int i = 0; i < 3; i++)
        if (isnan(shape->min[i]) || isnan(shape->max[i]))
            return fail(error, ISLET_ERROR_ARGUMENT, "the shape's bounds are NaN");

    field source = {.context = shape->context, .at = shape->field};
    return stamp_field(world, mode, &source, bounds_of(world, shape), plain_colour(colour), error);
}
