/* The program in a page: it starts the viewer, follows the address, and recovers from failures. */
#include "platform/web/page.h"
#include "terrain/terrain.h"
#include "viewer/controls.h"
#include "web/link.h"
#include "web/storage.h"

#include <inttypes.h>

static viewer *app;

/* ---- Worlds ---- */

static world_source random_island(void) {
    world_source source = {.terrain = islet_terrain_defaults()};
    source_roll(&source);
    return source;
}

/* The browser tells of one at any time, so call this before all that may leave the world. The
 * viewer then tries again, and warns. */
static void heed_failed_save(void) {
    if (page_save_has_failed())
        app->saves.saved_revision = 0;
}

static bool is_from_link(const world_source *source) {
    return strcmp(source->latest.path, LINK_KEY) == 0;
}

/* Says why, and what is on show in its place. */
static void refuse_address(const islet_error *why) {
    const world_source *instead = viewer_latest_source(app);
    note text = {""};
    note_add(&text, "%.400s. %s %.80s", why->message,
             viewer_has_world(app) ? "This is still" : "Here is a new island instead:",
             source_name(instead).path);
    hud_end_notice(&app->hud);
    page_say(text.text);
}

/* A link shows what its sender saw. A bare name shows what the visitor has made of that world. */
void app_open(const char *name, const char *link) {
    const world_source *latest = viewer_latest_source(app);
    world_source next = source_like(latest);
    islet_error error;
    if (!*name)
        return;
    if (!source_take_name(&next, name, &error)) {
        refuse_address(&error);
        return;
    }
    bool is_link = *link && !source_is_file(&next);
    next.latest = is_link ? path_copy(LINK_KEY) : name_of_source(&next);
    heed_failed_save();
    if (is_link)
        link_hold(link);
    if (!viewer_has_world(app) || is_from_link(latest) ||
        strcmp(next.latest.path, name_of_source(latest).path) != 0)
        viewer_load(app, &next);
}

void app_open_version(const char *key) {
    world_source next = source_like(&app->shown.source);
    next.file = app->shown.source.file;
    next.latest = path_copy(key);
    heed_failed_save();
    viewer_load(app, &next);
}

