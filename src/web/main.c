/* The program in a page: it starts the viewer, follows the address, and recovers from failures. */
#include "base/os/text.h"
#include "platform/web/page.h"
#include "terrain/terrain.h"
#include "viewer/commands.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

/* Anyone can send a link, and following one should not take all of a phone's memory. */
enum { LARGEST_SIZE = 2048 };

static viewer *app;

/* ---- Worlds ---- */

static world_source random_island(void) {
    world_source source = {.terrain = islet_terrain_defaults()};
    source_roll(&source);
    return source;
}

static void write_address(bool corrects) {
    page_set_code(viewer_destination(app).path, corrects);
}

/* Of a code that is well formed, whatever its limits. */
static long size_in(const char *code) {
    long size = islet_terrain_defaults().size;
    for (const char *word = code; (word = strcasestr(word, "-s")); word++)
        if (isdigit((unsigned char)word[2]))
            size = strtol(word + 2, NULL, 10);
    return size;
}

static bool read_code(const char *code, islet_terrain_desc *terrain, islet_error *error) {
    bool parsed = islet_terrain_parse(code, terrain, error);
    if (!parsed && error->status != ISLET_ERROR_LIMIT)
        return false;
    long size = size_in(code);
    if (size < ISLET_MIN_SIZE || size > LARGEST_SIZE)
        return fail(error, ISLET_ERROR_LIMIT, "size %ld is outside a browser's limits of %d to %d",
                    size, ISLET_MIN_SIZE, LARGEST_SIZE);
    return parsed;
}

void app_open(const char *code) {
    world_source next = source_like(&app->shown.source);
    islet_error error;
    if (*code && !read_code(code, &next.terrain, &error)) {
        page_say(error.message);
    } else if (*code && strcmp(source_name(&next).path, viewer_destination(app).path) != 0) {
        next.latest = source_name(&next); /* storage.c looks for edits under it */
        viewer_load(app, &next);
    }
    write_address(true);
}

void app_open_version(const char *key) {
    world_source next = source_like(&app->shown.source);
    next.latest = path_copy(key);
    viewer_load(app, &next);
}

void app_save(bool is_ending) {
    islet_error error;
    if (!(is_ending ? viewer_save_before_ending(app, &error) : viewer_autosave(app, &error)))
        viewer_notify(app, "%s", error.message);
}

/* ---- Renderers ---- */

/* Even in software, as one thread of Voxel Space is no sure gain: the governor may still try it. */
static bool take_up_webgl(void) {
    if (!display_use(&app->display, RENDERER_GL, NULL))
        return false;
    app->display.automatic = RENDERER_GL;
    app->settings.renderer = RENDERER_AUTO;
    viewer_restart_governor(app, FALLBACK_UNTRIED);
    return true;
}

static bool give_up_webgl(void) {
    if (app->display.kind == RENDERER_GL && !display_use(&app->display, RENDERER_VOXELSPACE, NULL))
        return false;
    display_forget(&app->display, RENDERER_GL);
    app->display.automatic = RENDERER_VOXELSPACE;
    app->settings.renderer = app->display.kind;
    viewer_restart_governor(app, FALLBACK_NONE);
    return true;
}

void app_set_webgl(bool usable) {
    if (give_up_webgl())
        viewer_notify(app, usable && take_up_webgl()
                               ? "WebGL is back"
                               : "WebGL has stopped. Drawing with Voxel Space");
}

/* ---- Buttons ---- */

static void add_buttons(void) {
    for (int position = 1, added = 1; added > 0; position++) {
        added = 0;
        for (const command *row = commands; row->name || row->label; row++)
            if (row->button.position == position) {
                page_add_button(row->name, row->button.title, command_key_label(row).text,
                                row->button.icon);
                added++;
            }
    }
}

void app_run(const char *name) {
    const command *chosen = command_named(name);
    if (chosen)
        command_run(app, chosen);
}

void command_share(viewer *self) {
    (void)self;
    page_share();
}

/* ---- Running ---- */

