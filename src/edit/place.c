/* Copying one world's voxels into another, with their colours mapped to its palette. */
#include "edit/edit.h"

#include "base/error.h"

#include <math.h>

typedef struct placing {
    islet_world *world;
    const islet_world *model;
    int turns;      /* quarter turns about Y, from 0 to 3 */
    cell offset;    /* from the model's voxels, once turned, to the world's */
    voxel *entries; /* the world's for each of the model's; AIR until first used */
    islet_error *error;
} placing;

/* About the Y axis, anticlockwise seen from above: east becomes north. */
static region turned(region box, int turns) {
    for (; turns > 0; turns--)
        box = (region){CELL(box.min.z, box.min.y, -box.max.x),
                       CELL(box.max.z, box.max.y, -box.min.x)};
    return box;
}

static region in_world(const placing *self, region of_model) {
    return region_moved(turned(of_model, self->turns), self->offset);
}

static region in_model(const placing *self, region of_world) {
    return turned(region_moved(of_world, cell_scaled(self->offset, -1)), -self->turns & 3);
}

/* The model moves by whole voxels. An odd side puts its middle voxel at a whole `base`. */
static cell offset_for(region bounds, const float base[3]) {
    cell offset;
    for (int i = 0; i < 3; i++) {
        int side = i == 1 ? 0 : bounds.max.axis[i] - bounds.min.axis[i];
        offset.axis[i] = (int)floor(base[i] - side / 2.0 + 0.5) - bounds.min.axis[i];
    }
    return offset;
}

bool place_fits(const islet_world *world, region bounds, const float base[3]) {
    region inside =
        region_overlap(region_moved(bounds, offset_for(bounds, base)), world_region(world));
    return !region_is_empty(inside) && region_volume(inside) == region_volume(bounds);
}

/* ---- What is done with each voxel ---- */

static bool stop_at_once(placing *self, cell from, voxel value) {
    (void)self, (void)from, (void)value;
    return false;
}

static bool map_colour(placing *self, voxel value, islet_error *error) {
    if (self->entries[value] != AIR)
        return true;
    substance firm = palette_substance(&self->model->palette, value);
    firm.flags = 0;
    return palette_find(&self->world->palette, &self->world->engine->memory, firm,
                        &self->entries[value], error);
}

static bool reserve_colour(placing *self, cell from, voxel value) {
    (void)from;
    return map_colour(self, value, self->error);
}

/* Each entry that is mapped already is in a voxel of the world, so reclaiming leaves it valid. */
static bool place_voxel(placing *self, cell from, voxel value) {
    if (!map_colour(self, value, NULL))
        world_reclaim_colours(self->world);
    if (!map_colour(self, value, self->error))
        return false;
    return world_set(self->world, in_world(self, region_of_cell(from)).min, self->entries[value]) ||
           fail_memory(self->error, "the edit");
}

/* ---- The model's solid voxels that land in the world ---- */

/* False stops the visit. */
typedef bool voxel_visitor(placing *self, cell from, voxel value);

static bool visit_chunk(placing *self, cell position, region inside, voxel_visitor *visit) {
    if (chunk_is_air(world_chunk(self->model, position)))
        return true;
    region box = region_overlap(chunk_region(position), inside);
    if (visit == place_voxel)
        world_mark_dirty(self->world, in_world(self, box));
    FOR_EACH_CELL (at, box) {
        voxel value = world_get(self->model, at);
        if (value != AIR && !visit(self, at, value))
            return false;
    }
    if (visit == place_voxel)
        world_repack_step(self->world);
    return true;
}

static bool visit_model(placing *self, region bounds, voxel_visitor *visit) {
    region inside = region_overlap(bounds, in_model(self, world_region(self->world)));
    region chunks = world_chunks_over(self->model, inside);
    FOR_EACH_CELL (position, chunks)
        if (!visit_chunk(self, position, inside, visit))
            return false;
    return true;
}

static bool visit_with_entries(placing self, region bounds, voxel_visitor *visit) {
    self.entries = NEW_ARRAY(&self.world->engine->memory, voxel, self.model->palette.count);
    if (!self.entries)
        return fail_memory(self.error, "the edit");
    bool done = visit_model(&self, bounds, visit);
    memory_free(self.entries);
    return done;
}

static bool check_landing(placing *self, region bounds, const float base[3]) {
    bool found_voxel = !visit_model(self, bounds, stop_at_once);
    cell size = self->world->size;
    return found_voxel ||
           fail(self->error, ISLET_ERROR_ARGUMENT,
                "at %g %g %g, none of the model is inside the world of %dx%dx%d", (double)base[0],
                (double)base[1], (double)base[2], size.x, size.y, size.z);
}

bool place_check(islet_world *world, const islet_world *model, region bounds, const float base[3],
                 islet_error *error) {
    placing self = {world, model, 0, offset_for(bounds, base), .error = error};
    return check_landing(&self, bounds, base);
}

bool place_reserve_colours(islet_world *world, const islet_world *model, region bounds,
                           const float base[3], islet_error *error) {
    placing self = {world, model, 0, offset_for(bounds, base), .error = error};
    return visit_with_entries(self, bounds, reserve_colour);
}

static bool place_turned(islet_world *world, const islet_world *model, region bounds,
                         const float base[3], int turns, islet_error *error) {
    placing self = {world, model, turns, offset_for(turned(bounds, turns), base), .error = error};
    if (!check_landing(&self, bounds, base))
        return false;
    bool placed = visit_with_entries(self, bounds, place_voxel);
    region covered = in_world(&self, bounds);
    if (region_volume(world_chunks_over(world, covered)) > MAX_UNPACKED)
        world_compact(world, covered);
    return placed;
}

bool place_model(islet_world *world, const islet_world *model, region bounds, const float base[3],
                 islet_error *error) {
    return place_turned(world, model, bounds, base, 0, error);
}

bool islet_world_place(islet_world *world, const islet_world *model, const float base[3],
                       int quarter_turns, islet_error *error) {
    if (!model || model == world)
        return fail(error, ISLET_ERROR_ARGUMENT, "the model must be another world");
    for (int i = 0; i < 3; i++)
        if (!(fabsf(base[i]) <= (float)LARGEST_NUMBER))
            return fail(error, ISLET_ERROR_ARGUMENT, "the model's base has %g, outside +/-%d",
                        (double)base[i], LARGEST_NUMBER);
    return place_turned(world, model, world_solid_bounds(model), base, quarter_turns & 3, error);
}
