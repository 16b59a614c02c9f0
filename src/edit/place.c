/* Copying one world's voxels into another, with their colours mapped to its palette. */
#include "edit/place.h"

#include "base/error.h"
#include "edit/ground.h"
#include "edit/shapes.h"

#include <islet/building.h>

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

static placing placing_at(islet_world *world, const islet_world *model, region bounds,
                          model_pose pose, islet_error *error) {
    return (placing){world, model, pose.turns, offset_for(turned(bounds, pose.turns), pose.base),
                     .error = error};
}

static region lowest_layer(region bounds) {
    bounds.max.y = min_int(bounds.min.y + 1, bounds.max.y);
    return bounds;
}

/* ---- Dropping ---- */

static int resting_height(const islet_world *world, const islet_world *model, region bounds,
                          model_pose pose) {
    int start = clamp_int(floor_to_int(pose.base[1] + 0.5f), 0, world->size.y);
    int rest = clamp_int(world->sea_level - 1, 0, start);
    pose.base[1] = (float)start;
    placing self = placing_at(NULL, model, bounds, pose, NULL);
    region foot = lowest_layer(bounds);
    FOR_EACH_CELL (at, foot)
        if (world_get(model, at) != AIR)
            rest = max_int(rest, ground_beneath(world, in_world(&self, region_of_cell(at)).min));
    return rest;
}

/* One that drops ends no higher than the world's top layer, so that some of it is inside. */
static model_pose final_pose(const islet_world *world, const islet_world *model, region bounds,
                             model_pose pose) {
    if (!pose.drops)
        return pose;
    pose.base[1] = (float)min_int(resting_height(world, model, bounds, pose), world->size.y - 1);
    return pose;
}

region place_region(const islet_world *world, const islet_world *model, region bounds,
                    model_pose pose) {
    placing self = placing_at(NULL, model, bounds, final_pose(world, model, bounds, pose), NULL);
    return in_world(&self, bounds);
}

int islet_world_drop(const islet_world *world, const islet_world *model, const float base[3],
                     int quarter_turns) {
    model_pose pose = {.turns = quarter_turns & 3};
    for (int i = 0; i < 3; i++)
        pose.base[i] = clamp(base[i], -LARGEST_NUMBER, LARGEST_NUMBER);
    return resting_height(world, model, world_solid_bounds(model), pose);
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

/* For a voxel that has been placed. */
static bool carry_down(placing *self, cell from, voxel value) {
    (void)value;
    region foot = in_world(self, region_of_cell(from));
    world_mark_dirty(self->world, (region){cell_step(foot.min, 1, -ISLET_MAX_FOOTING), foot.max});
    return lay_footing(self->world, foot.min, world_get(self->world, foot.min)) ||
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

/* A model that drops may end as high as the top layer, where only its lowest is inside. */
bool place_check(islet_world *world, const islet_world *model, region bounds, model_pose pose,
                 islet_error *error) {
    placing self = placing_at(world, model, bounds, pose, error);
    if (pose.drops)
        self.offset.y = world->size.y - 1 - bounds.min.y;
    return check_landing(&self, bounds, pose.base);
}

/* Or it may end on the floor, where the most of it is inside. */
bool place_reserve_colours(islet_world *world, const islet_world *model, region bounds,
                           model_pose pose, islet_error *error) {
    placing self = placing_at(world, model, bounds, pose, error);
    if (pose.drops)
        self.offset.y = -bounds.min.y;
    return visit_with_entries(self, bounds, reserve_colour);
}

bool place_model(islet_world *world, const islet_world *model, region bounds, model_pose pose,
                 islet_error *error) {
    placing self = placing_at(world, model, bounds, final_pose(world, model, bounds, pose), error);
    if (!check_landing(&self, bounds, pose.base))
        return false;
    bool placed = visit_with_entries(self, bounds, place_voxel) &&
                  (!pose.has_footing || visit_model(&self, lowest_layer(bounds), carry_down));
    region covered = in_world(&self, bounds);
    if (region_volume(world_chunks_over(world, covered)) > MAX_UNPACKED)
        world_compact(world, covered);
    return placed;
}

bool islet_world_place(islet_world *world, const islet_world *model, const float base[3],
                       int quarter_turns, islet_error *error) {
    if (!model || model == world)
        return fail(error, ISLET_ERROR_ARGUMENT, "the model must be another world");
    for (int i = 0; i < 3; i++)
        if (!(fabsf(base[i]) <= (float)LARGEST_NUMBER))
            return fail(error, ISLET_ERROR_ARGUMENT, "the model's base has %g, outside +/-%d",
                        (double)base[i], LARGEST_NUMBER);
    model_pose pose = {{base[0], base[1], base[2]}, .turns = quarter_turns & 3};
    return place_model(world, model, world_solid_bounds(model), pose, error);
}
