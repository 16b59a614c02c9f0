/* The viewer's frame: take the events, update the mode, play, move, draw, and judge the cost. */
#include "viewer/viewer.h"

#include "base/os/system.h"
#include "terrain/terrain.h"
#include "viewer/controls.h"

static const double LONGEST_STEP = 0.25; /* so that nothing leaps after a stall */
static const double REPORT_SHOWN = 3;    /* seconds, before a benchmark run ends */
static const double UNFOCUSED_INTERVAL = 0.1, IDLE_INTERVAL = 0.25;
static const double SECONDS_BEFORE_IDLE = 0.5; /* in which a slow start may add up to a pixel */
static const float NIGHT_SPEED = 4;            /* so that most of the time is daylight */

/* A slow day starts with a quarter of an hour of afternoon. */
static const float DAY_SPEEDS[] = {[DAY_STILL] = 0, [DAY_SLOW] = 1.0f / 20, [DAY_QUICK] = 1};

enum { PHOTOGRAPH_SAMPLES = 256 };

/* ---- Opening and closing ---- */

/* An empty world the size of the first, to show until that is ready. */
static bool show_open_water(viewer *self, const world_source *first, islet_error *error) {
    const islet_terrain_desc *terrain = &first->terrain;
    document *doc = &self->shown;
    doc->source = *first;
    int size[] = {terrain->size, terrain_height(terrain), terrain->size};
    doc->world = islet_world_create(self->engine, size, error);
    if (!doc->world || !islet_world_set_sea_level(doc->world, terrain_sea_level(terrain), error))
        return false;
    islet_world_set_seed(doc->world, terrain->seed);
    doc->scene = islet_scene_create(doc->world, error);
    return doc->scene != NULL;
}

static const char *greeting(const viewer *self) {
    if (self->settings.wrap)
        return "WASD flies  ·  R and F rise and sink  ·  Drag to look";
    if (self->display.state.by_touch)
        return "Drag to orbit  ·  Tap to fire  ·  Roll the die for a new island";
    return "Drag to orbit  ·  Click to fire  ·  N for a new island";
}

static bool set_up(viewer *self, const world_source *first, islet_error *error) {
    const settings *wanted = &self->settings;
    bool may_give_way = self->options.preferences && !self->options.renderer_is_given;
    if (!display_open(&self->display, self->engine, wanted, title_for(first, "").text, may_give_way,
                      error) ||
        !hud_init(&self->hud, self->engine, self->display.window, error) ||
        !show_open_water(self, first, error))
        return false;
    self->navigation.first_file = first->file;
    self->frame = settings_frame(wanted, self->shown.world);
    viewer_frame_world(self);

    bool may_fall_back = wanted->renderer == RENDERER_AUTO && self->display.kind == RENDERER_GL;
    viewer_restart_governor(self, may_fall_back ? FALLBACK_UNTRIED : FALLBACK_NONE);
    viewer_start_loading(self, first);
    if (self->mode != MODE_LOADING)
        return fail_memory(error, "the world");
    self->frames.start = system_seconds();
    if (*self->preferences.complaint.text)
        viewer_notify(self, "%s", self->preferences.complaint.text);
    else if (wanted->renderer == RENDERER_GL && self->display.kind != RENDERER_GL)
        viewer_notify(self, "OpenGL cannot run here, so Voxel Space draws");
    else if (wanted->surface != ISLET_SURFACE_BLOCKS && self->display.kind == RENDERER_RAYTRACE)
        viewer_announce_drawing(self);
    else if (!self->options.benchmark)
        viewer_notify(self, "%s", greeting(self));
    hud_describe(self);
    return true;
}

viewer *viewer_open(islet_engine *engine, const world_source *first, const settings *wanted,
                    const viewer_options *options, islet_error *error) {
    viewer *self = NEW(&engine->memory, viewer);
    if (!self) {
        fail_memory(error, "the viewer");
        return NULL;
    }
    self->engine = engine;
    self->options = *options;
    self->settings = *wanted;
    self->tools = toolbox_start();
    self->photo = photo_start();
    self->exporting.desc = islet_export_defaults();
    if (options->preferences)
        self->preferences = *options->preferences;
    if (set_up(self, first, error))
        return self;
    viewer_close(self, NULL);
    return NULL;
}

