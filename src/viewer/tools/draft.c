/* The state machine that turns gestures into strokes:
 *
 *   freehand   idle -drag-> dragging -release-> idle
 *   span       idle -drag or click-> spanning -release or click-> idle
 *   pull       the same, but on to pulling -release or click-> idle
 *   carry      idle -release or click-> idle, and by touch through parked
 */
#include "viewer/tools/draft.h"

#include "edit/ground.h"
#include "viewer/modes.h"
#include "world/ray.h"

enum {
    LONGEST_SIDE = 256, /* of a box or a line, whose ghost is made afresh at each change */
    ROOM_HEIGHT = 5,
    PIT_DEPTH = 3,
    CLEARANCE = 3, /* a model is let down from this far above its target */
};

enum { DIGS = 1 << TOOL_DIG, BUILDS = 1 << TOOL_BUILD, PAINTS = 1 << TOOL_PAINT };

const brush_traits BRUSHES[BRUSH_COUNT] = {
    [BRUSH_BALL] = {ISLET_BRUSH_LINE, HANDLING_FREEHAND, DIGS | BUILDS | PAINTS, true},
    [BRUSH_BOX] = {ISLET_BRUSH_BOX, HANDLING_PULL, DIGS | BUILDS | PAINTS, false},
    [BRUSH_ROOM] = {ISLET_BRUSH_ROOM, HANDLING_PULL, BUILDS, false},
    [BRUSH_ROOF] = {ISLET_BRUSH_ROOF, HANDLING_SPAN, BUILDS, false},
    [BRUSH_LINE] = {ISLET_BRUSH_LINE, HANDLING_SPAN, DIGS | BUILDS | PAINTS, true},
    [BRUSH_FILL] = {ISLET_BRUSH_FILL, HANDLING_CLICK, DIGS | BUILDS | PAINTS, false},
    [BRUSH_RAISE] = {ISLET_BRUSH_RAISE, HANDLING_FREEHAND, 1 << TOOL_LAND, true},
    [BRUSH_LOWER] = {ISLET_BRUSH_RAISE, HANDLING_FREEHAND, 1 << TOOL_LAND, true},
    [BRUSH_FLATTEN] = {ISLET_BRUSH_FLATTEN, HANDLING_FREEHAND, 1 << TOOL_LAND, true},
    [BRUSH_MODEL] = {ISLET_BRUSH_MODEL, HANDLING_CARRY, 1 << TOOL_PLACE, false},
    [BRUSH_SHELL] = {ISLET_BRUSH_LINE, HANDLING_CLICK, 1 << TOOL_SHELL, true},
};

/* Paint has no depth to pull. */
static handling handling_of(const toolbox *tools) {
    handling usual = BRUSHES[toolbox_brush(tools)].handling;
    return usual == HANDLING_PULL && tools->in_hand == TOOL_PAINT ? HANDLING_SPAN : usual;
}

/* ---- The stroke that a draft stands for ---- */

static void set_ends(islet_stroke *stroke, cell from, cell to) {
    memcpy(stroke->from, from.axis, sizeof from);
    memcpy(stroke->to, to.axis, sizeof to);
}

static islet_voxel voxel_at_target(const viewer *app, aim_target face) {
    islet_voxel found = islet_world_get(app->shown.world, face.voxel.x, face.voxel.y, face.voxel.z);
    found.flags = islet_voxel_of(found.material).flags;
    return found;
}

/* Building starts in the air before the face, so that radius 1 adds one voxel. */
static cell place_of(const toolbox *tools, aim_target face) {
    return tools->in_hand == TOOL_BUILD ? cell_add(face.voxel, face.normal) : face.voxel;
}

/* Land is shaped from the ground under any tree, and new land is made of that. On the sea it is an
 * islet of grass, and on the floor a lawn. */
static void aim_at_land(const viewer *app, aim_target face, islet_stroke *stroke) {
    const islet_world *world = app->shown.world;
    face.voxel.y = ground_nearest(world, face.voxel) - 1;
    stroke->what = voxel_at_target(app, face);
    if (!face.is_land || stroke->what.colour == 0) {
        stroke->what = islet_voxel_of(ISLET_MATERIAL_GRASS);
        face.voxel.y = world->sea_level;
    }
    set_ends(stroke, face.voxel, face.voxel);
}

