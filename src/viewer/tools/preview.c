/* The ghost is an instance: of the model in hand, or of a small world that the draft is made in. It
 * is made again only when the draft changes. */
#include "viewer/tools/preview.h"

#include "viewer/modes.h"

/* A larger one would hold up the frame, and gets only its outline. */
enum { LARGEST_GHOST = 1 << 21 };

static const uint32_t LINE = 0xffffffff, LINE_EDGE = 0xa0101828, FAINT_LINE = 0x80ffffff;

/* ---- The ghost ---- */

void ghost_free(ghost *self) {
    islet_world_destroy(self->shape);
    self->shape = NULL;
    self->made = (islet_stroke){0};
}

/* Whether the draft is more than the voxel under the cursor, or a ball round it. */
static bool has_extent(const toolbox *tools) {
    const islet_stroke *stroke = &tools->draft.stroke;
    if (!tools->draft.is_shown || tools->is_picking)
        return false;
    return stroke->model || memcmp(stroke->from, stroke->to, sizeof stroke->to) != 0 ||
           tools->draft.stage == DRAFT_PULLING;
}

static bool voxels_match(islet_voxel a, islet_voxel b) {
    return a.colour == b.colour && a.glow == b.glow && a.glass == b.glass && a.metal == b.metal;
}

static bool strokes_look_alike(const islet_stroke *a, const islet_stroke *b) {
    return a->brush == b->brush && a->radius == b->radius && voxels_match(a->what, b->what) &&
           voxels_match(a->gables, b->gables) && memcmp(a->from, b->from, sizeof a->from) == 0 &&
           memcmp(a->to, b->to, sizeof a->to) == 0;
}

/* Out of memory, there is only the outline. */
static void make_shape(viewer *app, islet_stroke stroke) {
    ghost *self = &app->tools.ghost;
    stroke_shift(&stroke, cell_scaled(self->bounds.min, -1));
    if (strokes_look_alike(&stroke, &self->made))
        return;
    ghost_free(self);
    self->made = stroke;
    self->shape = islet_world_create(app->engine, region_sides(self->bounds).axis, NULL);
    if (self->shape)
        islet_world_stroke(self->shape, &stroke, NULL);
}

void ghost_update(viewer *app) {
    toolbox *tools = &app->tools;
    ghost *self = &tools->ghost;
    const islet_stroke *stroke = &tools->draft.stroke;
    float gap = (float)tools->models.turns - self->turns;
    float seconds = (float)(app->frames.start - self->last_time);
    self->turns += fabsf(gap) < 0.01f ? gap : gap * (1 - exp2f(-seconds / 0.04f));
    self->last_time = app->frames.start;

    if (!has_extent(tools) || !islet_stroke_bounds(app->shown.world, stroke, self->bounds.min.axis,
                                                   self->bounds.max.axis, NULL))
        self->bounds = (region){0};
    if (region_is_empty(self->bounds) || stroke->model || stroke->mode != ISLET_ADD ||
        region_volume(self->bounds) > LARGEST_GHOST)
        ghost_free(self);
    else
        make_shape(app, *stroke);
}

/* It is a shade larger than it will be, or it would flicker against the faces that it shares. */
void tools_add_to_frame(viewer *app, islet_frame *frame) {
    ghost *self = &app->tools.ghost;
    const model_shelf *shelf = &app->tools.models;
    const islet_world *model = self->shape ? self->shape : app->tools.draft.stroke.model;
    int count = frame->instance_count;
    if (!model || region_is_empty(self->bounds) || region_volume(self->bounds) > LARGEST_GHOST ||
        count >= COUNT_OF(self->instances))
        return;
    islet_instance shown = islet_instance_defaults(model);
    vec3s pivot = region_centre(self->shape ? world_region(model) : shelf->bounds);
    memcpy(shown.pivot, pivot.raw, sizeof shown.pivot);
    memcpy(shown.position, region_centre(self->bounds).raw, sizeof shown.position);
    shown.scale = 1 + 0.1f / glms_vec3_max(cell_to_vec3(region_sides(self->bounds)));
    if (!self->shape)
        islet_instance_turn(&shown, (float[]){0, 1, 0}, 90 * self->turns);
    for (int i = 0; i < count; i++)
        self->instances[i] = frame->instances[i];
    self->instances[count] = shown;
    frame->instances = self->instances;
    frame->instance_count = count + 1;
}

/* ---- Outlines ---- */

typedef struct sketch {
    const viewer *app;
    pinhole view;
    overlay *list;
    float scale;
} sketch;

static void join(const sketch *self, vec3s from, vec3s to, float width, uint32_t colour) {
    vec3s a = pixel_of_point(self->app, &self->view, from);
    vec3s b = pixel_of_point(self->app, &self->view, to);
    if (a.z > 0.01f && b.z > 0.01f)
        overlay_line(self->list, a.x, a.y, b.x, b.y, width * self->scale, colour);
}