bool viewer_close(viewer *self, islet_error *error) {
    islet_error why;
    bool saved = viewer_save_before_ending(self, &why);
    if (!saved && error)
        *error = why;
    viewer_enter(self, MODE_PLAYING, NULL);
    chores_collect(self, INFINITY);
    memory_free(self->chores.items);
    preferences_flush(&self->preferences);
    question_drop(&self->question);
    thumbnails_free(&self->thumbnails);
    tools_free(self);
    statistics_free(&self->statistics);
    islet_sim_destroy(self->sim);
    islet_history_destroy(self->history);
    islet_saver_destroy(self->saves.saver);
    display_close(&self->display);
    document_free(&self->shown);
    memory_free(self->navigation.back.items);
    hud_free(&self->hud);
    memory_free(self);
    return saved;
}

/* ---- Input ---- */

/* A click beside most panels only closes them. What the tools do not take moves the camera. */
static void handle_gesture(viewer *self, gesture made) {
    ui_place panel = self->hud.panel;
    if (panel != PLACE_NONE && !panel_stays_open(panel) && made != GESTURE_CANCEL) {
        if (made == GESTURE_CLICK || made == GESTURE_DOUBLE_CLICK)
            hud_open(self, PLACE_NONE);
        return;
    }
    if (made == GESTURE_CLICK && viewer_recapture_mouse(self))
        return;
    if (made == GESTURE_CLICK || made == GESTURE_RELEASE)
        hud_end_notice(&self->hud);
    bool is_taken = photo_is_on(&self->photo)
                        ? photo_take_gesture(self, made)
                        : !self->settings.wrap && tools_take_gesture(self, made);
    if (made == GESTURE_PRESS)
        self->input.is_grabbed = is_taken;
    else if (made == GESTURE_DOUBLE_CLICK && !is_taken)
        viewer_approach(self);
}

/* Keys that fly or walk do nothing else. */
static void handle_key(viewer *self, key_event press) {
    bool moves =
        self->camera.mode != CAMERA_ORBIT && !press.control && input_move_at(press.position);
    if (!moves && controls_press(self, press))
        hud_describe(self);
}

static void handle_event(viewer *self, const event *next) {
    if (next->kind == EVENT_EXPOSE || next->kind == EVENT_WINDOW_CHANGE)
        self->contents.is_intact = false;
    if (hud_take_event(self, next))
        return;
    gesture made = input_handle(&self->input, next, &self->display.state, self->frames.start);
    if (made != GESTURE_NONE)
        handle_gesture(self, made);
    else if (next->kind == EVENT_KEY_PRESS)
        handle_key(self, next->key);
    else if (next->kind == EVENT_DROP && !tools_take_file(self, next->path))
        viewer_open_file(self, next->path);
    else if (next->kind == EVENT_WINDOW_CHANGE || next->kind == EVENT_FOCUS_LOST)
        governor_discount(&self->governor);
}

static void handle_events(viewer *self) {
    event_queue *events = window_poll(self->display.window, 0);
    self->display.state = window_get_state(self->display.window);
    for (event next; event_queue_pop(events, &next);) {
        self->frames.last_stir = self->frames.start;
        handle_event(self, &next);
    }
    question_poll(self);
    viewer_follow_capture(self);
    if (self->display.state.closing) {
        window_stay_open(self->display.window);
        viewer_request(self, (request){.kind = REQUEST_QUIT});
    }
}

/* ---- The frame ---- */

static void play(viewer *self, double seconds) {
    islet_error error;
    if (!islet_sim_step(self->sim, seconds, &error))
        viewer_notify(self, "%s", error.message);
    if (self->mode == MODE_PLAYING && viewer_is_settled(self) &&
        autosave_is_due(&self->saves, &self->shown, system_seconds()))
        viewer_start_autosave(self);
}

static void advance_clocks(viewer *self, double seconds) {
    float *hour = &self->settings.hour;
    float speed =
        (*hour > 19.5f || *hour < 4.5f ? NIGHT_SPEED : 1) * DAY_SPEEDS[self->settings.day];
    self->frame.seconds += seconds;
    *hour = fmodf(*hour + speed * (float)seconds / SECONDS_PER_HOUR, 24);
}