void app_save(bool is_ending) {
    islet_error error;
    preferences_flush(&app->preferences);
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

/* ---- The interface ---- */

/* The page hears of the result at once, as the next frame may be slow to come. */
void app_act(const char *name, float value, const char *text) {
    heed_failed_save();
    controls_act(app, (ui_action){name, value, text});
    hud_describe(app);
    app->frames.last_stir = app->frames.start;
}

void app_free_mouse(void) {
    app->input.capture_is_off = true;
}

/* The visitor knows a file only by its name, and cannot give the options that the library quotes.
 */
static void reword(char *message, size_t size) {
    size_t length = strlen(OPENED_FOLDER), used = strlen(message);
    if (strchr(message, '`'))
        snprintf(message + used, size - used, ". Only the desktop program has such options");
    for (char *at; (at = strstr(message, OPENED_FOLDER));)
        memmove(at, at + length, strlen(at + length) + 1);
}

/* ---- Running ---- */

/* It opens on a new island, so that there is always one to fall back on. A renderer that is
 * remembered may not be there this time, so that is only wanted once the viewer is open. */
bool app_start(const char *name, const char *link, int width, int height) {
    static preferences kept;
    world_source first = random_island();
    settings wanted = settings_defaults(max_int(width, 1), max_int(height, 1));
    viewer_options options = {.preferences = &kept, .reword = reword};
    islet_error error;
    islet_engine *engine = islet_engine_create(1, &error);
    if (engine) {
        preferences_read(&kept, &engine->memory);
        preferences_apply(&kept, &wanted, NULL, NULL);
        preferences_shape(&kept, &first, !*name, !*name);
    }
    renderer_kind remembered = wanted.renderer;
    wanted.renderer = RENDERER_AUTO;
    app = engine ? viewer_open(engine, &first, &wanted, &options, &error) : NULL;
    if (!app) {
        page_say(error.message);
        return false;
    }
    take_up_webgl();
    app->settings.renderer = remembered;
    if (remembered != RENDERER_AUTO)
        viewer_restart_governor(app, FALLBACK_NONE);
    app_open(name, link);
    return true;
}

/* Tries another renderer, then a small world. False if there is nothing left to try. */
static bool recover(const islet_error *error) {
    world_source small = random_island();
    bool has_world = viewer_has_world(app), is_loading = app->mode == MODE_LOADING;
    if (!has_world && !is_loading) {
        bool was_the_fallback = !app->navigation.next_source.latest.path[0] &&
                                app->navigation.next_source.terrain.size <= small.terrain.size;
        if (was_the_fallback) {
            page_say(error->message);
            return false;
        }
        viewer_load(app, &small);
        refuse_address(error);
        return true;
    }
    if (window_graphics(app->display.window) == GRAPHICS_CORE || app->display.kind != RENDERER_GL)
        page_say(error->message);
    if (app->display.kind == RENDERER_GL)
        return give_up_webgl();
    if (is_loading)
        return true;
    if (app->shown.world->size.x <= small.terrain.size)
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

/* Only what is read from a file has a stamp. */
static page_origin origin_of(const document *doc) {
    if (is_from_link(&doc->source))
        return ORIGIN_LINK;
    bool is_record = doc->report.kind == ISLET_FILE_SAVE && doc->stamp.size == 0;
    return is_record ? ORIGIN_RECORD : ORIGIN_SOURCE;
}

/* The address changes only when a world arrives, so one that could not be built, or that a failed
 * save turned down, leaves no entry in the history for Back to try again. */
bool app_frame(void) {
    islet_error error;
    bool had_world = viewer_has_world(app);
    heed_failed_save();
    bool drawn = viewer_frame(app, &error);
    if (had_world ? app->navigation.back.count > 0 : viewer_has_world(app))
        page_set_world(name_of_source(&app->shown.source).path, origin_of(&app->shown));
    app->navigation.back.count = 0; /* the browser's history has the way back */
    bool running = drawn || recover(&error);
    follow_size();
    if (viewer_latest_source(app) == &app->shown.source)
        page_keep_world();
    return running;
}

bool app_is_idle(void) {
    return viewer_is_idle(app);
}

/* ---- For scripts ---- */

/* A large world takes seconds to hash, and a script may ask in every frame. */
static uint64_t hash_of(const islet_world *world) {
    static uint64_t id, revision, hash;
    if (world->id != id || world->revision != revision)
        hash = islet_world_hash(world);
    id = world->id;
    revision = world->revision;
    return hash;
}

const char *app_facts(void) {
    static char json[512];
    const islet_world *world = app->shown.world;
    const orbit_pose *pose = &app->camera.pose;
    bool busy = !viewer_can_edit(app) || !viewer_has_landed(app);
    snprintf(json, sizeof json,
             "{\"code\":\"%s\",\"hash\":\"%016" PRIx64 "\",\"busy\":%s,\"frames\":%d,\"drawn\":%d,"
             "\"renderer\":\"%s\",\"surface\":\"%s\",\"quality\":%d,\"tool\":%d,\"samples\":%d,"
             "\"yaw\":%g,\"pitch\":%g,\"distance\":%g,\"target\":[%g,%g,%g],\"bodies\":%d,"
             "\"hour\":%g}",
             world->code, hash_of(world), busy ? "true" : "false", app->frames.count,
             app->frames.drawn, renderer_names[app->display.kind],
             surface_names[app->frame.surface], app->governor.level, app->tools.in_hand + 1,
             app->display.refining.samples_shown, pose->yaw, pose->pitch, pose->distance,
             pose->target.x, pose->target.y, pose->target.z,
             app->sim ? islet_sim_bodies(app->sim, NULL, 0) : 0, app->settings.hour);
    return json;
}

const char *app_edit(const char *lines) {
    static islet_error error;
    if (app->mode == MODE_SAVING && task_wait(app->work, INFINITY))
        viewer_finish_saving(app);
    if (!viewer_can_edit(app))
        return "the world is still being built";
    if (!islet_sim_begin_edit(app->sim, &error))
        viewer_notify(app, "%s", error.message);
    return islet_world_apply(app->shown.world, lines, &error) ? "" : error.message;
}
