/* The viewer's state machine: what starts each mode, and what happens when its task ends. The
 * settings say what the user wants drawn, and every way back to playing catches up with them. */
#include "viewer/modes.h"

#include "base/os/system.h"
#include "scene/lod_selection.h"

/* Long enough for a default island, which is then on show in the very next frame. */
static const double FIRST_WAIT = 0.012;

/* What each frame gives to a task that runs on the frame's own thread. */
static const double SECONDS_PER_FRAME = 0.025;

static const double SECONDS_BEFORE_PROGRESS = 0.25;

void viewer_enter(viewer *self, viewer_mode mode, task *work) {
    if (self->mode == MODE_LOADING)
        chore_discard(self, (leftovers){.maker = self->work, .doc = self->navigation.next});
    else
        task_destroy(self->work);
    if (self->mode == MODE_BENCHMARK)
        viewer_leave_benchmark(self);
    governor_discount(&self->governor);
    self->mode = mode;
    self->mode_started = system_seconds();
    self->work = work;
}

/* ---- The world on show ---- */

/* A camera from the command line belongs to the first world, and to islands rolled after it. */
static void start_camera(viewer *self, settings wanted) {
    const islet_world *world = self->shown.world;
    wanted.width = max_int(self->display.state.width, 1);
    wanted.height = max_int(self->display.state.height, 1);
    wanted.has_camera &=
        strcmp(self->shown.source.file.path, self->navigation.first_file.path) == 0;
    islet_frame usual = settings_frame(&wanted, world);
    islet_camera camera = usual.camera;
    self->frame.grain = usual.grain; /* its default depends on the world too */
    self->camera = wanted.wrap && !wanted.has_camera
                       ? camera_control_start_wrapped(world, camera.fov)
                       : camera_control_start(world, &camera);
    self->camera.touched |= wanted.has_camera || settings_take_saved_camera(&wanted, world);
}

void viewer_frame_world(viewer *self) {
    start_camera(self, self->settings);
}

void viewer_reset_view(viewer *self) {
    settings wanted = self->settings;
    wanted.has_camera = false;
    wanted.frames_afresh = true;
    start_camera(self, wanted);
    self->camera.touched = !wanted.wrap;
}

/* A walker's target is a little way ahead, and the lens is the usual one. */
void viewer_note_view(viewer *self) {
    islet_camera camera = camera_control_view(&self->camera);
    camera.fov = self->camera.fov;
    if (!self->settings.wrap)
        islet_world_set_view(self->shown.world, &camera, self->settings.hour, NULL);
}

window_title title_for(const world_source *source, const char *code) {
    window_title title;
    snprintf(title.text, sizeof title.text, "Islet - %.300s",
             source->resumed && *code ? code : source_name(source).path);
    return title;
}

/* ---- Preparing ---- */

void viewer_announce_drawing(viewer *self) {
    renderer_kind kind = self->display.kind;
    const char *remark = "";
    if (self->frame.surface != ISLET_SURFACE_BLOCKS && kind == RENDERER_RAYTRACE)
        remark = ", which draws blocks until you let go";
    else if (kind == RENDERER_RAYTRACE)
        remark = ". Let go, and it refines";
    viewer_notify(self, "Surface: %s. Renderer: %s%s", surface_names[self->frame.surface],
                  renderer_names[kind], remark);
}

void viewer_restart_governor(viewer *self, fallback last_resort) {
    self->governor = governor_start(1.0 / self->settings.target_fps);
    self->governor.level = max_int(self->settings.quality, QUALITY_HIGH);
    self->governor.fallback = last_resort;
}

static bool draws_as_wanted(viewer *self) {
    return self->frame.surface == self->settings.surface &&
           self->display.kind == display_wanted(&self->display, &self->settings);
}

/* When the governor's trial of Voxel Space is over and has failed. */
static void drop_trial(viewer *self) {
    if (self->display.kind == RENDERER_VOXELSPACE)
        return;
    self->display.automatic = self->display.kind;
    self->governor.fallback = FALLBACK_NONE;
    display_forget(&self->display, RENDERER_VOXELSPACE);
    scene_keep_only(self->shown.scene, renderer_needs(self->display.renderer, self->frame.surface,
                                                      self->settings.lod));
}