/* Under the ray tracer, and in photo mode, the world holds still for its picture. */
static void advance(viewer *self, const camera_input *moves, double seconds) {
    bool holds_still = self->display.kind == RENDERER_RAYTRACE || photo_is_on(&self->photo);
    self->camera.touched |= holds_still;
    self->camera.is_paused = self->settings.time_paused;
    camera_control_update(&self->camera, self->shown.world, moves, (float)seconds);
    if (!holds_still && !self->settings.time_paused)
        advance_clocks(self, seconds);
    islet_frame *frame = &self->frame;
    frame->camera = camera_control_view(&self->camera);
    frame->width = self->display.state.width;
    frame->height = self->display.state.height;
    frame->hour = self->settings.hour;
    frame->clouds = self->settings.clouds;
    frame->fog = self->settings.fog;
    frame->exposure = self->settings.exposure;
}

/* The viewer's frames hold nothing else, so it all fits. */
void viewer_show_sim(viewer *self, islet_frame *frame) {
    if (self->sim)
        islet_sim_show(self->sim, frame, NULL);
}

static picture_state next_picture(viewer *self) {
    picture_state next = {self->frame, self->shown.scene->id, self->shown.world->revision,
                          self->display.kind, viewer_quality(self)};
    if (self->mode == MODE_BENCHMARK) {
        viewer_aim_benchmark(self, &next.frame);
    } else {
        viewer_show_sim(self, &next.frame);
        tools_add_to_frame(self, &next.frame);
        photo_adjust_frame(self, &next.frame);
    }
    next.frame.antialias = self->display.renderer->on_gpu;
    return next;
}

/* Whether a picture at rest has more to gain from being drawn again. The statistics would have no
 * frames to measure. */
static bool wants_more_frames(const viewer *self) {
    const display *output = &self->display;
    refining_stage stage = output->refining.stage;
    if (output->kind == RENDERER_RAYTRACE && (stage == REFINING_OFF || stage == REFINING_ON))
        return true;
    return output->renderer->stats.is_streaming || self->settings.show_statistics ||
           self->mode == MODE_BENCHMARK;
}

static bool draw_if_changed(viewer *self, islet_error *error) {
    window_contents *shown = &self->contents;
    picture_state next = next_picture(self);
    bool is_at_rest = pictures_look_alike(&next, &shown->picture);
    if (!is_at_rest)
        refining_stop(&self->display.refining);
    stage_clock_enter(&self->display.clock, STAGE_INTERFACE);
    hud_describe(self);
    hud_paint(self);
    uint64_t overlay_now = overlay_hash(self->hud.overlay);
    if (is_at_rest && shown->is_intact && overlay_now == shown->overlay_hash &&
        !wants_more_frames(self))
        return true;

    /* Comparing with where it came to rest lets a slow drift add up. */
    if (!is_at_rest)
        shown->picture = next;
    if (is_at_rest && self->display.kind == RENDERER_RAYTRACE)
        next.frame.samples = PHOTOGRAPH_SAMPLES;
    else
        quality_apply(next.quality, &next.frame);
    shown->overlay_hash = overlay_now;
    shown->is_intact = display_draw(&self->display, self->shown.scene, &next.frame,
                                    self->hud.overlay, &self->statistics.cost, error);
    self->frames.drawn++;
    self->frames.last_stir = self->frames.start;
    return shown->is_intact;
}

static void follow_governor(viewer *self, const governor *before) {
    bool falls_back = governor_uses_fallback(&self->governor);
    if (falls_back != governor_uses_fallback(before)) {
        if (falls_back)
            self->before_trial = self->display.kind;
        self->display.automatic = falls_back ? RENDERER_VOXELSPACE : self->before_trial;
        viewer_prepare(self, PREPARE_FOR_GOVERNOR);
    }
    if (self->options.verbose)
        fprintf(stderr, "governor: %s\n", governor_describe_step(before, &self->governor).text);
}

