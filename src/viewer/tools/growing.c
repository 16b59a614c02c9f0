/* Growing is a job: a larger copy of the world gets a scene of its own while the old one is still
 * drawn, and then takes its place. So it can fail or be cancelled with nothing lost. */
#include "viewer/tools/growing.h"

#include "viewer/modes.h"
#include "world/growth.h"

static void drop_held(growth *self, size_t count) {
    if (count == 0)
        return;
    for (size_t i = 0; i < count; i++)
        islet_world_destroy((islet_world *)self->held.items[i].stroke.model);
    self->held.count -= count;
    memmove(self->held.items, self->held.items + count, self->held.count * sizeof(held_stroke));
}

void growth_free(growth *self) {
    drop_held(self, self->held.count);
    memory_free(self->held.items);
    *self = (growth){0};
}

/* ---- One stroke ---- */

/* Returns whether the world must grow for the stroke, and can. */
static bool needs_room(viewer *app, const islet_stroke *stroke) {
    const islet_world *world = app->shown.world;
    cell *size = &app->tools.growth.size;
    region bounds;
    if (stroke->mode != ISLET_ADD || stroke->brush == ISLET_BRUSH_FILL ||
        !islet_stroke_bounds(world, stroke, bounds.min.axis, bounds.max.axis, NULL))
        return false;
    bool fits = islet_world_size_for(world, bounds.min.axis, bounds.max.axis, size->axis);
    if (memcmp(size, &world->size, sizeof *size) != 0)
        return true;
    if (!fits && bounds.max.y > size->y)
        viewer_notify(app, "The world can grow no taller than %d voxels", ISLET_MAX_HEIGHT);
    else if (!fits)
        viewer_notify(app, "The world can grow no wider: the limit is %d voxels", ISLET_MAX_SIZE);
    return false;
}

static bool hand_over(viewer *app, const held_stroke *next) {
    const islet_stroke *stroke = &next->stroke;
    vec3s centre = centre_of_cell(cell_from(stroke->from));
    islet_error error;
    bool is_taken = next->is_ball ? islet_sim_brush(app->sim, stroke->mode, centre.raw,
                                                    stroke->radius, stroke->what, &error)
                                  : islet_sim_stroke(app->sim, stroke, &error);
    if (!is_taken)
        viewer_notify(app, "%s", error.message);
    return is_taken;
}

/* ---- The job ---- */

typedef struct growing {
    const islet_world *world;
    cell size;
    unsigned needs;
    document grown; /* only its world and its scene */
} growing;

static bool copy_world(task *work) {
    growing *self = work->context;
    self->grown.world = islet_world_grown(self->world, self->size.axis, &work->error);
    return self->grown.world != NULL;
}

static bool make_scene(task *work) {
    growing *self = work->context;
    self->grown.scene = islet_scene_create(self->grown.world, &work->error);
    return self->grown.scene &&
           task_delegate(work, scene_update_task(self->grown.scene, self->needs));
}

static void release(void *context) {
    document_free(&((growing *)context)->grown);
}

static task *start_growing(viewer *app, const char *path) {
    static const task_stage stages[] = {{copy_world, 1}, {make_scene, 3}, {0}};
    (void)path;
    growing start = {
        app->shown.world, app->tools.growth.size,
        .needs = renderer_needs(app->display.renderer, app->frame.surface, app->settings.lod)};
    return task_create(app->engine, stages, &start, sizeof start, release);
}

static void move_point(float point[3], cell by) {
    for (int i = 0; i < 3; i++)
        point[i] += (float)by.axis[i];
}

/* So that nothing moves on the screen. */
static void follow_voxels(viewer *app, cell shift) {
    camera_control *camera = &app->camera;
    float *points[] = {camera->pose.target.raw, camera->home.target.raw, camera->walker.feet,
                       camera->walker.eye,      app->frame.camera.eye,   app->frame.camera.target};
    for (int i = 0; i < COUNT_OF(points); i++)
        move_point(points[i], shift);
    draft_shift(&app->tools.draft, shift);
    for (size_t i = 0; i < app->tools.growth.held.count; i++)
        stroke_shift(&app->tools.growth.held.items[i].stroke, shift);
}

/* The simulation is at rest, so a new one loses nothing but its debris. */
static bool replace_world(viewer *app, document *grown, islet_error *error) {
    document *shown = &app->shown, *old = NEW(&app->engine->memory, document);
    if (!old)
        return fail_memory(error, "a larger world");
    islet_sim *sim = islet_sim_move(app->sim, grown->world, error);
    if (!sim) {
        memory_free(old);
        return false;
    }
    follow_voxels(app, growth_shift(shown->world->size, grown->world->size));
    *old = (document){.world = shown->world, .scene = shown->scene, .successor = shown->successor};
    chore_discard(app, (leftovers){.sim = app->sim, .saver = app->saves.saver, .doc = old});
    shown->world = grown->world;
    shown->scene = grown->scene;
    shown->successor = NULL;
    *grown = (document){0};
    app->sim = sim;
    app->saves.saver = NULL;
    statistics_forget_world(&app->statistics);
    return true;
}

static void hand_over_held(viewer *app);

static void finish_growing(viewer *app, task *work) {
    islet_error error;
    if (!replace_world(app, &((growing *)work->context)->grown, &error)) {
        viewer_notify(app, "%s", error.message);
        return;
    }
    cell size = app->shown.world->size;
    viewer_notify(app, "The world has grown to %d × %d × %d", size.x, size.y, size.z);
    hand_over_held(app);
}

static const viewer_job GROWING = {"Making room", start_growing, finish_growing, false};

/* Up to the first that needs more room still. */
static void hand_over_held(viewer *app) {
    growth *self = &app->tools.growth;
    size_t done = 0;
    while (done < self->held.count && !needs_room(app, &self->held.items[done].stroke))
        hand_over(app, &self->held.items[done++]);
    drop_held(self, done);
    if (growth_is_awaited(self))
        viewer_request_job(app, &GROWING, "");
}

static bool hold(viewer *app, held_stroke next) {
    bool has_model = next.stroke.model != NULL;
    islet_world *copy = has_model ? islet_world_copy(next.stroke.model, NULL) : NULL;
    next.stroke.model = copy;
    if ((copy || !has_model) && APPEND(&app->engine->memory, app->tools.growth.held, next))
        return true;
    islet_world_destroy(copy);
    viewer_notify(app, "not enough memory");
    return false;
}

bool submit_stroke(viewer *app, const islet_stroke *stroke, bool is_ball) {
    held_stroke next = {*stroke, is_ball};
    if (growth_is_awaited(&app->tools.growth))
        return hold(app, next);
    if (!needs_room(app, stroke))
        return hand_over(app, &next);
    if (!hold(app, next))
        return false;
    viewer_request_job(app, &GROWING, "");
    return true;
}

void growth_update(viewer *app) {
    growth *self = &app->tools.growth;
    if (!growth_is_awaited(self) || app->mode != MODE_PLAYING || app->requests.count > 0)
        return;
    drop_held(self, self->held.count);
    app->tools.draft = (draft){0};
}
