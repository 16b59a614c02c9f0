/* Shapes the ground column by column, as a height map is shaped. Each column keeps the look of its
 * surface. Then the plants that no longer stand on anything are removed. */
#include "base/error.h"
#include "edit/brushes.h"
#include "edit/ground.h"
#include "world/voxel_set.h"

#include <math.h>

/* How far a tree may reach from the ground that it stands on. */
enum { CROWN_SPREAD = 6, CROWN_HEIGHT = 16 };

/* ---- Columns ---- */

typedef struct column_change {
    int ground, wanted; /* one above the ground, before and after */
    int top;            /* all from `wanted` up to this is emptied */
} column_change;

static region columns_of(const islet_stroke *made) {
    int reach = (int)ceilf(made->radius) - 1;
    cell middle = cell_from(made->from);
    return (region){cell_add(middle, CELL(-reach, 0, -reach)),
                    cell_add(middle, CELL(reach + 1, 1, reach + 1))};
}

/* A mound is a parabola, a quarter as high as its radius. False for a column out of reach. */
static bool plan_column(const islet_world *world, const islet_stroke *made, cell at,
                        column_change *change) {
    int east = at.x - made->from[0], south = at.z - made->from[2];
    float inward = 1 - (float)(east * east + south * south) / (made->radius * made->radius);
    if (inward <= 0)
        return false;
    change->ground = change->top = ground_nearest(world, at);
    if (made->brush == ISLET_BRUSH_FLATTEN) {
        change->wanted = max_int(made->from[1] + 1, 0);
        change->top = world_column_top(world, at.x, at.z);
        return true;
    }
    int depth = (int)(max_float(made->radius / 4, 1) * inward + 0.6f);
    change->wanted = max_int(change->ground + (made->mode == ISLET_ADD ? depth : -depth), 0);
    return depth > 0;
}

bool sculpt_bounds(const islet_world *world, const islet_stroke *made, region *bounds,
                   islet_error *error) {
    (void)error;
    *bounds = (region){0};
    region columns = columns_of(made);
    column_change change;
    FOR_EACH_CELL (at, columns)
        if (plan_column(world, made, at, &change)) {
            int lowest = max_int(min_int(change.ground, change.wanted) - 1, 0);
            int highest = max_int(change.top, change.wanted);
            *bounds = region_union(
                *bounds, (region){CELL(at.x, lowest, at.z), CELL(at.x + 1, highest, at.z + 1)});
        }
    return true;
}

static bool set_run(islet_world *world, cell at, int end, voxel value) {
    for (; at.y < min_int(end, world->size.y); at.y++)
        if (at.y >= 0 && world_get(world, at) != value && !world_set(world, at, value))
            return false;
    return true;
}

/* What lies a little under a column's surface; air if that would not bear a bank. */
static voxel subsoil(const islet_world *world, cell at, int ground) {
    at.y = ground - 4;
    voxel value = world_get(world, at);
    return is_firm_at(world, at) && !(world->palette.flags[value] & VOXEL_LOOSE) ? value : AIR;
}

/* `given` is the stroke's own voxel, or air if it has none. */
static bool shape_column(islet_world *world, const islet_stroke *made, cell at, voxel given) {
    column_change change;
    if (!plan_column(world, made, at, &change) || change.wanted + change.top == 0)
        return true;
    voxel surface = world_get(world, CELL(at.x, change.ground - 1, at.z));
    bool is_new_land = surface == AIR || change.ground < world->sea_level;
    if (made->brush == ISLET_BRUSH_FLATTEN || (is_new_land && given != AIR))
        surface = given;
    voxel bank = made->brush == ISLET_BRUSH_FLATTEN ? subsoil(world, at, change.ground) : AIR;
    return set_run(world, CELL(at.x, change.ground, at.z), change.wanted - 1,
                   bank != AIR ? bank : surface) &&
           set_run(world, CELL(at.x, change.wanted - 1, at.z), change.wanted, surface) &&
           set_run(world, CELL(at.x, change.wanted, at.z), change.top, AIR);
}

/* ---- Plants ---- */

typedef struct weeding {
    islet_world *world;
    region box;
    voxel_set seen;
    LIST(cell) plant; /* the one that is being looked at */
} weeding;

static bool reach_voxel(weeding *self, cell at) {
    row_mask row = row_mask_of_cell(at);
    return voxel_set_among(&self->seen, row) ||
           (voxel_set_add(&self->seen, row) &&
            APPEND(&self->world->engine->memory, self->plant, at));
}

/* A breadth-first search of one plant. One that leaves the box may have its root outside. */
static bool weed_plant(weeding *self, cell start) {
    bool is_held = false;
    self->plant.count = 0;
    if (!reach_voxel(self, start))
        return false;
    for (size_t i = 0; i < self->plant.count; i++)
        for (int face = 0; face < FACE_COUNT; face++) {
            cell next = cell_add(self->plant.items[i], face_normal(face));
            if (!region_holds(self->box, next) || !is_plant_at(self->world, next))
                is_held |= next.y < 0 || world_get(self->world, next) != AIR;
            else if (!reach_voxel(self, next))
                return false;
        }
    for (size_t i = 0; !is_held && i < self->plant.count; i++)
        if (!world_set(self->world, self->plant.items[i], AIR))
            return false;
    return true;
}

static bool weed_box(weeding *self) {
    region box = self->box;
    FOR_EACH_CELL (at, box)
        if (is_plant_at(self->world, at) && !weed_plant(self, at))
            return false;
    return true;
}

static bool weed(islet_world *world, region changed) {
    region box = {cell_add(changed.min, CELL(-CROWN_SPREAD, 0, -CROWN_SPREAD)),
                  cell_add(changed.max, CELL(CROWN_SPREAD, CROWN_HEIGHT, CROWN_SPREAD))};
    weeding self = {world, .box = region_overlap(box, world_region(world))};
    world_mark_dirty(world, self.box);
    bool done = voxel_set_init(&self.seen, world) && weed_box(&self);
    voxel_set_free(&self.seen);
    memory_free(self.plant.items);
    return done;
}

/* ---- The stroke ---- */

static bool shape_columns(islet_world *world, const islet_stroke *made, voxel given) {
    region columns = columns_of(made);
    FOR_EACH_CELL (at, columns)
        if (region_holds(world_region(world), CELL(at.x, 0, at.z)) &&
            !shape_column(world, made, at, given))
            return false;
    return true;
}

bool sculpt_apply(islet_world *world, const islet_stroke *made, islet_error *error) {
    voxel given = AIR;
    if (made->mode == ISLET_ADD &&
        !world_find_entry(world, substance_from_public(made->what), &given, error))
        return false;
    region bounds;
    sculpt_bounds(world, made, &bounds, error);
    world_mark_dirty(world, bounds);
    bool only_rises = made->brush == ISLET_BRUSH_RAISE && made->mode == ISLET_ADD;
    bool done = shape_columns(world, made, given) &&
                (only_rises || region_is_empty(bounds) || weed(world, bounds));
    world_repack_step(world);
    return done || fail_memory(error, "the edit");
}
