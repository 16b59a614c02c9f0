/* The program in a page: it starts the viewer, follows the address, and recovers from failures. */
#include "platform/web/page.h"
#include "terrain/code.h"
#include "viewer/state.h"

#include <inttypes.h>
#include <string.h>

/* Anyone can send a link, and following one should not take all of a phone's memory. */
enum { LARGEST_SIZE = 2048 };

static viewer *app;

/* ---- Worlds ---- */

static recipe random_island(void) {
    recipe what = {.terrain = islet_terrain_defaults()};
    what.terrain.seed = seed_at_random();
    return what;
}

static const char *current_code(void) {
    return app->loader.loading ? app->loader.next_name.path : app->loader.shown.world->code;
}

static bool read_code(const char *code, islet_terrain_desc *terrain, islet_error *error) {
    return islet_terrain_parse(code, terrain, error) &&
           (terrain->size <= LARGEST_SIZE ||
            fail(error, ISLET_ERROR_LIMIT, "size %d is above a browser's limit of %d",
                 terrain->size, LARGEST_SIZE));
}

void app_open(const char *code) {
    recipe next = recipe_plain(&app->loader.shown.recipe);
    islet_error error;
    if (*code && !read_code(code, &next.terrain, &error))
        page_say(error.message);
    else if (*code && strcmp(code_format(&next.terrain).text, current_code()) != 0)
        viewer_load(app, &next);
    page_set_code(current_code(), true);
}

/* ---- Renderers ---- */

static void restart_governor(fallback last_resort) {
    if (!app->governor.locked)
        app->governor = governor_start(app->desc.budget);
    app->governor.fallback = last_resort;
}

/* Even in software, as one thread of Voxel Space is no sure gain: the governor may still try it. */
static bool take_up_webgl(void) {
    if (!display_use(&app->display, RENDERER_GL, NULL))
        return false;
    restart_governor(app->frame.surface == ISLET_SURFACE_BLOCKS ? FALLBACK_UNTRIED : FALLBACK_NONE);
    return true;
}

static bool give_up_webgl(void) {
    if (app->display.kind == RENDERER_GL && !display_use(&app->display, RENDERER_VOXELSPACE, NULL))
        return false;
    display_forget(&app->display, RENDERER_GL);
    restart_governor(FALLBACK_NONE);
    return true;
}

void app_set_webgl(bool usable) {
    if (give_up_webgl())
        viewer_notify(app, usable && take_up_webgl()
                               ? "WebGL is back"
                               : "WebGL has stopped. Drawing with Voxel Space");
}

/* ---- Running ---- */

/* It opens on a small island, so that there is always one to fall back on. */
bool app_start(const char *code, int width, int height) {
    viewer_desc desc = {
        .recipe = random_island(),
        .look = {max_int(width, 1), max_int(height, 1), .camera.fov = DEFAULT_FOV,
                 .hour = DEFAULT_HOUR, .fog = 1},
        .budget = 1.0 / 60,
        .quality = -1,
    };
    islet_error error;
    islet_engine *engine = islet_engine_create(1, &error);
    app = engine ? viewer_open(engine, &desc, &error) : NULL;
    if (!app) {
        page_say(error.message);
        return false;
    }
    take_up_webgl();
    app_open(code);
    return true;
}

/* Tries another renderer, then a small world. False if there is nothing left to try. */
static bool recover(const islet_error *error) {
    const build *shown = &app->loader.shown;
    recipe small = random_island();
    bool has_world = loader_has_world(&app->loader);
    if (window_graphics(app->display.window) == GRAPHICS_CORE || app->display.kind != RENDERER_GL)
        page_say(error->message);
    if (app->display.kind == RENDERER_GL && (has_world || app->loader.loading))
        return give_up_webgl();
    if (app->loader.loading)
        return true;
    if (has_world && shown->world->size.x <= small.terrain.size)
        return false;
    viewer_load(app, &small);
    return true;
}

/* Until the visitor takes the camera, it keeps the island framed, as when a phone is turned. */
static void follow_size(void) {
    look *wanted = &app->desc.look;
    if (!app->window.visible ||
        (wanted->width == app->window.width && wanted->height == app->window.height))
        return;
    wanted->width = app->window.width;
    wanted->height = app->window.height;
    islet_camera framing = look_frame(wanted, app->loader.shown.world).camera;
    if (!app->rig.touched)
        app->rig.wanted_distance = camera_pose(&framing).distance;
}

/* A world that could not be built leaves no entry in the history, or Back would try it again. */
bool app_frame(void) {
    islet_error error;
    bool was_loading = app->loader.loading;
    uint64_t scene = app->loader.shown.scene->id;
    bool drawn = viewer_frame(app, &error);
    bool failed = was_loading && !app->loader.loading && scene == app->loader.shown.scene->id;
    bool running = drawn || recover(&error);
    follow_size();
    page_set_code(current_code(), failed);
    return running;
}

/* ---- For scripts ---- */

const char *app_facts(void) {
    static char json[512];
    const islet_world *world = app->loader.shown.world;
    const orbit_pose *pose = &app->rig.pose;
    bool busy = !app->sandbox || app->loader.loading || app->switching ||
                app->sandbox->shell_count > 0 || !sandbox_is_settled(app->sandbox);
    snprintf(json, sizeof json,
             "{\"code\":\"%s\",\"hash\":\"%016" PRIx64 "\",\"busy\":%s,\"frames\":%d,"
             "\"renderer\":\"%s\",\"surface\":\"%s\",\"quality\":%d,\"tool\":%d,"
             "\"yaw\":%g,\"pitch\":%g,\"distance\":%g,\"target\":[%g,%g,%g]}",
             world->code, islet_world_hash(world), busy ? "true" : "false", app->frames_drawn,
             renderer_names[app->display.kind], surface_names[app->frame.surface],
             app->governor.level, app->tools.in_hand + 1, pose->yaw, pose->pitch, pose->distance,
             pose->target.x, pose->target.y, pose->target.z);
    return json;
}

const char *app_edit(const char *lines) {
    static islet_error error;
    if (!viewer_settle(app))
        return "the world is still being built";
    history_begin(app->sandbox->history);
    return islet_world_apply(app->loader.shown.world, lines, &error) ? "" : error.message;
}