static void aim_model(const viewer *app, aim_target face, islet_stroke *stroke) {
    const model_shelf *shelf = &app->tools.models;
    cell at = cell_step(cell_add(face.voxel, face.normal), 1, CLEARANCE);
    stroke->model = shelf->in_hand;
    stroke->quarter_turns = shelf->turns;
    stroke->has_footing = shelf->chosen != MODEL_FILE;
    if (stroke->model)
        at.y =
            islet_world_drop(app->shown.world, stroke->model, cell_to_vec3(at).raw, shelf->turns);
    set_ends(stroke, at, at);
}

static islet_stroke stroke_at(const viewer *app, aim_target face) {
    const toolbox *tools = &app->tools;
    brush kind = toolbox_brush(tools);
    bool carves = tools->in_hand <= TOOL_DIG || kind == BRUSH_LOWER;
    islet_stroke stroke = {.brush = BRUSHES[kind].shape,
                           .mode = carves                         ? ISLET_CARVE
                                   : tools->in_hand == TOOL_PAINT ? ISLET_PAINT
                                                                  : ISLET_ADD,
                           .radius = (float)tools->radii[tools->in_hand],
                           .what = tools->what,
                           .has_footing = face.normal.y > 0};
    set_ends(&stroke, place_of(tools, face), place_of(tools, face));
    if (kind == BRUSH_ROOF)
        stroke.gables = voxel_at_target(app, face);
    else if (kind == BRUSH_MODEL)
        aim_model(app, face, &stroke);
    else if (tools->in_hand == TOOL_LAND)
        aim_at_land(app, face, &stroke);
    return stroke;
}

/* ---- A roof that fits ---- */

static bool is_flat_top(const islet_world *world, cell at) {
    return world_get(world, at) != AIR && world_get(world, cell_above(at)) == AIR;
}

/* The rectangle round a voxel that is a flat top, with nothing beside it at that level. */
static bool find_flat_top(const islet_world *world, cell start, region *top) {
    enum { WIDEST = 64 };
    *top = region_of_cell(start);
    for (int axis = 0; axis < 3; axis += 2) {
        int back = 0, ahead = 0;
        while (back < WIDEST && is_flat_top(world, cell_step(start, axis, -back - 1)))
            back++;
        while (ahead < WIDEST && is_flat_top(world, cell_step(start, axis, ahead + 1)))
            ahead++;
        top->min.axis[axis] -= back;
        top->max.axis[axis] += ahead;
    }
    region around = {cell_add(top->min, CELL(-1, 0, -1)), cell_add(top->max, CELL(1, 0, 1))};
    FOR_EACH_CELL (at, around)
        if (region_holds(*top, at) ? !is_flat_top(world, at) : world_get(world, at) != AIR)
            return false;
    return region_volume(*top) > 1;
}

static bool fit_roof(const viewer *app, aim_target face, islet_stroke *stroke) {
    region top;
    if (stroke->brush != ISLET_BRUSH_ROOF || !find_flat_top(app->shown.world, face.voxel, &top))
        return false;
    set_ends(stroke, cell_above(top.min), cell_add(top.max, CELL(-1, 0, -1)));
    return true;
}

/* ---- Following the cursor ---- */

/* Hillsides are stairs, and a press on a riser is meant for the ground. A room always stands on the
 * ground, and a roof goes on top of whichever wall is aimed at. */
static aim_target as_meant(const viewer *app, aim_target face) {
    const islet_world *world = app->shown.world;
    brush kind = toolbox_brush(&app->tools);
    cell before = cell_add(face.voxel, face.normal);
    bool is_riser = face.normal.y == 0 && is_flat_top(world, face.voxel) &&
                    is_flat_top(world, cell_beneath(before));
    if (kind == BRUSH_ROOF) {
        while (is_firm_at(world, cell_above(face.voxel)))
            face.voxel.y++;
    } else if (kind == BRUSH_ROOM && !is_riser && world_get(world, face.voxel) != AIR) {
        face.voxel = CELL(before.x, ground_beneath(world, before) - 1, before.z);
    } else if (kind != BRUSH_ROOM && !(kind == BRUSH_BOX && is_riser)) {
        return face;
    }
    face.normal = CELL(0, 1, 0);
    return face;
}

/* At the cursor. */
static bool aim_anew(const viewer *app, aim_target *face) {
    bool is_found = aim_at(app, viewer_aim(app), face);
    if (is_found)
        *face = as_meant(app, *face);
    return is_found;
}

static cell within_reach(cell at, cell anchor) {
    for (int i = 0; i < 3; i++)
        at.axis[i] = anchor.axis[i] +
                     clamp_int(at.axis[i] - anchor.axis[i], 1 - LONGEST_SIDE, LONGEST_SIDE - 1);
    return at;
}

