/* The tool bar. */
#include "viewer/controls.h"

static float tool_in_hand(const viewer *self) {
    return (float)self->tools.in_hand;
}
static void take_tool(viewer *self, float value) {
    self->tools.in_hand = (tool)value;
}
static void shrink_tool(viewer *self) {
    toolbox_resize(&self->tools, -1);
}
static void grow_tool(viewer *self) {
    toolbox_resize(&self->tools, 1);
}
static void previous_colour(viewer *self) {
    toolbox_next_colour(&self->tools, -1);
}
static void next_colour(viewer *self) {
    toolbox_next_colour(&self->tools, 1);
}

static void pick_colour(viewer *self) {
    islet_hit hit;
    if (viewer_pick(self, &hit))
        toolbox_pick(&self->tools, self->shown.world, &hit);
}

static void undo(viewer *self) {
    viewer_request(self, (request){.kind = REQUEST_UNDO});
}
static void redo(viewer *self) {
    viewer_request(self, (request){.kind = REQUEST_REDO});
}

static const control_option tools[] = {
    {"shell", "Fire a shell",
     "M4 14a6 6 0 1 0 12 0a6 6 0 1 0-12 0M14.5 9.5L17 7M20 4v.01M17 3v.01M21 7v.01", .key = '1'},
    {"dig", "Dig", "M16 4l4 4M18 6l-8 8M8 11l5 5-2 2c-2 2-5 2-7 2c0-2 0-5 2-7z", .key = '2'},
    {"build", "Build", "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9", .key = '3'},
    {"paint", "Paint", "M4 4h14v6H4zM18 7h3v6h-9v3M12 16v5", .key = '4'},
    {0}};

const control tool_controls[] = {
    {"use", "Use the tool", .gesture = "Click, Enter"},
    {"use", "Use the tool", .gesture = "Tap", .flags = CONTROL_BY_TOUCH},
    {"tool", "Tool", PLACE_TOOL_BAR, WIDGET_CHOICE, .get = tool_in_hand, .set = take_tool,
     .options = tools},
    {"shrink", "Smaller", .key = '-', .flags = CONTROL_REPEATS, .run = shrink_tool},
    {"grow", "Larger", .key = '=', .flags = CONTROL_REPEATS, .run = grow_tool},
    {"previous-colour", "The colour before", .key = ',', .flags = CONTROL_REPEATS,
     .run = previous_colour},
    {"next-colour", "The next colour", .key = '.', .flags = CONTROL_REPEATS, .run = next_colour},
    {"pick-colour", "Pick a colour", .key = 'p', .run = pick_colour},
    {"redo", .key = 'z', .flags = CONTROL_CTRL | CONTROL_SHIFT | CONTROL_REPEATS,
     .modes = WHEN_PLAYING | WHEN_SAVING, .run = redo},
    {"undo", "Undo", PLACE_CORNER, .icon = "M9 5L4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3", .key = 'z',
     .flags = CONTROL_CTRL | CONTROL_REPEATS, .modes = WHEN_PLAYING | WHEN_SAVING, .run = undo},
    {"redo", "Redo", PLACE_CORNER, .icon = "M15 5l5 5-5 5M20 10H9a4.5 4.5 0 0 0 0 9h3", .key = 'y',
     .flags = CONTROL_CTRL | CONTROL_REPEATS, .modes = WHEN_PLAYING | WHEN_SAVING, .run = redo},
    {0},
};
