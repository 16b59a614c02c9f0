/* The table of brushes, and those of them that are plain shapes: lines, boxes, rooms, roofs and
 * models. */
#include "base/error.h"
#include "base/vec.h"
#include "edit/brushes.h"
#include "edit/edit.h"
#include "edit/ground.h"
#include "edit/place.h"

#include <string.h>

static region span_of(const islet_stroke *made) {
    return region_union(region_of_cell(cell_from(made->from)), region_of_cell(cell_from(made->to)));
}

/* Along X and Z. */
static region widened(region box, int east, int south) {
    return (region){cell_add(box.min, CELL(-east, 0, -south)),
                    cell_add(box.max, CELL(east, 0, south))};
}

/* A box is cut to the world first, as its far corner may be past the limit of an edit's numbers. */
static bool stamp_box(islet_world *world, islet_edit_mode mode, region box, islet_voxel what,
                      islet_error *error) {
    box = region_overlap(box, region_grow(world_region(world), 1));
    if (region_is_empty(box))
        return true;
    primitive body = primitive_of_region(box.min.axis, box.max.axis);
    return stamp_primitive(world, mode, &body, substance_from_public(what), error);
}

/* ---- Lines ---- */

typedef struct capsule {
    vec3s start, way;
    float radius;
} capsule;

static float capsule_depth(const void *context, const float point[3]) {
    const capsule *self = context;
    vec3s offset = glms_vec3_sub(vec3_from(point), self->start);
    float squared = max_float(glms_vec3_norm2(self->way), 1);
    float along = clamp(glms_vec3_dot(offset, self->way) / squared, 0, 1);
    return self->radius - glms_vec3_norm(vec3_muladd(offset, self->way, -along));
}

static bool line_bounds(const islet_world *world, const islet_stroke *made, region *bounds,
                        islet_error *error) {
    (void)world, (void)error;
    *bounds = region_grow(span_of(made), (int)ceilf(made->radius) - 1);
    return true;
}

/* The thinnest line is half a voxel's diagonal in radius, which just joins its voxels by faces. */
static bool line_apply(islet_world *world, const islet_stroke *made, islet_error *error) {
    region bounds;
    line_bounds(world, made, &bounds, error);
    capsule body = {.radius = made->radius > 1 ? made->radius : 0.87f};
    islet_shape shape = {.field = capsule_depth, .context = &body};
    for (int i = 0; i < 3; i++) {
        body.start.raw[i] = (float)made->from[i] + 0.5f;
        body.way.raw[i] = (float)(made->to[i] - made->from[i]);
        shape.min[i] = (float)bounds.min.axis[i];
        shape.max[i] = (float)bounds.max.axis[i];
    }
    return stamp_distance(world, made->mode, &shape, substance_from_public(made->what), error);
}

/* ---- Boxes and rooms ---- */

static bool box_bounds(const islet_world *world, const islet_stroke *made, region *bounds,
                       islet_error *error) {
    (void)world, (void)error;
    *bounds = span_of(made);
    return true;
}

static bool box_apply(islet_world *world, const islet_stroke *made, islet_error *error) {
    return stamp_box(world, made->mode, span_of(made), made->what, error);
}

static bool underpin(islet_world *world, region box, islet_voxel what, islet_error *error) {
    box.max.y = box.min.y + 1;
    box = region_overlap(box, world_region(world));
    voxel entry;
    if (!world_find_entry(world, substance_from_public(what), &entry, error))
        return false;
    world_mark_dirty(world, (region){cell_step(box.min, 1, -ISLET_MAX_FOOTING), box.max});
    FOR_EACH_CELL (at, box)
        if (!lay_footing(world, at, entry))
            return fail_memory(error, "the edit");
    return true;
}

static bool room_apply(islet_world *world, const islet_stroke *made, islet_error *error) {
    region inside = widened(span_of(made), -1, -1);
    inside.max.y--;
    return (!made->has_footing || underpin(world, span_of(made), made->what, error)) &&
           box_apply(world, made, error) &&
           stamp_box(world, ISLET_CARVE, inside, made->what, error);
}

/* ---- Roofs ---- */

static region eaves_of(const islet_stroke *made) {
    region eaves = widened(span_of(made), 1, 1);
    eaves.max.y = eaves.min.y + 1;
    return eaves;
}

static bool roof_bounds(const islet_world *world, const islet_stroke *made, region *bounds,
                        islet_error *error) {
    (void)world, (void)error;
    *bounds = eaves_of(made);
    cell sides = region_sides(*bounds);
    bounds->max.y = bounds->min.y + divide_up(min_int(sides.x, sides.z), 2);
    return true;
}