static void govern(viewer *self, double interval) {
    const window_state *state = &self->display.state;
    double work = self->statistics.cost.work;
    if (work == 0)
        work = governor_work_from_interval(&self->governor, interval, state->refresh_seconds);
    bool is_typical = (viewer_can_edit(self) || self->mode == MODE_BENCHMARK) && state->focused &&
                      self->display.refining.stage == REFINING_OFF;
    governor before = self->governor;
    if (!is_typical || self->settings.quality != QUALITY_AUTO || viewer_governor_rests(self))
        governor_discount(&self->governor);
    else if (governor_observe(&self->governor, work, interval))
        follow_governor(self, &before);
}

static void count_frame(viewer *self) {
    if (!viewer_has_world(self))
        return;
    if (self->options.verbose && self->frames.count == 0 && self->display.kind != RENDERER_GL)
        fprintf(stderr, "islet: presenting through %s\n",
                presenter_method(self->display.presenter));
    self->frames.count++;
}

static bool is_finished(viewer *self) {
    if (self->has_quit)
        return true;
    if (!self->options.benchmark)
        return self->options.frames > 0 && self->frames.count >= self->options.frames;
    if (self->mode == MODE_BENCHMARK || !viewer_has_world(self))
        self->frames.benchmark_end = self->frames.start;
    return self->frames.start > self->frames.benchmark_end + REPORT_SHOWN;
}

bool viewer_is_idle(const viewer *self) {
    bool is_busy = !viewer_can_edit(self) || islet_sim_activity(self->sim) != ISLET_SIM_QUIET ||
                   self->requests.count > 0 || self->chores.count > 0 ||
                   hud_is_busy(&self->hud, self->frames.start);
    return !is_busy && self->frames.start > self->frames.last_stir + SECONDS_BEFORE_IDLE;
}

/* The interval before a frame tells of its cost only if the frame before was drawn too. */
static bool show(viewer *self, double interval, islet_error *error) {
    int drawn = self->frames.drawn;
    if (!draw_if_changed(self, error))
        return false;
    bool was_skipped = self->frames.drawn == drawn;
    if (was_skipped || self->frames.last_was_skipped)
        governor_discount(&self->governor);
    else
        govern(self, interval);
    self->frames.last_was_skipped = was_skipped;
    return true;
}

bool viewer_frame(viewer *self, islet_error *error) {
    uint64_t allocations = self->engine->memory.count;
    double interval = system_seconds() - self->frames.start, step = fmin(interval, LONGEST_STEP);
    if (viewer_is_idle(self)) /* a key that ends the wait was not held all through it */
        step = fmin(step, self->display.state.refresh_seconds);
    self->frames.start += interval;

    stage_clock_enter(&self->display.clock, STAGE_INTERFACE);
    handle_events(self);
    stage_clock_enter(&self->display.clock, STAGE_SIMULATION);
    camera_input moves = input_take_camera(&self->input, &self->display.state);
    if (!viewer_update_mode(self, error))
        return false;
    viewer_serve_requests(self);
    chores_collect(self, 0);
    preferences_save_when_due(self);
    thumbnails_update(self);
    tools_update(self);
    photo_update(self);
    if (viewer_can_edit(self))
        play(self, step);
    viewer_follow_materials(self);
    if (self->display.state.visible) {
        advance(self, &moves, step);
        if (!show(self, interval, error))
            return false;
        count_frame(self);
    }
    statistics_end_frame(self, self->engine->memory.count - allocations);
    error->status = ISLET_OK;
    return !is_finished(self);
}

/* With vsync the swap has waited already. Pacing just under its rate serves where it has not. */
void viewer_wait_for_turn(viewer *self) {
    const window_state *state = &self->display.state;
    double interval = state->focused ? 0.97 * state->refresh_seconds : UNFOCUSED_INTERVAL;
    if (self->mode == MODE_SETTLING || self->mode == MODE_PREPARING ||
        (self->mode == MODE_WORKING && self->job->runs_between_frames))
        return; /* their work is done between frames */
    if (!state->visible || viewer_is_idle(self))
        window_poll(self->display.window, IDLE_INTERVAL);
    else if (self->mode != MODE_BENCHMARK)
        system_sleep(self->frames.start + interval - system_seconds());
}