/* Once the user has changed either, the governor no longer picks a renderer. */
static void draw_as_wanted(viewer *self) {
    bool is_change = !draws_as_wanted(self);
    display_use(&self->display, display_wanted(&self->display, &self->settings), NULL);
    self->frame.surface = self->settings.surface;
    if (self->prepare_cause == PREPARE_FOR_GOVERNOR) {
        drop_trial(self);
    } else if (self->prepare_cause == PREPARE_FOR_PHOTO) {
        viewer_restart_governor(self, FALLBACK_NONE);
    } else if (is_change || self->prepare_cause == PREPARE_FOR_USER) {
        viewer_restart_governor(self, FALLBACK_NONE);
        viewer_announce_drawing(self);
    }
    self->prepare_cause = PREPARE_NOTHING;
}

static unsigned needs_as_wanted(viewer *self) {
    renderer_kind kind = display_wanted(&self->display, &self->settings);
    return renderer_needs(self->display.made[kind], self->settings.surface, self->settings.lod);
}

/* The task that readies a document for what the settings ask. */
static task *task_for(viewer *self, document *doc) {
    return document_task(self->engine, doc, self->settings.surface, needs_as_wanted(self));
}

static void give_up_preparing(viewer *self, const char *why) {
    viewer_notify(self, "%s", why);
    viewer_enter(self, MODE_PLAYING, NULL);
    if (self->prepare_cause == PREPARE_FOR_GOVERNOR)
        drop_trial(self);
    self->prepare_cause = PREPARE_NOTHING;
    self->settings.surface = self->frame.surface;
    if (!draws_as_wanted(self))
        self->settings.renderer = self->display.kind;
}

void viewer_prepare(viewer *self, prepare_cause cause) {
    self->prepare_cause = cause;
    if (self->mode != MODE_PLAYING && self->mode != MODE_PREPARING)
        return;
    viewer_enter(self, MODE_PREPARING, task_for(self, &self->shown));
    if (!self->work)
        give_up_preparing(self, "not enough memory");
}

void viewer_follow_materials(viewer *self) {
    enum { CHUNKS_IN_A_FRAME = 64 };
    islet_scene *scene = self->shown.scene;
    if (scene->is_retiring || !scene_lacks_materials(scene) ||
        world_chunk_count(scene->world) <= CHUNKS_IN_A_FRAME)
        return;
    scene->is_retiring = true;
    viewer_prepare(self, self->prepare_cause == PREPARE_NOTHING ? PREPARE_FOR_MATERIALS
                                                                : self->prepare_cause);
}

/* With levels of detail, meshes are made when they are first seen, and a renderer's first frame has
 * none to stand in for them. Returns whether that frame can now be drawn. If memory runs out, it is
 * left to say so. */
static bool mesh_the_view(viewer *self, double until) {
    const islet_frame *frame = &self->frame;
    unsigned needs = needs_as_wanted(self);
    if (!(needs & NEEDS_LEVELS) || !scene_update(self->shown.scene, needs, NULL))
        return true;
    pinhole camera = pinhole_for(&frame->camera, frame->width, frame->height);
    lod_view view = lod_view_for(&camera, frame->height);
    view.patience = until - system_seconds();
    bool is_ready = false;
    return !lod_prefetch(self->shown.scene->meshes, &view, &is_ready) || is_ready;
}

/* It changes the scene that is being drawn, so it runs between frames and not beside them. The
 * crossings that it may add are no edit, and need no autosave. */