/* An edge is in front if either of its faces is turned toward the eye. */
static void draw_edges(const sketch *self, region box, bool in_front, float width,
                       uint32_t colour) {
    bool faces_eye[3][2];
    for (int i = 0; i < 3; i++) {
        faces_eye[i][0] = self->view.eye.raw[i] < (float)box.min.axis[i];
        faces_eye[i][1] = self->view.eye.raw[i] > (float)box.max.axis[i];
    }
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 0; axis < 3; axis++) {
            int u = (axis + 1) % 3, v = (axis + 2) % 3;
            bool is_front = faces_eye[u][corner >> u & 1] || faces_eye[v][corner >> v & 1];
            if (!(corner >> axis & 1) && is_front == in_front)
                join(self, cell_to_vec3(region_corner(box, corner)),
                     cell_to_vec3(region_corner(box, corner | 1 << axis)), width, colour);
        }
}

static void draw_box(const sketch *self, region box) {
    draw_edges(self, box, true, 3, LINE_EDGE);
    draw_edges(self, box, true, 1.2f, LINE);
}

static vec3s round_ring(vec3s centre, float radius, int part, int parts) {
    float angle = 2 * PI * (float)part / (float)parts;
    return vec3_muladd(centre, VEC3(cosf(angle), 0, sinf(angle)), radius);
}

static void draw_ring(const sketch *self, vec3s centre, float radius) {
    enum { PARTS = 48 };
    for (int i = 0; i < PARTS; i += 2)
        join(self, round_ring(centre, radius, i, PARTS), round_ring(centre, radius, i + 1, PARTS),
             2, FAINT_LINE);
}

static uint32_t tint_of(const islet_stroke *stroke) {
    return stroke->mode == ISLET_CARVE ? 0x50101828 : 0x70000000 | (stroke->what.colour & 0xffffff);
}

/* A ball, or one that is swept along a line, as a wash of colour. */
static void draw_wash(const sketch *self, const islet_stroke *stroke) {
    vec3s from = centre_of_cell(cell_from(stroke->from));
    vec3s to = centre_of_cell(cell_from(stroke->to));
    vec3s a = pixel_of_point(self->app, &self->view, from);
    vec3s b = pixel_of_point(self->app, &self->view, to);
    if (min_float(a.z, b.z) < 2 * stroke->radius)
        return;
    float pixels = (float)self->app->frame.height / (self->view.spread_y * (a.z + b.z));
    float width = (2 * stroke->radius - 1) * pixels;
    overlay_line(self->list, a.x, a.y, b.x + 0.01f, b.y, width, tint_of(stroke));
}

/* On foot, or from inside it, a brush's reach would be drawn right across the screen. */
static void draw_reach(const sketch *self, const islet_stroke *stroke) {
    const toolbox *tools = &self->app->tools;
    vec3s centre = centre_of_cell(cell_from(stroke->from));
    if (!BRUSHES[toolbox_brush(tools)].has_radius || stroke->radius <= 1 ||
        self->app->camera.mode == CAMERA_WALK ||
        glms_vec3_distance(centre, self->view.eye) < 2 * stroke->radius)
        return;
    if (tools->in_hand != TOOL_SHELL && stroke->brush == ISLET_BRUSH_LINE)
        draw_wash(self, stroke);
    draw_ring(self, centre, stroke->radius);
}

static void draw_extent(const sketch *self, const islet_stroke *stroke, const ghost *preview) {
    region box = preview->bounds;
    if (stroke->brush == ISLET_BRUSH_LINE) {
        if (!preview->shape)
            draw_wash(self, stroke);
        draw_box(self, region_of_cell(cell_from(stroke->from)));
        draw_box(self, region_of_cell(cell_from(stroke->to)));
    } else if (stroke->model) {
        draw_edges(self, box, true, 1.2f, FAINT_LINE);
    } else if (stroke->brush == ISLET_BRUSH_ROOF) {
        box.max.y = box.min.y + 1;
        draw_box(self, box);
    } else {
        if (!preview->shape)
            draw_edges(self, box, false, 1.2f, FAINT_LINE);
        draw_box(self, box);
    }
}

void tools_outline(const viewer *app, overlay *list, float scale) {
    const toolbox *tools = &app->tools;
    sketch self = {app, viewer_pinhole(app), list, scale};
    if (!region_is_empty(tools->ghost.bounds)) {
        draw_extent(&self, &tools->draft.stroke, &tools->ghost);
    } else if (tools->draft.is_shown) {
        if (!tools->is_picking)
            draw_reach(&self, &tools->draft.stroke);
        draw_box(&self, region_of_cell(tools->draft.anchor.voxel));
    }
}