/* A line goes to what is under the cursor, or up into the sky. A rectangle stays in the plane of
 * its first face, but paint on the ground follows the lie of the land. */
static void follow_span(viewer *app) {
    toolbox *tools = &app->tools;
    draft *self = &tools->draft;
    screen_point at = viewer_aim(app);
    cell start = place_of(tools, self->anchor), corner = self->corner;
    aim_target face = self->anchor, under;
    bool has_target = aim_at(app, at, &under);
    if (toolbox_brush(tools) == BRUSH_LINE) {
        if (has_target)
            corner = place_of(tools, under);
        else
            aim_upright(app, at, start, &corner);
    } else if (tools->in_hand == TOOL_PAINT && face.normal.y > 0 && has_target) {
        corner = under.voxel;
    } else if (aim_in_plane(app, at, face, &face.voxel)) {
        corner = place_of(tools, face);
    }
    self->corner = within_reach(corner, start);
}

static cell pull_direction(const toolbox *tools) {
    return cell_scaled(tools->draft.anchor.normal, tools->in_hand == TOOL_DIG ? -1 : 1);
}

/* The far face keeps pace with the cursor. Seen end on it hardly moves, so then up is outward. */
static void follow_pull(viewer *app) {
    enum { MIN_PIXELS = 4 };
    draft *self = &app->tools.draft;
    pinhole view = viewer_pinhole(app);
    vec3s corner = centre_of_cell(self->corner);
    vec3s near = pixel_of_point(app, &view, corner);
    vec3s far = pixel_of_point(app, &view,
                               glms_vec3_add(corner, cell_to_vec3(pull_direction(&app->tools))));
    if (app->input.aims_at_centre || near.z < 0.5f || far.z < 0.5f)
        return;
    float side_on = (float)app->frame.height / (2 * view.spread_y * near.z);
    ui_point way = {far.x - near.x, far.y - near.y};
    if (hypotf(way.x, way.y) < side_on / 3)
        way = (ui_point){0, -side_on};
    float length = hypotf(way.x, way.y);
    ui_point from = pixel_of_aim(app, self->cursor), to = pixel_of_aim(app, viewer_aim(app));
    float pixels = ((to.x - from.x) * way.x + (to.y - from.y) * way.y) / length;
    int pulled = (int)roundf(pixels / max_float(length, MIN_PIXELS));
    self->height = clamp_int(self->height_at_cursor + pulled, 1, LONGEST_SIDE);
}

/* Sets `stroke` from the rest, so that it follows a change of colour, size or turn too. */
static void restate(viewer *app) {
    toolbox *tools = &app->tools;
    draft *self = &tools->draft;
    if (self->stage == DRAFT_DRAGGING)
        return;
    self->stroke = stroke_at(app, self->anchor);
    if (self->stage == DRAFT_SPANNING || self->stage == DRAFT_PULLING)
        set_ends(&self->stroke, cell_from(self->stroke.from),
                 cell_add(self->corner, cell_scaled(pull_direction(tools), self->height - 1)));
    else
        fit_roof(app, self->anchor, &self->stroke);
}

void draft_follow(viewer *app, bool has_cursor) {
    draft *self = &app->tools.draft;
    if (!app->input.is_grabbed) { /* a panel may have taken the release */
        self->is_pressed = false;
        if (self->stage == DRAFT_DRAGGING)
            self->stage = DRAFT_IDLE;
    }
    if (self->stage == DRAFT_IDLE)
        self->is_shown = has_cursor && aim_anew(app, &self->anchor);
    else if (has_cursor && self->stage == DRAFT_SPANNING)
        follow_span(app);
    else if (has_cursor && self->stage == DRAFT_PULLING)
        follow_pull(app);
    if (self->is_shown)
        restate(app);
}

/* ---- Freehand ---- */

/* Parts are half a radius apart. Across a gap, as over the edge of a cliff, they are not joined. */
static void drag_to(viewer *app, aim_target face) {
    toolbox *tools = &app->tools;
    draft *self = &tools->draft;
    islet_stroke part = self->stroke;
    cell at = place_of(tools, face);
    if (part.brush == ISLET_BRUSH_FLATTEN)
        at.y = part.from[1];
    vec3s step = glms_vec3_sub(cell_to_vec3(at), cell_to_vec3(self->corner));
    float gap = part.brush == ISLET_BRUSH_LINE ? glms_vec3_norm(step) : hypotf(step.x, step.z);
    if (gap < max_float(part.radius / 2, 1))
        return;
    bool is_joined = part.brush == ISLET_BRUSH_LINE && gap < 2 * part.radius + 8;
    set_ends(&part, is_joined ? self->corner : at, at);
    part.continues = true;
    self->anchor = face;
    self->corner = at;
    set_ends(&self->stroke, at, at);
    submit_stroke(app, &part, false);
}