static void continue_preparing(viewer *self) {
    const islet_world *world = self->shown.world;
    bool was_saved = self->saves.saved_revision == world->revision;
    double until = system_seconds() + SECONDS_PER_FRAME;
    islet_task_run(self->work, SECONDS_PER_FRAME);
    if (was_saved)
        self->saves.saved_revision = world->revision;

    if (self->work->state == TASK_FAILED) {
        give_up_preparing(self, self->work->error.message);
    } else if (self->work->state == TASK_DONE && mesh_the_view(self, until)) {
        viewer_enter(self, MODE_PLAYING, NULL);
        draw_as_wanted(self);
    }
}

/* ---- Jobs ---- */

void viewer_start_job(viewer *self, const viewer_job *job, const char *path) {
    task *work = job->start(self, path);
    if (!work) {
        viewer_notify(self, "not enough memory");
        return;
    }
    viewer_enter(self, MODE_WORKING, work);
    self->job = job;
    if (!job->runs_between_frames)
        task_submit(work, PRIORITY_LOW);
}

static bool job_has_ended(viewer *self, double wait) {
    return islet_task_run(self->work, self->job->runs_between_frames ? SECONDS_PER_FRAME : wait);
}

/* The viewer is playing again by the time that the job hears of its end. */
static void finish_job(viewer *self) {
    task *work = self->work;
    self->work = NULL;
    viewer_enter(self, MODE_PLAYING, NULL);
    if (work->state == TASK_DONE)
        self->job->finish(self, work);
    else if (work->state == TASK_FAILED)
        viewer_notify(self, "%s", work->error.message);
    task_destroy(work);
}

/* ---- Settling ---- */

static void continue_settling(viewer *self) {
    islet_error error;
    double deadline = self->requests.quit_deadline, until = system_seconds() + SECONDS_PER_FRAME;
    if (deadline > 0 && system_seconds() > deadline)
        islet_sim_stop(self->sim);
    while (!viewer_has_landed(self) && system_seconds() < until)
        if (!islet_sim_hurry(self->sim, &error))
            viewer_notify(self, "%s", error.message);
    if (viewer_has_landed(self))
        viewer_enter(self, MODE_PLAYING, NULL);
}

/* ---- Loading ---- */

static void start_loading(viewer *self, const world_source *source, bool is_back) {
    navigation *way = &self->navigation;
    document *next = NEW(&self->engine->memory, document);
    task *work = next ? task_for(self, next) : NULL;
    if (!work) {
        memory_free(next);
        viewer_notify(self, "not enough memory");
        return;
    }
    next->source = *source;
    viewer_enter(self, MODE_LOADING, work);
    way->next = next;
    way->next_source = *source;
    way->next_is_back = is_back;
    islet_task_start(work);
    islet_task_run(work, FIRST_WAIT);
}

void viewer_start_loading(viewer *self, const world_source *source) {
    start_loading(self, source, false);
}

void viewer_start_going_back(viewer *self) {
    const navigation *way = &self->navigation;
    if (way->back.count == 0)
        viewer_notify(self, "This is the first island");
    else
        start_loading(self, &way->back.items[way->back.count - 1], true);
}

/* With no memory for it, there is only one way back fewer. */
static void remember_shown(viewer *self) {
    navigation *way = &self->navigation;
    if (way->back.count == MAX_BACK_STEPS) {
        way->back.count--;
        memmove(way->back.items, way->back.items + 1, way->back.count * sizeof(world_source));
    }
    (void)APPEND(&self->engine->memory, way->back, self->shown.source);
}

/* False, with nothing changed, when out of memory. */
static bool replace_shown(viewer *self, islet_error *error) {
    navigation *way = &self->navigation;
    islet_sim_desc rules = islet_sim_defaults();
    rules.gravity = source_gravity(&way->next->source, ISLET_GRAVITY_TUMBLE);
    rules.events = false;
    rules.history = islet_history_create(way->next->world, 0, error);
    islet_sim *sim = rules.history ? islet_sim_create(way->next->world, &rules, error) : NULL;
    if (!sim) {
        islet_history_destroy(rules.history);
        return false;
    }
    if (!way->next_is_back && viewer_has_world(self))
        remember_shown(self);
    document old = self->shown;
    self->shown = *way->next;
    *way->next = old;
    chore_discard(self, (leftovers){NULL, self->sim, self->history, self->saves.saver, way->next});
    way->next = NULL;
    self->sim = sim;
    self->history = rules.history;
    self->saves = save_state_for(&self->shown);
    self->warned_revision = 0;
    statistics_forget_world(&self->statistics);
    tools_forget_world(self);
    if (self->question.extension) /* it was about writing the last world */
        question_drop(&self->question);
    return true;
}

