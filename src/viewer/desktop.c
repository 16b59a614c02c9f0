/* What the viewer has on a desktop and not in a browser: files, the clipboard, sleep and an end. */
#include "base/os/system.h"
#include "io/png.h"
#include "terrain/code.h"
#include "viewer/state.h"

static const double UNFOCUSED_INTERVAL = 0.1, HIDDEN_INTERVAL = 0.25;

enum { FEWEST_GOOD_SAMPLES = 8 };

static const char HELP[] = "Drag        orbit           Right-drag  pan\n"
                           "Wheel       zoom            Tab         fly, walk\n"
                           "\n"
                           "Click       use the tool    1 2 3 4     choose one\n"
                           "-  =        its radius      ,  .  P     its colour; pick\n"
                           "Ctrl+Z      undo            Ctrl+Y      redo\n"
                           "Ctrl+S      save            Ctrl+E      export\n"
                           "\n"
                           "N           a new island    B           back to the last\n"
                           "Ctrl+C      copy its code   Ctrl+V      open a code\n"
                           "\n"
                           "T           pause the day   [  ]        earlier; later\n"
                           "C           clouds          V           the next renderer\n"
                           "G           lock quality    M           the next surface\n"
                           "\n"
                           "F1          help            F2          screenshot\n"
                           "F3          statistics      F4          benchmark\n"
                           "F11         full screen     Esc         quit\n";

const char *host_help(const viewer *self) {
    (void)self;
    return HELP;
}

const char *host_greeting(const viewer *self) {
    return self->desc.look.wrap
               ? "WASD flies   R and F rise and sink   Drag to look   F1 for help"
               : "Drag to orbit   Click to fire   N for a new island   F1 for help";
}

/* With vsync the swap has waited already. Pacing just under its rate serves where it has not. */
input host_wait_for_turn(viewer *self) {
    if (!self->window.visible)
        return window_poll(self->display.window, HIDDEN_INTERVAL);
    double interval =
        self->window.focused ? 0.97 * self->window.refresh_seconds : UNFOCUSED_INTERVAL;
    if (!viewer_is_flying_path(self))
        system_sleep(self->frame_start + interval - system_seconds());
    return window_poll(self->display.window, 0);
}

static void go_back(viewer *self) {
    if (viewer_may_leave(self) &&
        !loader_go_back(&self->loader, self->loader.shown.recipe.surface, viewer_needs(self)))
        viewer_notify(self, "This is the first island");
}

static void copy_code(viewer *self) {
    const char *code = self->loader.shown.world->code;
    if (!*code) {
        viewer_notify(self, "This world came from a file, and has no code");
        return;
    }
    window_copy(self->display.window, code);
    viewer_notify(self, "Copied %s", code);
}

static void paste_code(viewer *self) {
    recipe next = recipe_plain(&self->loader.shown.recipe);
    islet_error error;
    if (islet_terrain_parse(window_paste(self->display.window), &next.terrain, &error))
        viewer_load(self, &next);
    else
        viewer_notify(self, "%s", error.message);
}

static void save_world(viewer *self) {
    islet_error error;
    if (!viewer_settle(self))
        return;
    if (keeper_save(&self->keeper, &self->loader, &error))
        viewer_notify(self, "Saved %s", self->loader.shown.recipe.home);
    else
        viewer_notify(self, "%s", error.message);
}

/* A photograph is saved as far as it has come. */
static bool save_picture(viewer *self, image *picture, const char *name, islet_error *error) {
    islet_frame frame = self->frame;
    if (self->sandbox)
        sandbox_show(self->sandbox, &frame);
    if (self->display.exposures >= FEWEST_GOOD_SAMPLES)
        return png_save(&self->display.picture, name, error);
    return image_resize(picture, &self->engine->memory, frame.width, frame.height, error) &&
           islet_render(self->display.renderer, self->loader.shown.scene, &frame, picture->pixels,
                        error) &&
           png_save(picture, name, error);
}

static void take_screenshot(viewer *self) {
    path_buffer name = keeper_free_name(self->loader.shown.world, ".png");
    image picture = {0};
    islet_error error;
    if (save_picture(self, &picture, name.path, &error))
        viewer_notify(self, "Saved %s", name.path);
    else
        viewer_notify(self, "%s", error.message);
    image_free(&picture);
    governor_discount(&self->governor);
}

static void toggle_full_screen(viewer *self) {
    window_toggle_full_screen(self->display.window);
}

static void toggle_flight(viewer *self) {
    if (viewer_is_flying_path(self))
        viewer_end_flight(self);
    else if (!self->loader.loading)
        viewer_start_flight(self);
}

static void quit(viewer *self) {
    self->quitting = true;
}

const binding host_bindings[] = {
    {'b', 0, go_back},
    {'c', CONTROL, copy_code},
    {'v', CONTROL, paste_code},
    {KEY_F2, 0, take_screenshot},
    {KEY_F4, 0, toggle_flight},
    {KEY_F11, 0, toggle_full_screen},
    {KEY_ESCAPE, 0, quit},
    {'s', CONTROL, save_world},
    {'e', CONTROL, viewer_offer_exports},
    {0},
};
