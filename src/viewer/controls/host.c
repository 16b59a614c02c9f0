/* The controls that only a desktop has. A page has its own, in web/. */
#include "viewer/controls.h"

#include "terrain/terrain.h"

static void copy_code(viewer *self) {
    const char *code = self->shown.world->code;
    if (!*code) {
        viewer_notify(self, "This world came from a file, and has no code");
        return;
    }
    window_copy(self->display.window, code);
    viewer_notify(self, "Copied %s", code);
}

static void paste_code(viewer *self) {
    world_source next = source_like(&self->shown.source);
    islet_error error;
    if (islet_terrain_parse(window_paste(self->display.window), &next.terrain, &error))
        viewer_load(self, &next);
    else
        viewer_notify(self, "%s", error.message);
}

static void go_back(viewer *self) {
    viewer_request(self, (request){.kind = REQUEST_BACK});
}

static void toggle_full_screen(viewer *self) {
    window_toggle_full_screen(self->display.window);
}

static void focus_bars(viewer *self) {
    interface_focus_bars(self->hud.interface);
}

static void quit(viewer *self) {
    viewer_request(self, (request){.kind = REQUEST_QUIT});
}

/* Escape quits only when it has nothing else to end. */
static void escape_or_quit(viewer *self) {
    if (!viewer_escape(self))
        quit(self);
}

/* clang-format off */
const control host_controls[] = {
    {"back", "The last island", PANEL_WORLD, .icon = "M11 5l-7 7 7 7M4 12h16",
     .style = STYLE_NEW_GROUP, .key = 'b', .run = go_back},
    {"copy", "Copy its code", PANEL_WORLD, .icon = "M9 9h11v11H9zM5 15H4V4h11v1",
     .style = STYLE_SAME_LINE, .key = 'c', .flags = CONTROL_CTRL, .run = copy_code},
    {"paste", "Open a copied code", .key = 'v', .flags = CONTROL_CTRL, .run = paste_code},
    {"full-screen", "Full screen", PANEL_MENU, .icon = "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
     .key = KEY_F11, .run = toggle_full_screen},
    {"bars", "Reach the bars by keys", .key = KEY_F6, .run = focus_bars},
    {"escape", "Close, cancel or quit", .key = KEY_ESCAPE, .run = escape_or_quit},
    {"quit", "Quit", .key = 'q', .flags = CONTROL_CTRL, .run = quit},
    {0},
};
/* clang-format on */