/* Each layer steps in by one. Its tiles are two wide, so that they rest on the layer below. */
static bool roof_apply(islet_world *world, const islet_stroke *made, islet_error *error) {
    region layer = eaves_of(made);
    cell sides = region_sides(layer);
    int east = sides.x <= sides.z, south = sides.z <= sides.x; /* whether it slopes that way */
    for (; !region_is_empty(layer) && layer.min.y < world->size.y;
         layer = widened(region_moved(layer, CELL(0, 1, 0)), -east, -south)) {
        region loft = widened(layer, -2 * east, -2 * south);
        if (!stamp_box(world, ISLET_ADD, layer, made->what, error))
            return false;
        if (east == south)
            continue;
        if (!stamp_box(world, ISLET_CARVE, loft, made->what, error))
            return false;
        if (made->gables.colour != 0 &&
            !stamp_box(world, ISLET_ADD, widened(loft, -south, -east), made->gables, error))
            return false;
    }
    return true;
}

/* ---- Models ---- */

static model_pose pose_of(const islet_stroke *made) {
    return (model_pose){{(float)made->from[0], (float)made->from[1], (float)made->from[2]},
                        made->quarter_turns & 3,
                        .has_footing = made->has_footing};
}

static bool model_bounds(const islet_world *world, const islet_stroke *made, region *bounds,
                         islet_error *error) {
    (void)error;
    *bounds = place_region(world, made->model, world_solid_bounds(made->model), pose_of(made));
    return true;
}

static bool model_apply(islet_world *world, const islet_stroke *made, islet_error *error) {
    return place_model(world, made->model, world_solid_bounds(made->model), pose_of(made), error);
}

/* ---- The table ---- */

static const struct {
    bool (*find_bounds)(const islet_world *world, const islet_stroke *made, region *bounds,
                        islet_error *error);
    bool (*apply)(islet_world *world, const islet_stroke *made, islet_error *error);
    islet_edit_mode last_mode; /* it takes those up to this one */
    bool has_radius;
} brushes[] = {
    [ISLET_BRUSH_LINE] = {line_bounds, line_apply, ISLET_PAINT, true},
    [ISLET_BRUSH_BOX] = {box_bounds, box_apply, ISLET_PAINT, false},
    [ISLET_BRUSH_FILL] = {flood_bounds, flood_apply, ISLET_PAINT, false},
    [ISLET_BRUSH_RAISE] = {sculpt_bounds, sculpt_apply, ISLET_CARVE, true},
    [ISLET_BRUSH_FLATTEN] = {sculpt_bounds, sculpt_apply, ISLET_ADD, true},
    [ISLET_BRUSH_ROOM] = {box_bounds, room_apply, ISLET_ADD, false},
    [ISLET_BRUSH_ROOF] = {roof_bounds, roof_apply, ISLET_ADD, false},
    [ISLET_BRUSH_MODEL] = {model_bounds, model_apply, ISLET_ADD, false},
};

static bool check_numbers(const islet_stroke *made, islet_error *error) {
    region allowed = region_grow(region_of_cell(CELL(0, 0, 0)), LARGEST_NUMBER);
    if (!region_holds(allowed, cell_from(made->from)) ||
        !region_holds(allowed, cell_from(made->to)))
        return fail(error, ISLET_ERROR_ARGUMENT, "a stroke's places must be within +/-%d",
                    LARGEST_NUMBER);
    return !brushes[made->brush].has_radius ||
           (made->radius >= 1 && made->radius <= ISLET_MAX_BRUSH_RADIUS) ||
           fail(error, ISLET_ERROR_ARGUMENT, "a stroke's radius is %g, outside 1 to %d",
                (double)made->radius, ISLET_MAX_BRUSH_RADIUS);
}

bool stroke_check(const islet_world *world, const islet_stroke *made, islet_error *error) {
    if ((unsigned)made->brush >= (unsigned)COUNT_OF(brushes))
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no brush %d", (int)made->brush);
    if ((unsigned)made->mode > (unsigned)brushes[made->brush].last_mode)
        return fail(error, ISLET_ERROR_ARGUMENT, "brush %d has no edit mode %d", (int)made->brush,
                    (int)made->mode);
    if (made->brush == ISLET_BRUSH_MODEL && (!made->model || made->model == world))
        return fail(error, ISLET_ERROR_ARGUMENT, "the model must be another world");
    if (made->brush != ISLET_BRUSH_MODEL && made->mode != ISLET_CARVE && made->what.colour == 0)
        return fail(error, ISLET_ERROR_ARGUMENT, "a brush cannot add or paint air: carve instead");
    return check_numbers(made, error) && voxel_check(made->what, error) &&
           voxel_check(made->gables, error);
}

bool islet_world_stroke(islet_world *world, const islet_stroke *stroke, islet_error *error) {
    return stroke_check(world, stroke, error) && brushes[stroke->brush].apply(world, stroke, error);
}

bool islet_stroke_bounds(const islet_world *world, const islet_stroke *stroke, int min[3],
                         int max[3], islet_error *error) {
    region bounds;
    if (!stroke_check(world, stroke, error) ||
        !brushes[stroke->brush].find_bounds(world, stroke, &bounds, error))
        return false;
    memcpy(min, bounds.min.axis, sizeof bounds.min);
    memcpy(max, bounds.max.axis, sizeof bounds.max);
    return true;
}