/* In short steps, so that a quick hand still follows the land. */
static void follow_drag(viewer *app) {
    enum { STEP_PIXELS = 6, MAX_STEPS = 32 };
    draft *self = &app->tools.draft;
    screen_point from = self->cursor, to = viewer_aim(app);
    ui_point a = pixel_of_aim(app, from), b = pixel_of_aim(app, to);
    int steps = clamp_int((int)hypotf(b.x - a.x, b.y - a.y) / STEP_PIXELS, 1, MAX_STEPS);
    for (int i = 1; i <= steps; i++) {
        float share = (float)i / (float)steps;
        aim_target face;
        if (aim_at(app, (screen_point){mix(from.x, to.x, share), mix(from.y, to.y, share)}, &face))
            drag_to(app, face);
    }
    self->cursor = to;
}

/* ---- From stage to stage ---- */

static void anchor_at(viewer *app, aim_target face, draft_stage stage) {
    draft *self = &app->tools.draft;
    self->stage = DRAFT_IDLE;
    self->anchor = face;
    self->corner = place_of(&app->tools, face);
    self->height = 1;
    self->is_shown = true;
    restate(app);
    self->stage = stage;
}

static void finish(viewer *app) {
    toolbox *tools = &app->tools;
    restate(app);
    islet_stroke made = tools->draft.stroke;
    tools->draft = (draft){0};
    if (made.brush == ISLET_BRUSH_MODEL && !made.model)
        return;
    submit_stroke(app, &made, toolbox_brush(tools) == BRUSH_BALL);
    if (made.brush == ISLET_BRUSH_MODEL)
        models_vary(app);
}

static void prompt(viewer *app, const char *by_mouse, const char *by_touch, const char *by_keys) {
    viewer_notify(app, "%s",
                  app->input.aims_at_centre     ? by_keys
                  : app->display.state.by_touch ? by_touch
                                                : by_mouse);
}

static void start_pull_here(viewer *app) {
    draft *self = &app->tools.draft;
    self->cursor = viewer_aim(app);
    self->height_at_cursor = self->height;
}

static void end_span(viewer *app) {
    toolbox *tools = &app->tools;
    draft *self = &tools->draft;
    follow_span(app);
    if (handling_of(tools) != HANDLING_PULL) {
        finish(app);
        return;
    }
    self->stage = DRAFT_PULLING;
    if (self->anchor.normal.y > 0 && tools->in_hand == TOOL_DIG)
        self->height = PIT_DEPTH;
    else if (toolbox_brush(tools) == BRUSH_ROOM)
        self->height = ROOM_HEIGHT;
    start_pull_here(app);
    prompt(app, "Move to pull it to size, then click", "Drag to pull it to size, or tap",
           "+ and - pull it to size, then Enter");
}

static bool is_aimed_at_parked(const viewer *app) {
    region box;
    pinhole view = viewer_pinhole(app);
    screen_point at = viewer_aim(app);
    if (!islet_stroke_bounds(app->shown.world, &app->tools.draft.stroke, box.min.axis, box.max.axis,
                             NULL))
        return false;
    ray line = ray_from(view.eye.raw, pinhole_ray(&view, at.x, at.y).raw);
    float enters = 0, leaves = RAY_NEVER;
    for (int i = 0; i < 3; i++) {
        enters = max_float(enters, ray_enters(&line, i, box.min.axis[i], box.max.axis[i]));
        leaves = min_float(leaves, ray_leaves(&line, i, box.min.axis[i], box.max.axis[i]));
    }
    return enters < leaves;
}

/* A finger cannot hover, so it gets a look at the model first. */
static void set_down(viewer *app) {
    if (app->display.state.by_touch && !app->input.aims_at_centre) {
        app->tools.draft.stage = DRAFT_PARKED;
        viewer_notify(app, "Turn it or move it, then tap it");
    } else {
        finish(app);
    }
}

static bool click_anew(viewer *app) {
    draft *self = &app->tools.draft;
    handling use = handling_of(&app->tools);
    aim_target face;
    if (!aim_anew(app, &face))
        return false;
    anchor_at(app, face, DRAFT_IDLE);
    if (use == HANDLING_CARRY) {
        set_down(app);
    } else if (use < HANDLING_SPAN || fit_roof(app, face, &self->stroke)) {
        finish(app);
    } else {
        self->stage = DRAFT_SPANNING;
        prompt(app, "Now click the other end", "Now tap the other end",
               "Aim at the other end, then Enter");
    }
    return true;
}

