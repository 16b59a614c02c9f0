/* Makes and loads the models. Reading a file and drawing a picture are chores. */
#include "viewer/tools/models.h"

#include "viewer/modes.h"
#include "viewer/portrait.h"

static void take_up(viewer *app, islet_world *model, int number) {
    model_shelf *self = &app->tools.models;
    islet_world_destroy(self->in_hand);
    self->in_hand = model;
    self->bounds = world_solid_bounds(model);
    self->chosen = number;
    if (app->tools.draft.stroke.model)
        app->tools.draft.stroke.model = model;
}

void models_choose(viewer *app, int number) {
    model_shelf *self = &app->tools.models;
    islet_error error;
    islet_world *model = islet_model_create(app->engine, number, self->variety, &error);
    if (model)
        take_up(app, model, number);
    else
        viewer_notify(app, "%s", error.message);
}

void models_vary(viewer *app) {
    model_shelf *self = &app->tools.models;
    self->variety++;
    if (self->chosen != MODEL_FILE)
        models_choose(app, self->chosen);
}

/* ---- Files ---- */

typedef struct model_loading {
    path_buffer path;
    int number;      /* among the files that have been asked for */
    document loaded; /* only its world and its report */
} model_loading;

static bool load(task *work) {
    model_loading *self = work->context;
    return task_delegate(work,
                         document_load_task(work->engine, &self->loaded, self->path.path, NULL));
}

static void release_loading(void *context) {
    document_free(&((model_loading *)context)->loaded);
}

static void report_loading(viewer *app, const task *work) {
    model_shelf *self = &app->tools.models;
    model_loading *done = work->context;
    const char *name = path_leaf(done->path.path);
    if (done->number != self->files_asked)
        return;
    if (work->state != TASK_DONE) {
        viewer_notify(app, "%s", work->error.message);
    } else if (region_is_empty(world_solid_bounds(done->loaded.world))) {
        viewer_notify(app, "%s: it has no voxels", name);
    } else {
        take_up(app, done->loaded.world, MODEL_FILE);
        done->loaded.world = NULL;
        snprintf(self->file_name, sizeof self->file_name, "%.255s", name);
        const char *remark = done->loaded.report.note.text;
        viewer_notify(app, "%s is in hand%s%s", name, *remark ? ": " : "", remark);
    }
}

void models_open(viewer *app, const char *path) {
    static const task_stage stages[] = {{load, 1}, {0}};
    model_loading start = {path_copy(path), .number = ++app->tools.models.files_asked};
    task *work = task_create(app->engine, stages, &start, sizeof start, release_loading);
    if (work)
        chore_start(app, work, report_loading);
    else
        viewer_notify(app, "not enough memory");
}

/* ---- Pictures ---- */

static islet_frame portrait_frame(const islet_world *model) {
    enum { FOV = 20 };
    islet_frame frame = islet_frame_defaults(model, PORTRAIT_WIDTH, PORTRAIT_HEIGHT);
    region bounds = world_solid_bounds(model);
    vec3s sides = cell_to_vec3(region_sides(bounds));
    float extent = sides.y + 0.3f * hypotf(sides.x, sides.z);
    orbit_pose pose = {region_centre(bounds), -0.6f, 0.32f,
                       0.54f * extent / tanf(glm_rad(FOV / 2.0f))};
    frame.camera = camera_at(pose, FOV);
    frame.hour = 14;
    frame.fog = 0;
    frame.clouds = false;
    frame.transparent = true;
    frame.supersample = 2;
    return frame;
}

static bool draw(task *work) {
    portrait *self = work->context;
    document *doc = &self->doc;
    islet_error *error = &work->error;
    doc->world = islet_model_create(work->engine, self->number, 0, error);
    doc->scene = doc->world ? islet_scene_create(doc->world, error) : NULL;
    self->renderer = doc->scene ? islet_renderer_create_raytrace(work->engine, error) : NULL;
    if (!self->renderer)
        return false;
    islet_frame frame = portrait_frame(doc->world);
    return portrait_draw(self, &frame, error);
}

/* One that fails is not tried again. */
static void hang(viewer *app, const task *work) {
    model_shelf *self = &app->tools.models;
    portrait *made = work->context;
    self->is_drawing = false;
    self->pictures_made++;
    if (work->state == TASK_DONE) {
        self->pictures[made->number] = made->picture;
        made->picture = (image){0};
    }
}

void models_update(viewer *app) {
    static const task_stage stages[] = {{draw, 1}, {0}};
    model_shelf *self = &app->tools.models;
    if (app->hud.panel != PANEL_MODELS || self->is_drawing || self->pictures_made == MODEL_COUNT)
        return;
    portrait start = {.number = self->pictures_made};
    task *work = task_create(app->engine, stages, &start, sizeof start, portrait_release);
    self->is_drawing = work != NULL;
    if (work)
        chore_start(app, work, hang);
    app->frames.last_stir = app->frames.start;
}

void models_free(model_shelf *self) {
    islet_world_destroy(self->in_hand);
    for (int i = 0; i < MODEL_COUNT; i++)
        image_free(&self->pictures[i]);
}