/* It opens on a small island, so that there is always one to fall back on. */
bool app_start(const char *code, int width, int height) {
    world_source first = random_island();
    settings wanted = settings_defaults(max_int(width, 1), max_int(height, 1));
    islet_error error;
    islet_engine *engine = islet_engine_create(1, &error);
    app = engine ? viewer_open(engine, &first, &wanted, &(viewer_options){0}, &error) : NULL;
    if (!app) {
        page_say(error.message);
        return false;
    }
    add_buttons();
    take_up_webgl();
    app_open(code);
    return true;
}

/* Tries another renderer, then a small world. False if there is nothing left to try. */
static bool recover(const islet_error *error) {
    world_source small = random_island();
    bool has_world = viewer_has_world(app), is_loading = app->mode == MODE_LOADING;
    if (window_graphics(app->display.window) == GRAPHICS_CORE || app->display.kind != RENDERER_GL)
        page_say(error->message);
    if (app->display.kind == RENDERER_GL && (has_world || is_loading))
        return give_up_webgl();
    if (is_loading)
        return true;
    if (has_world && app->shown.world->size.x <= small.terrain.size)
        return false;
    viewer_load(app, &small);
    return true;
}

/* Until the visitor takes the camera, it keeps the island framed, as when a phone is turned. */
static void follow_size(void) {
    settings *wanted = &app->settings;
    const window_state *state = &app->display.state;
    if (!state->visible || (wanted->width == state->width && wanted->height == state->height))
        return;
    wanted->width = state->width;
    wanted->height = state->height;
    islet_camera framing = settings_frame(wanted, app->shown.world).camera;
    if (!app->camera.touched)
        app->camera.wanted_distance = camera_pose(&framing).distance;
}

/* A world that could not be built leaves no entry in the history, or Back would try it again. Nor
 * does one that is only queued, as a failed save may yet turn it down. */
bool app_frame(void) {
    islet_error error;
    bool was_loading = app->mode == MODE_LOADING;
    uint64_t scene = app->shown.scene->id;
    if (was_loading)
        write_address(false);
    if (page_save_has_failed()) /* then the viewer tries again, and warns before leaving */
        app->saves.saved_revision = 0;
    bool drawn = viewer_frame(app, &error);
    if (scene != app->shown.scene->id)
        page_set_world(app->shown.world->code, app->shown.loaded.kind == FILE_SAVE);
    bool failed = was_loading && app->mode != MODE_LOADING && scene == app->shown.scene->id;
    bool running = drawn || recover(&error);
    follow_size();
    if (app->requests.count == 0)
        write_address(failed);
    return running;
}

bool app_is_idle(void) {
    return viewer_is_idle(app);
}

/* ---- For scripts ---- */

const char *app_facts(void) {
    static char json[512];
    const islet_world *world = app->shown.world;
    const orbit_pose *pose = &app->camera.pose;
    bool busy = !viewer_can_edit(app) || !viewer_has_landed(app);
    snprintf(json, sizeof json,
             "{\"code\":\"%s\",\"hash\":\"%016" PRIx64 "\",\"busy\":%s,\"frames\":%d,\"drawn\":%d,"
             "\"renderer\":\"%s\",\"surface\":\"%s\",\"quality\":%d,\"tool\":%d,\"samples\":%d,"
             "\"yaw\":%g,\"pitch\":%g,\"distance\":%g,\"target\":[%g,%g,%g],\"bodies\":%d}",
             world->code, islet_world_hash(world), busy ? "true" : "false", app->frames.count,
             app->frames.drawn, renderer_names[app->display.kind],
             surface_names[app->frame.surface], app->governor.level, app->tools.in_hand + 1,
             app->display.refining.samples_shown, pose->yaw, pose->pitch, pose->distance,
             pose->target.x, pose->target.y, pose->target.z,
             app->sim ? islet_sim_bodies(app->sim, NULL, 0) : 0);
    return json;
}

const char *app_edit(const char *lines) {
    static islet_error error;
    if (app->mode == MODE_SAVING && task_wait(app->work, INFINITY))
        viewer_finish_saving(app);
    if (!viewer_can_edit(app))
        return "the world is still being built";
    bool applied = islet_sim_begin_edit(app->sim, &error) &&
                   islet_world_apply(app->shown.world, lines, &error);
    return applied ? "" : error.message;
}
