/* One frame: wait, take input, move, draw, and judge the cost. */
#include "base/os/system.h"

#include "viewer/flight.h"
#include "viewer/state.h"

#include <string.h>

static const double LONGEST_STEP = 0.25; /* so that nothing leaps after a stall */
static const double REPORT_SHOWN = 3;    /* seconds, before a benchmark run ends */

static const float NIGHT_HASTE = 4; /* so that most of the time is daylight */

enum { PHOTOGRAPH_SAMPLES = 256 };

islet_frame look_frame(const look *wanted, const islet_world *world) {
    islet_frame frame = islet_frame_defaults(world, wanted->width, wanted->height);
    float aspect = (float)wanted->width / (float)wanted->height;
    frame.camera = wanted->has_camera ? wanted->camera
                   : wanted->wrap     ? camera_over_tiles(world, wanted->camera.fov)
                                      : camera_framing(world, aspect, wanted->camera.fov);
    frame.hour = wanted->hour;
    frame.fog = wanted->fog;
    frame.wrap = wanted->wrap;
    frame.surface = (islet_surface)wanted->surface;
    return frame;
}

typedef struct title {
    char text[320];
} title;

static title title_for(const recipe *what, const char *code) {
    title out;
    snprintf(out.text, sizeof out.text, "Islet - %.300s",
             what->resumed && *code ? code : recipe_name(what).path);
    return out;
}

/* A camera from the command line belongs to the first world, and to islands rolled after it. */
static void reset_camera(viewer *self) {
    const islet_world *world = self->loader.shown.world;
    look wanted = self->desc.look;
    wanted.has_camera &= self->loader.shown.recipe.path == self->desc.recipe.path;
    islet_camera camera = look_frame(&wanted, world).camera;
    self->rig = wanted.wrap && !wanted.has_camera ? rig_start_wrapped(world, camera.fov)
                                                  : rig_start(world, &camera);
    self->rig.touched |= wanted.has_camera;
}

static bool set_up(viewer *self, islet_error *error) {
    const viewer_desc *desc = &self->desc;
    bool smooth = desc->recipe.surface != ISLET_SURFACE_BLOCKS;
    self->overlay = overlay_create(&self->engine->memory, error);
    if (!self->overlay ||
        !display_open(&self->display, self->engine, desc->renderer, desc->recipe.surface,
                      desc->look.width, desc->look.height, title_for(&desc->recipe, "").text,
                      error) ||
        !loader_init(&self->loader, self->engine, &desc->recipe,
                     renderer_needs(self->display.renderer, desc->recipe.surface), error))
        return false;
    self->frame = look_frame(&desc->look, self->loader.shown.world);

    self->governor = governor_start(desc->budget);
    self->governor.level = max_int(desc->quality, 0);
    self->governor.locked = desc->quality >= 0;
    if (desc->renderer == RENDERER_AUTO && self->display.kind == RENDERER_GL && !smooth)
        self->governor.fallback = FALLBACK_UNTRIED;
    self->window = window_get_state(self->display.window);
    self->frame_start = system_seconds();
    reset_camera(self);
    if (smooth && self->display.kind != RENDERER_GL)
        viewer_announce_drawing(self);
    else if (!desc->benchmark)
        viewer_notify(self, "%s", host_greeting(self));
    return true;
}

viewer *viewer_open(islet_engine *engine, const viewer_desc *desc, islet_error *error) {
    viewer *self = NEW(&engine->memory, viewer);
    if (!self) {
        fail_memory(error, "the viewer");
        return NULL;
    }
    self->engine = engine;
    self->desc = *desc;
    self->tools = toolbox_start();
    if (set_up(self, error))
        return self;
    viewer_close(self, NULL);
    return NULL;
}

bool viewer_close(viewer *self, islet_error *error) {
    islet_error why;
    bool kept = viewer_autosave(self, &why);
    if (!kept && error)
        *error = why;
    viewer_stop_playing(self);
    display_close(&self->display);
    loader_free(&self->loader);
    report_free(&self->flight);
    overlay_destroy(self->overlay);
    memory_free(self);
    return kept;
}

/* ---- The frame ---- */

/* False if the first world cannot be built. A later failure is only a notice. */
static bool take_delivery(viewer *self, islet_error *error) {
    bool first = !loader_has_world(&self->loader);
    cell old_size = self->loader.shown.world->size;
    loader_news news = loader_poll(&self->loader, error);
    if (news == LOADER_FAILED && !first)
        viewer_notify(self, "%s", error->message);
    if (news != LOADER_READY)
        return news != LOADER_FAILED || !first;
    viewer_stop_playing(self);
    loader_show_next(&self->loader);
    self->counted_revision = 0;
    self->switching = false;
    self->frame.surface = self->loader.shown.recipe.surface;
    const build *shown = &self->loader.shown;
    window_set_title(self->display.window, title_for(&shown->recipe, shown->world->code).text);
    governor_discount(&self->governor);
    if (self->frame.wrap || shown->recipe.path || shown->world->sea_level == 0 ||
        memcmp(&old_size, &shown->world->size, sizeof old_size) != 0)
        reset_camera(self);
    if (*shown->loaded.note.text) {
        viewer_notify(self, "%s", shown->loaded.note.text);
        fprintf(stderr, "islet: %s: %s\n", recipe_name(&shown->recipe).path,
                shown->loaded.note.text);
    }
    if (first && self->desc.benchmark)
        viewer_start_flight(self);
    return viewer_start_playing(self, error);
}