/* Once the user has taken the camera, no new island turns by itself. */
static void introduce_shown(viewer *self) {
    const document *doc = &self->shown;
    bool was_touched = self->camera.touched && !self->settings.wrap;
    window_set_title(self->display.window, title_for(&doc->source, doc->world->code).text);
    viewer_frame_world(self);
    self->camera.touched |= was_touched;
    self->settings.hour = settings_frame(&self->settings, doc->world).hour;
    self->settings.has_hour = false;
    draw_as_wanted(self);
    if (*doc->report.note.text) {
        viewer_notify(self, "%s", doc->report.note.text);
        fprintf(stderr, "islet: %s: %s\n", source_name(&doc->source).path, self->hud.notice);
    }
}

static bool finish_loading(viewer *self, islet_error *error) {
    navigation *way = &self->navigation;
    bool is_first = !viewer_has_world(self);
    *error = self->work->error;
    if (way->next_is_back) /* even after a failure, or a lost file would bar the way for good */
        way->back.count--;
    bool is_shown = self->work->state == TASK_DONE && replace_shown(self, error);
    viewer_enter(self, MODE_PLAYING, NULL);

    if (is_shown) {
        if (!is_first)
            hud_end_notice(&self->hud);
        introduce_shown(self);
        recent_add(self, &self->shown.source);
        if (is_first && self->options.benchmark)
            viewer_start_benchmark(self);
    } else if (!is_first) {
        viewer_notify(self, "%s", error->message);
    }
    return is_shown || !is_first;
}

/* ---- Any mode ---- */

bool viewer_shows_progress(const viewer *self) {
    if (self->mode == MODE_SETTLING || self->mode == MODE_SAVING)
        return system_seconds() > self->mode_started + SECONDS_BEFORE_PROGRESS;
    return self->work != NULL;
}

/* A save or a job is reading the world, so its mode lasts until its task has ended. */
bool viewer_cancel(viewer *self) {
    bool is_own_benchmark = self->mode == MODE_BENCHMARK && !self->options.benchmark;
    if (!viewer_has_world(self) || self->requests.quit_deadline > 0 ||
        !(viewer_shows_progress(self) || is_own_benchmark))
        return false;
    bool was_leaving = self->mode == MODE_SAVING && self->save_cause == SAVE_TO_LEAVE;
    if (self->mode == MODE_SETTLING || was_leaving)
        viewer_drop_request(self);
    if (was_leaving)
        self->save_cause = SAVE_IN_PASSING;
    if (self->mode == MODE_PREPARING)
        give_up_preparing(self, "Cancelled");
    else if (self->mode == MODE_SAVING || self->mode == MODE_WORKING)
        islet_task_cancel(self->work);
    else
        viewer_enter(self, MODE_PLAYING, NULL);
    viewer_notify(self, "Cancelled");
    return true;
}

bool viewer_update_mode(viewer *self, islet_error *error) {
    double wait = jobs_run_in_background(self->engine->jobs) ? 0 : SECONDS_PER_FRAME;
    if (self->mode == MODE_LOADING && task_wait(self->work, wait))
        return finish_loading(self, error);
    if (self->mode == MODE_PREPARING)
        continue_preparing(self);
    else if (self->mode == MODE_SETTLING)
        continue_settling(self);
    else if (self->mode == MODE_SAVING && task_wait(self->work, wait))
        viewer_finish_saving(self);
    else if (self->mode == MODE_WORKING && job_has_ended(self, wait))
        finish_job(self);
    else if (self->mode == MODE_BENCHMARK)
        viewer_update_benchmark(self);
    return true;
}
