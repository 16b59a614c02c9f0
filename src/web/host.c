/* The controls that only a page has. The desktop's are in viewer/controls/host.c. */
#include "platform/web/page.h"
#include "viewer/controls.h"
#include "web/link.h"

static void show_full_screen(const viewer *self, widget *shown) {
    (void)self;
    shown->is_hidden = !page_has_full_screen();
}

static void toggle_full_screen(viewer *self) {
    window_toggle_full_screen(self->display.window);
}

static void escape(viewer *self) {
    viewer_escape(self);
}

/* clang-format off */
const control host_controls[] = {
    {"share", "Copy a link", PLACE_CORNER, .icon = "M10 14a4 4 0 0 0 5.7 0l3.3-3.3a4 4 0 0 0-5.7-5.7L12 6.3M14 10a4 4 0 0 0-5.7 0L5 13.3a4 4 0 0 0 5.7 5.7l1.3-1.3",
     .modes = WHEN_PLAYING | WHEN_SAVING, .run = link_share},
    {"full-screen", "Full screen", PANEL_MENU, .icon = "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
     .run = toggle_full_screen, .show = show_full_screen},
    {"next-control", "Reach the controls", .gesture = "Tab"},
    {"escape", "Close or cancel", .key = KEY_ESCAPE, .run = escape},
    {0},
};
/* clang-format on */
