/* A blast carves a sphere, scorches the exposed voxels round it, and hands those at its rim to the
 * collapse. */
#include "sim/blast.h"

#include "base/error.h"
#include "base/hash.h"
#include "edit/edit.h"

/* Beyond the radius: every neighbour of a carved voxel, and the farthest soot. */
static const float SHAKE_REACH = 1.5f, SOOT_REACH = 2.6f;
static const float STIR_REACH = 0.25f;

enum { SALT_SOOT = 500 };

typedef struct impact {
    islet_world *world;
    sphere where;
} impact;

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
    return !(what.flags & VOXEL_SCORCHED) && !finish_is_liquid(what.finish);
}

/* Where the palette has no room for its darker twin, a voxel stays clean. */
static bool scorch(void *context, row_mask row) {
    const impact *self = context;
    islet_world *world = self->world;
    palette *colours = &world->palette;
    FOR_EACH_BIT (bit, world_exposed_in_row(world, row)) {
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

bool shake_row(void *context, row_mask row) {
    collapse *after = context;
    row.bits = world_exposed_in_row(after->sand.world, row);
    return row.bits == 0 || collapse_shake(after, row);
}

bool wake_row(void *context, row_mask row) {
    collapse *after = context;
    row.bits = world_exposed_in_row(after->sand.world, row);
    return sand_wake(&after->sand, row);
}

static bool shake_rim(islet_world *world, sphere where, collapse *after) {
    return visit_sphere(world, sphere_grown(where, SHAKE_REACH), shake_row, after) &&
           (!collapse_tumbles(after) || stalks_watch(&after->stalks, where));
}

bool stir_row(void *context, row_mask row) {
    return flow_stir(&((collapse *)context)->flow, row);
}

/* Tells the liquids of the voxels that are now in a sphere, with a margin for rounding. */
static bool stir_sphere(islet_world *world, sphere where, collapse *after) {
    return !after || !world->palette.has_liquid ||
           visit_sphere(world, sphere_grown(where, STIR_REACH), stir_row, after);
}

static bool stamp_sphere(islet_world *world, islet_edit_mode mode, sphere where, substance what,
                         islet_error *error) {
    primitive shape = primitive_at(ISLET_PRIMITIVE_SPHERE, where.centre, (float[3]){where.radius});
    return stamp_primitive(world, mode, &shape, what, error);
}

bool blast(islet_world *world, sphere where, collapse *after, islet_error *error) {
    if (!stir_sphere(world, where, after))
        return fail_memory(error, "the blast");
    if (!stamp_sphere(world, ISLET_CARVE, where, plain_colour(0), error))
        return false;
    impact self = {world, where};
    bool fine = visit_sphere(world, sphere_grown(where, SOOT_REACH), scorch, &self) &&
                (!after || shake_rim(world, where, after));

    /* Colour matters to a voxel's own chunk alone, so marking the sphere dirty covers the soot. */
    _Static_assert(DIRTY_MARGIN >= 3, "the soot lies within the margin");
    world_mark_dirty(world, sphere_bounds(world, where));
    world_repack_step(world);
    return fine || fail_memory(error, "the blast");
}

bool brush_apply(islet_world *world, islet_edit_mode mode, sphere where, substance what,
                 collapse *after, islet_error *error) {
    if (after && mode == ISLET_ADD && substance_is_spring(what))
        what.flags |= VOXEL_LOOSE;
    if (mode == ISLET_CARVE && !stir_sphere(world, where, after))
        return fail_memory(error, "the edit");
    if (!stamp_sphere(world, mode, where, what, error))
        return false;
    if (!after || mode == ISLET_PAINT)
        return true;
    bool wets = mode == ISLET_ADD && finish_is_liquid(what.finish);
    if (wets && !stir_sphere(world, where, after))
        return fail_memory(error, "the edit");
    bool fine = (mode == ISLET_CARVE || wets) && collapse_tumbles(after)
                    ? shake_rim(world, where, after)
                    : visit_sphere(world, sphere_grown(where, SHAKE_REACH), wake_row, after);
    return fine || fail_memory(error, "the edit");
}
