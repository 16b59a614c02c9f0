/* The strokes of islet_sim_stroke(): making one with its consequences, and the undo step that a run
 * of them shares. */
#include "base/error.h"
#include "edit/brushes.h"
#include "sim/simulation.h"

#include <string.h>

bool islet_sim_stroke(islet_sim *sim, const islet_stroke *made, islet_error *error) {
    if (!stroke_check(sim->world, made, error) || !sim_check_room(sim, error))
        return false;
    stroke change = {.kind = STROKE_DRAWN, .mode = made->mode, .drawn = *made};
    change.where.radius = made->brush == ISLET_BRUSH_LINE ? made->radius : 0;
    for (int i = 0; i < 3; i++)
        change.where.centre[i] = (float)made->to[i] + 0.5f;
    change.drawn.model = NULL;
    if (made->brush == ISLET_BRUSH_MODEL) {
        change.drawn.model = islet_world_copy(made->model, error);
        if (!change.drawn.model)
            return false;
    }
    sim_forget_withdrawn(sim);
    sim_enqueue(sim, change);
    return true;
}

/* The index of the last waiting stroke that starts a run; -1 if there is none. */
static int waiting_run(const islet_sim *self) {
    int at = self->waiting_count - 1;
    while (at >= 0 && (self->waiting[at].kind != STROKE_DRAWN || self->waiting[at].drawn.continues))
        at--;
    return at;
}

void islet_sim_cancel_stroke(islet_sim *sim) {
    if (!sim->history)
        return;
    int start = waiting_run(sim), kept = max_int(start, 0);
    for (int i = kept; i < sim->waiting_count; i++)
        if (sim->waiting[i].kind == STROKE_DRAWN)
            stroke_free(&sim->waiting[i]);
        else
            sim->waiting[kept++] = sim->waiting[i];
    sim->waiting_count = kept;
    if (start < 0 && sim->step_is_drawn)
        sim_roll_back(sim);
}

bool islet_sim_cast_under(const islet_sim *sim, const float origin[3], const float direction[3],
                          float reach, islet_hit *hit) {
    if (sim->history && sim->step_is_drawn && waiting_run(sim) < 0)
        return history_cast_before(sim->history, origin, direction, reach, hit);
    return islet_world_cast(sim->world, origin, direction, reach, hit);
}

/* ---- Making one ---- */

typedef struct footprint {
    const islet_world *world;
    const islet_stroke *made;
    region bounds;
} footprint;

/* A line's box may be far larger than the line, so that is covered with balls. */
static bool visit_footprint(const footprint *self, int margin, row_visitor *visit, void *context) {
    const islet_stroke *made = self->made;
    if (made->brush != ISLET_BRUSH_LINE)
        return visit_region(self->world, region_grow(self->bounds, margin), visit, context);
    vec3s from = centre_of_cell(cell_from(made->from)), to = centre_of_cell(cell_from(made->to));
    float length = glms_vec3_distance(from, to);
    int steps = max_int((int)ceilf(length / made->radius), 1);
    sphere ball = {.radius =
                       hypotf(made->radius + (float)margin, length / (float)steps / 2) + 0.5f};
    for (int i = length > 0 ? 0 : 1; i <= steps; i++) {
        memcpy(ball.centre, glms_vec3_lerp(from, to, (float)i / (float)steps).raw,
               sizeof ball.centre);
        if (!visit_sphere(self->world, ball, visit, context))
            return false;
    }
    return true;
}

static bool stir(const footprint *self, collapse *after) {
    return !self->world->palette.has_liquid || visit_footprint(self, 0, stir_row, after);
}

bool drawn_stroke_apply(islet_world *world, islet_stroke made, collapse *after,
                        islet_error *error) {
    if (!after || made.mode == ISLET_PAINT)
        return islet_world_stroke(world, &made, error);
    substance what = substance_from_public(made.what);
    if (substance_is_spring(what))
        made.what.flags |= VOXEL_LOOSE;
    footprint place = {world, .made = &made};
    if (!islet_stroke_bounds(world, &made, place.bounds.min.axis, place.bounds.max.axis, error))
        return false;
    bool empties = made.mode == ISLET_CARVE || made.brush == ISLET_BRUSH_FLATTEN;
    bool wets = made.mode == ISLET_ADD && finish_is_liquid(what.finish);
    if (empties && !stir(&place, after))
        return fail_memory(error, "the edit");
    if (!islet_world_stroke(world, &made, error))
        return false;
    bool shakes = (made.mode == ISLET_CARVE || wets) && collapse_tumbles(after);
    bool fine = (!wets || stir(&place, after)) &&
                visit_footprint(&place, 1, shakes ? shake_row : wake_row, after);
    if (fine && shakes && made.brush == ISLET_BRUSH_LINE) {
        vec3s end = centre_of_cell(cell_from(made.to));
        fine = stalks_watch(&after->stalks, (sphere){{end.x, end.y, end.z}, made.radius});
    }
    return fine || fail_memory(error, "the edit");
}