static bool click(viewer *app) {
    draft *self = &app->tools.draft;
    self->is_pressed = false;
    if (self->stage == DRAFT_SPANNING)
        end_span(app);
    else if (self->stage == DRAFT_PULLING ||
             (self->stage == DRAFT_PARKED && is_aimed_at_parked(app)))
        finish(app);
    else if (self->stage != DRAFT_DRAGGING)
        return click_anew(app);
    return true;
}

static bool press(viewer *app) {
    draft *self = &app->tools.draft;
    if (self->stage == DRAFT_PULLING) {
        if (!app->display.state.by_touch)
            follow_pull(app);
        start_pull_here(app);
    }
    if (self->stage == DRAFT_SPANNING || self->stage == DRAFT_PULLING)
        return true;
    self->cursor = viewer_aim(app);
    self->is_pressed = handling_of(&app->tools) != HANDLING_CLICK &&
                       aim_anew(app, &self->pressed) && self->pressed.is_land;
    return self->is_pressed;
}

static void start_drag(viewer *app) {
    draft *self = &app->tools.draft;
    handling use = handling_of(&app->tools);
    anchor_at(app, self->pressed,
              use == HANDLING_SPAN || use == HANDLING_PULL ? DRAFT_SPANNING : DRAFT_IDLE);
    if (use != HANDLING_FREEHAND)
        return;
    self->is_pressed = submit_stroke(app, &self->stroke, false);
    self->stage = self->is_pressed ? DRAFT_DRAGGING : DRAFT_IDLE;
}

static void drag_on(viewer *app) {
    draft *self = &app->tools.draft;
    if (self->is_pressed && (self->stage == DRAFT_IDLE || self->stage == DRAFT_PARKED))
        start_drag(app);
    if (self->stage == DRAFT_DRAGGING)
        follow_drag(app);
    else if (self->stage == DRAFT_PULLING)
        follow_pull(app);
}

static void release(viewer *app) {
    draft *self = &app->tools.draft;
    bool was_pressed = self->is_pressed;
    self->is_pressed = false;
    if (self->stage == DRAFT_DRAGGING)
        *self = (draft){0};
    else if (self->stage == DRAFT_SPANNING)
        end_span(app);
    else if (self->stage == DRAFT_PULLING)
        finish(app);
    else if (was_pressed && handling_of(&app->tools) == HANDLING_CARRY)
        click_anew(app);
}

/* A second finger undoes only what the first began, so one can look round between two taps. */
bool draft_take_gesture(viewer *app, gesture made) {
    draft *self = &app->tools.draft;
    switch (made) {
    case GESTURE_PRESS:
        return press(app);
    case GESTURE_CLICK:
        return click(app);
    case GESTURE_DOUBLE_CLICK: /* it would stand a second house or roof on the first */
        if (self->stage == DRAFT_IDLE && handling_of(&app->tools) >= HANDLING_SPAN)
            break;
        return click(app);
    case GESTURE_DRAG:
        drag_on(app);
        break;
    case GESTURE_RELEASE:
        release(app);
        break;
    default:
        if (self->is_pressed && self->stage != DRAFT_PARKED)
            draft_cancel(app);
    }
    return true;
}

void draft_confirm(viewer *app) {
    if (app->tools.draft.stage >= DRAFT_PULLING)
        finish(app);
}

bool draft_pull(viewer *app, int step) {
    draft *self = &app->tools.draft;
    if (self->stage != DRAFT_PULLING)
        return false;
    self->height = clamp_int(self->height + step, 1, LONGEST_SIDE);
    start_pull_here(app);
    return true;
}

/* While the world is being saved or grown it cannot change, and the stroke is left for undo. */
bool draft_cancel(viewer *app) {
    draft_stage stage = app->tools.draft.stage;
    if (stage == DRAFT_DRAGGING && viewer_can_edit(app) && !growth_is_awaited(&app->tools.growth))
        islet_sim_cancel_stroke(app->sim);
    app->tools.draft = (draft){0};
    return stage != DRAFT_IDLE;
}

void draft_shift(draft *self, cell by) {
    self->pressed.voxel = cell_add(self->pressed.voxel, by);
    self->anchor.voxel = cell_add(self->anchor.voxel, by);
    self->corner = cell_add(self->corner, by);
    stroke_shift(&self->stroke, by);
}
