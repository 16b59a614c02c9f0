/* The controls that only a desktop has. A page has its own, in web/. */
#include "viewer/controls.h"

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
    {"full-screen", "Full screen", PANEL_MENU, .icon = "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
     .key = KEY_F11, .run = toggle_full_screen},
    {"bars", "Reach the bars by keys", .key = KEY_F6, .run = focus_bars},
    {"escape", "Close, cancel or quit", .key = KEY_ESCAPE, .run = escape_or_quit},
    {"quit", "Quit", .key = 'q', .flags = CONTROL_CTRL, .run = quit},
    {0},
};
/* clang-format on */