static void advance(viewer *self, const input *in, double seconds) {
    islet_frame *frame = &self->frame;
    const islet_world *world = self->loader.shown.world;
    bool tracing = self->display.kind == RENDERER_RAYTRACE;
    self->rig.touched |= tracing;
    rig_update(&self->rig, world, in, (float)seconds);
    frame->camera = rig_camera(&self->rig);
    frame->width = self->window.width;
    frame->height = self->window.height;
    if (tracing) /* the world holds still for its photograph */
        return;
    frame->seconds += seconds;
    float haste = frame->hour > 19.5f || frame->hour < 4.5f ? NIGHT_HASTE : 1;
    if (!self->time_paused)
        frame->hour = fmodf(frame->hour + haste * (float)seconds / SECONDS_PER_HOUR, 24);
}

/* Whether this frame would look like the last. Easing never quite stops, so near enough will do. */
static bool is_resting(viewer *self, const islet_frame *frame) {
    const islet_frame *last = &self->last_frame;
    float moved =
        glms_vec3_distance(vec3_from(frame->camera.eye), vec3_from(last->camera.eye)) +
        glms_vec3_distance(vec3_from(frame->camera.target), vec3_from(last->camera.target));
    bool same = moved < 1e-4f * self->rig.pose.distance && frame->width == last->width &&
                frame->height == last->height && frame->hour == last->hour &&
                frame->clouds == last->clouds && self->last_scene == self->loader.shown.scene->id &&
                self->last_revision == self->loader.shown.world->revision &&
                frame->box_count + frame->point_count + last->box_count + last->point_count == 0;
    if (!same)
        self->last_frame = *frame;
    self->last_scene = self->loader.shown.scene->id;
    self->last_revision = self->loader.shown.world->revision;
    return same;
}

static bool draw(viewer *self, islet_error *error) {
    islet_frame frame = self->frame;
    if (viewer_is_flying_path(self))
        flight_frame(self->loader.shown.world, self->flight.count, self->flight.wanted,
                     self->desc.look.hour, &frame);
    if (self->sandbox)
        sandbox_show(self->sandbox, &frame);
    frame.antialias = self->display.renderer->on_gpu;
    if (is_resting(self, &frame) && self->display.kind == RENDERER_RAYTRACE)
        frame.samples = PHOTOGRAPH_SAMPLES;
    else
        quality_apply(viewer_quality(self), &frame);
    viewer_lay_out(self);
    return display_draw(&self->display, self->loader.shown.scene, &frame, self->overlay,
                        self->window, &self->cost, error);
}

static void follow_step(viewer *self, const governor *before) {
    bool fallback_now = governor_uses_fallback(&self->governor);
    if (fallback_now != governor_uses_fallback(before))
        display_use(&self->display, fallback_now ? RENDERER_VOXELSPACE : RENDERER_GL, NULL);
    if (self->desc.verbose)
        fprintf(stderr, "governor: %s\n", governor_describe_step(before, &self->governor).text);
}

static void govern(viewer *self, bool disturbed, double interval) {
    double work = self->cost.work;
    history_add(&self->history, work > 0 ? work : interval, interval);
    if (work == 0)
        work = governor_work_from_interval(&self->governor, interval, self->window.refresh_seconds);
    governor before = self->governor;
    if (disturbed || self->loader.loading || !self->window.focused || viewer_governor_rests(self) ||
        self->display.exposures > 0)
        governor_discount(&self->governor);
    else if (governor_observe(&self->governor, work, interval))
        follow_step(self, &before);
}

static bool is_finished(viewer *self) {
    if ((self->quitting || self->window.closing) && viewer_may_leave(self))
        return true;
    self->quitting = false;
    window_stay_open(self->display.window);
    if (!self->desc.benchmark)
        return self->desc.frames > 0 && self->frames_drawn >= self->desc.frames;
    if (viewer_is_flying_path(self) || !loader_has_world(&self->loader))
        self->flight_end = self->frame_start;
    return self->frame_start > self->flight_end + REPORT_SHOWN;
}

bool viewer_frame(viewer *self, islet_error *error) {
    input in = host_wait_for_turn(self);
    uint64_t allocations = self->engine->memory.count;
    double interval = system_seconds() - self->frame_start;
    self->frame_start += interval;
    self->window = window_get_state(self->display.window);
    for (int i = 0; i < in.press_count; i++)
        viewer_press(self, in.presses[i]);
    if (in.dropped)
        viewer_load_file(self, in.dropped);
    if (!take_delivery(self, error))
        return false;
    viewer_catch_up(self);
    viewer_play(self, &in, fmin(interval, LONGEST_STEP));
    if (self->window.visible) {
        advance(self, &in, fmin(interval, LONGEST_STEP));
        if (!draw(self, error))
            return false;
        if (self->desc.verbose && self->frames_drawn == 0 && self->display.kind != RENDERER_GL &&
            loader_has_world(&self->loader))
            fprintf(stderr, "islet: presenting through %s\n",
                    presenter_method(self->display.presenter));
        self->frames_drawn += loader_has_world(&self->loader);
        govern(self, in.disturbed, interval);
        if (viewer_is_flying_path(self))
            viewer_time_flight(self, interval, self->engine->memory.count - allocations);
    }
    error->status = ISLET_OK;
    return !is_finished(self);
}
