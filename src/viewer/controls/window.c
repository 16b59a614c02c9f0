/* The menu, the settings of the interface itself, and the help. */
#include "viewer/controls.h"

bool viewer_escape(viewer *self) {
    if (self->hud.panel != PLACE_NONE)
        hud_open(self, PLACE_NONE);
    else if (self->display.state.is_captured)
        self->input.capture_is_off = true;
    else
        return tools_cancel(self) || viewer_cancel(self) || photo_leave(self);
    return true;
}

static void close_panel(viewer *self) {
    hud_open(self, PLACE_NONE);
}

static void cancel_work(viewer *self) {
    viewer_cancel(self);
}

static const control_option sizes[] = {{"small", .label = "Small"},
                                       {"usual", .label = "Usual"},
                                       {"large", .label = "Large"},
                                       {"larger", .label = "Larger"},
                                       {0}};

/* clang-format off */
const control window_controls[] = {
    {"settings", "Settings", PANEL_MENU, .icon = "M4 7h8M18 7h2M4 17h2M12 17h8M12 7a3 3 0 1 0 6 0a3 3 0 1 0-6 0M6 17a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
     .opens = PANEL_SETTINGS},
    {"interface-size", "Size of the interface", PANEL_SETTINGS, WIDGET_CHOICE,
     .flags = CONTROL_REMEMBERED, .setting = SETTING(interface_size), .low = -1, .options = sizes},
    {"help", "Help", PANEL_MENU, .icon = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M9.5 9.5a2.5 2.5 0 1 1 3.6 2.2c-.8.4-1.1.9-1.1 1.6M12 16.8v.01",
     .key = KEY_F1, .opens = PANEL_HELP},
    {"keys", NULL, PANEL_HELP, WIDGET_NOTE, .list = controls_list_help},
    {"menu", "Menu", PLACE_CORNER, .icon = "M4 7h16M4 12h16M4 17h16", .key = KEY_F10,
     .opens = PANEL_MENU},
    {ACTION_CLOSE, .run = close_panel},
    {"cancel", .run = cancel_work},
    {0},
};
/* clang-format on */
