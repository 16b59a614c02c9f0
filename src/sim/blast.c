/* A blast carves a sphere, scorches the exposed voxels round it, and hands those at its rim to the
 * collapse. */
#include "sim/blast.h"

#include "base/error.h"
#include "base/hash.h"
#include "edit/edit.h"

#include <math.h>

/* Beyond the radius: every neighbour of a carved voxel, and the farthest soot. */
static const float SHAKE_REACH = 1.5f, SOOT_REACH = 2.6f;

enum { SALT_SOOT = 500 };

typedef struct impact {
    islet_world *world;
    sphere where;
    collapse *after;
} impact;

static region sphere_bounds(const islet_world *world, sphere where) {
    region box;
    for (int i = 0; i < 3; i++) {
        float side = (float)world->size.axis[i];
        box.min.axis[i] = (int)clamp(where.centre[i] - where.radius, 0, side);
        box.max.axis[i] = (int)clamp(where.centre[i] + where.radius + 1, 0, side);
    }
    return box;
}

static float offset_from(sphere where, int axis, int voxel_place) {
    return (float)voxel_place + 0.5f - where.centre[axis];
}

/* The voxels of a row whose centres are in the sphere. */
static uint32_t chord(sphere where, row_mask row) {
    float up = offset_from(where, 1, row.y), south = offset_from(where, 2, row.z);
    float squared = where.radius * where.radius - up * up - south * south;
    if (squared <= 0)
        return 0;
    float middle = -offset_from(where, 0, row.chunk_x * CHUNK_SIDE), half = sqrtf(squared);
    int first = (int)clamp(middle - half + 1, 0, CHUNK_SIDE);
    return bit_run(first, (int)clamp(middle + half + 1, 0, CHUNK_SIDE) - first);
}

/* Those of its voxels that have air on some side. */
static uint32_t exposed(const islet_world *world, row_mask row) {
    uint32_t own = world_row(world, row), covered = UINT32_MAX;
    for (int face = FACE_DOWN; face < FACE_COUNT; face++)
        covered &= world_row(world, row_mask_moved(row, face_normal(face)));
    covered &= own << 1 | world_row(world, row_mask_moved(row, CELL(-1, 0, 0))) >> CHUNK_MASK;
    covered &= own >> 1 | world_row(world, row_mask_moved(row, CELL(1, 0, 0))) << CHUNK_MASK;
    return row.bits & own & ~covered;
}

typedef bool rim_visitor(const impact *self, row_mask row);

/* Visits the exposed voxels within `reach` of the sphere. */
static bool visit_rim(const impact *self, float reach, rim_visitor *visit) {
    sphere outer = self->where;
    outer.radius += reach;
    region rows = sphere_bounds(self->world, outer);
    rows.min.x >>= CHUNK_SHIFT;
    rows.max.x = divide_up(rows.max.x, CHUNK_SIDE);
    FOR_EACH_CELL (at, rows) {
        row_mask row = {(int16_t)at.x, (int16_t)at.y, (int16_t)at.z, 0};
        row.bits = world_row(self->world, row);
        if (row.bits == 0)
            continue;
        row.bits &= chord(outer, row);
        if (row.bits == 0)
            continue;
        row.bits = exposed(self->world, row);
        if (row.bits != 0 && !visit(self, row))
            return false;
    }
    return true;
}

/* The crater's own wall is all soot. Beyond that the edge is ragged. */
static bool is_sooty(sphere where, cell at) {
    float squared = 0;
    for (int i = 0; i < 3; i++)
        squared += offset_from(where, i, at.axis[i]) * offset_from(where, i, at.axis[i]);
    float reach =
        where.radius + hash_between(hash_at((uint64_t)at.y, SALT_SOOT, at.x, at.z), 1, SOOT_REACH);
    return squared < reach * reach;
}

static bool takes_soot(substance what) {
    return !(what.flags & VOXEL_SCORCHED) && what.finish.kind != MATERIAL_WATER;
}

/* Where the palette has no room for its darker twin, a voxel stays clean. */
static bool scorch(const impact *self, row_mask row) {
    islet_world *world = self->world;
    palette *colours = &world->palette;
    FOR_EACH_BIT (bit, row.bits) {
        cell at = row_mask_cell(row, bit);
        substance clean = palette_substance(colours, world_get(world, at));
        if (!takes_soot(clean) || !is_sooty(self->where, at))
            continue;
        voxel dark;
        if (palette_find(colours, &world->engine->memory, substance_scorched(clean), &dark, NULL) &&
            !world_set(world, at, dark))
            return false;
    }
    return true;
}

static bool shake(const impact *self, row_mask row) {
    return collapse_shake(self->after, row);
}

static bool wake(const impact *self, row_mask row) {
    return sand_wake(&self->after->sand, row);
}

static bool stamp_sphere(islet_world *world, islet_edit_mode mode, sphere where, substance what,
                         islet_error *error) {
    primitive shape = primitive_at(SHAPE_SPHERE, where.centre, (float[3]){where.radius});
    return stamp_primitive(world, mode, &shape, what, error);
}

bool blast(islet_world *world, sphere where, collapse *after, islet_error *error) {
    if (!stamp_sphere(world, ISLET_CARVE, where, plain_colour(0), error))
        return false;
    impact self = {world, where, after};
    bool fine =
        visit_rim(&self, SOOT_REACH, scorch) && (!after || visit_rim(&self, SHAKE_REACH, shake));

    /* Colour matters to a voxel's own chunk alone, so marking the sphere dirty covers the soot. */
    _Static_assert(DIRTY_MARGIN >= 3, "the soot lies within the margin");
    world_mark_dirty(world, sphere_bounds(world, where));
    world_repack_step(world);
    return fine || fail_memory(error, "the blast");
}

bool brush_apply(islet_world *world, islet_edit_mode mode, sphere where, substance what,
                 collapse *after, islet_error *error) {
    impact self = {world, where, after};
    return stamp_sphere(world, mode, where, what, error) &&
           (!after || mode == ISLET_PAINT || visit_rim(&self, SHAKE_REACH, wake) ||
            fail_memory(error, "the edit"));
}
