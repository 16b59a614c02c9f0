/* The controls that choose a tool, its brush and its size, and that end or undo a stroke. */
#include "viewer/controls.h"

/* ---- Tools and brushes ---- */

static const control_option tools[] = {
    {"shell", "Fire a shell",
     "M4 14a6 6 0 1 0 12 0a6 6 0 1 0-12 0M14.5 9.5L17 7M20 4v.01M17 3v.01M21 7v.01", .key = '1'},
    {"dig", "Dig", "M16 4l4 4M18 6l-8 8M8 11l5 5-2 2c-2 2-5 2-7 2c0-2 0-5 2-7z", .key = '2'},
    {"build", "Build", "M3 5h18v14H3zM3 12h18M12 5v7M8 12v7M16 12v7", .key = '3'},
    {"paint", "Paint", "M4 4h14v6H4zM18 7h3v6h-9v3M12 16v5", .key = '4'},
    {"land", "Shape the land", "M2 19c4 0 4-12 8-12c3 0 3 6 6 6c3 0 3 6 6 6z", .key = '5'},
    {"place", "Place a building, a tree or a model",
     "M2.5 13l5-5 5 5M4 12v8h7v-8M17.5 4L14 15h7zM17.5 15v5", .key = '6'},
    {0}};

static const control_option brushes[] = {
    [BRUSH_BALL] = {"ball", "Ball", "M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0M8 11a4 4 0 0 1 3-3",
                    .key = '7'},
    [BRUSH_BOX] = {"box", "Box", "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
                   .key = '8'},
    [BRUSH_ROOM] = {"room", "Hollow room", "M4 20V5h16v15h-5v-8H9v8z", .key = 'y'},
    [BRUSH_ROOF] = {"roof", "Roof", "M2 17L8 7h9l5 10zM8 7l5 10", .key = 'j'},
    [BRUSH_LINE] =
        {"line", "Line",
         "M3 19a2 2 0 1 0 4 0a2 2 0 1 0-4 0M17 5a2 2 0 1 0 4 0a2 2 0 1 0-4 0M6.5 17.5l11-11",
         .key = '9'},
    [BRUSH_FILL] = {"fill", "Fill",
                    "M8 3l10 10-7 7-8-8 7-7M3.5 12.5h14M20.5 17l1 2.5a1.1 1.1 0 1 1-2 0z",
                    .key = '0'},
    [BRUSH_RAISE] = {"raise", "Raise",
                     .icon = "M3 20c4 0 5-5 9-5c4 0 5 5 9 5M12 11V3M8.5 6.5L12 3l3.5 3.5"},
    [BRUSH_LOWER] = {"lower", "Lower",
                     .icon = "M3 15c4 0 5 5 9 5c4 0 5-5 9-5M12 4v9M8.5 9.5L12 13l3.5-3.5"},
    [BRUSH_FLATTEN] = {"flatten", "Flatten", .icon = "M2 20l4-6h12l4 6M12 3v7M9 7l3 3 3-3"},
    {0}};

/* An icon cannot say this, and a finger gets no tooltip. */
static const char *const hints[BRUSH_COUNT] = {
    [BRUSH_BOX] = "Drag out a box on the ground or on a wall",
    [BRUSH_ROOM] = "Drag out the floor of a room",
    [BRUSH_ROOF] = "Choose a room or a box to roof, or drag out a roof",
    [BRUSH_LINE] = "Drag a line from one place to another",
    [BRUSH_RAISE] = "Drag over the land to raise it",
    [BRUSH_LOWER] = "Drag over the land to lower it",
    [BRUSH_FLATTEN] = "Drag to level the land, to the height where you start",
};

static const char *const fillings[TOOL_COUNT] = {[TOOL_DIG] = "Remove a patch of one colour",
                                                 [TOOL_BUILD] = "Fill a hollow up to a level",
                                                 [TOOL_PAINT] = "Fill a patch of one colour"};

static void explain_brush(viewer *self) {
    brush kind = toolbox_brush(&self->tools);
    const char *hint = kind == BRUSH_FILL ? fillings[self->tools.in_hand] : hints[kind];
    if (hint && hud_shows(self, PLACE_TOOL_BAR))
        viewer_notify(self, "%s", hint);
}

static float tool_in_hand(const viewer *self) {
    return (float)self->tools.in_hand;
}

/* The island stops turning, as one cannot build on it while it does. */
static void take_tool(viewer *self, float value) {
    toolbox *box = &self->tools;
    tools_cancel(self);
    box->in_hand = (tool)value;
    box->is_open = true;
    explain_brush(self);
    self->camera.touched |= box->in_hand != TOOL_SHELL;
    if (!toolbox_has_colour(box))
        hud_close(self, PANEL_COLOUR);
    if (box->in_hand != TOOL_PLACE)
        hud_close(self, PANEL_MODELS);
    else if (!box->models.in_hand)
        models_choose(self, box->models.chosen);
}

static float brush_in_hand(const viewer *self) {
    return (float)toolbox_brush(&self->tools);
}

/* A key for a brush that the tool in hand lacks takes up a tool that has it. */
static void take_brush(viewer *self, float value) {
    toolbox *box = &self->tools;
    brush kind = (brush)value;
    if (!toolbox_offers(box, kind))
        take_tool(self, kind >= BRUSH_RAISE ? TOOL_LAND : TOOL_BUILD);
    tools_cancel(self);
    box->brushes[box->in_hand] = kind;
    explain_brush(self);
}

static void show_brush(const viewer *self, widget *shown) {
    const toolbox *box = &self->tools;
    if (shown->kind != WIDGET_OPTION) {
        shown->is_hidden = toolbox_brush(box) > BRUSH_FLATTEN;
        return;
    }
    shown->is_hidden = !toolbox_offers(box, (brush)shown->option);
    if (shown->option >= BRUSH_RAISE)
        shown->key = (key_label){"Q, E"};
    if (shown->option == BRUSH_FILL)
        shown->label = fillings[box->in_hand];
}

/* Turns the model, or takes the tool's next brush. */
static void step_round(viewer *self, int step) {
    toolbox *box = &self->tools;
    int kind = (int)toolbox_brush(box);
    if (box->in_hand == TOOL_PLACE)
        box->models.turns -= step;
    if (kind > BRUSH_FLATTEN)
        return;
    do
        kind = (kind + step + BRUSH_COUNT) % BRUSH_COUNT;
    while (!toolbox_offers(box, (brush)kind));
    take_brush(self, (float)kind);
}

static void step_back(viewer *self) {
    step_round(self, -1);
}

static void step_on(viewer *self) {
    step_round(self, 1);
}

/* ---- Sizes ---- */

static float radius_step(const viewer *self) {
    return (float)toolbox_radius_step(&self->tools);
}

static void set_radius_step(viewer *self, float step) {
    toolbox_set_radius_step(&self->tools, (int)lroundf(step));
}

/* The first view has only the tool bar, though the shell has a size too. For a brush
 * with no radius it stays, so that the other buttons do not move under the mouse. */
static void show_radius(const viewer *self, widget *shown) {
    const toolbox *box = &self->tools;
    shown->is_hidden = box->in_hand == TOOL_PLACE || !box->is_open;
    shown->is_disabled = !BRUSHES[toolbox_brush(box)].has_radius;
    shown->key = (key_label){"-, +"};
    widget_print(shown, "%d", box->radii[box->in_hand]);
}

static void resize(viewer *self, int step) {
    self->tools.is_open = true;
    if (!draft_pull(self, step))
        toolbox_set_radius_step(&self->tools, toolbox_radius_step(&self->tools) + step);
}

static void shrink(viewer *self) {
    resize(self, -1);
}

static void grow(viewer *self) {
    resize(self, 1);
}

/* ---- A stroke that is half made. A finger has no Escape, and no place to rest. ---- */

static void show_confirm(const viewer *self, widget *shown) {
    shown->is_hidden = !self->display.state.by_touch || self->tools.draft.stage < DRAFT_PULLING;
}

static void show_give_up(const viewer *self, widget *shown) {
    const draft *making = &self->tools.draft;
    shown->is_hidden =
        !self->display.state.by_touch || making->stage < DRAFT_SPANNING || making->is_pressed;
}

static void give_up_stroke(viewer *self) {
    tools_cancel(self);
}

static void undo(viewer *self) {
    if (!tools_cancel(self))
        viewer_request(self, (request){.kind = REQUEST_UNDO});
}

static void redo(viewer *self) {
    viewer_request(self, (request){.kind = REQUEST_REDO});
}

/* ---- The panels ---- */

/* K opens the panel of the tool in hand. */
static void open_choices(viewer *self) {
    if (!hud_shows(self, PLACE_TOOL_BAR))
        return;
    ui_place panel = self->tools.in_hand == TOOL_PLACE ? PANEL_MODELS : PANEL_COLOUR;
    if (panel == PANEL_COLOUR && !toolbox_has_colour(&self->tools))
        take_tool(self, TOOL_BUILD);
    hud_open(self, self->hud.panel == panel ? PLACE_NONE : panel);
}

/* clang-format off */
const control tool_controls[] = {
    {"use", "Use the tool", .gesture = "Click, Enter"},
    {"use", "Draw with a brush", .gesture = "Drag on land"},
    {"use", "Use the tool", .gesture = "Tap", .flags = CONTROL_BY_TOUCH},
    {"use", "Draw with a brush", .gesture = "Drag on land", .flags = CONTROL_BY_TOUCH},
    {"tool", "Tool", PLACE_TOOL_BAR, WIDGET_CHOICE, .get = tool_in_hand, .set = take_tool,
     .options = tools},

    {"brush", "Brush", PLACE_BRUSH_BAR, WIDGET_CHOICE, .get = brush_in_hand, .set = take_brush,
     .options = brushes, .show = show_brush},
    {"step-back", "The brush before, or turn a model", .key = 'q', .run = step_back},
    {"step-on", "The next brush, or turn a model", .key = 'e', .run = step_on},
    {"radius", "Radius", PLACE_BRUSH_BAR, WIDGET_SLIDER, .style = STYLE_NEW_GROUP,
     .get = radius_step, .set = set_radius_step, .high = RADIUS_STEPS - 1, .step = 1,
     .show = show_radius},
    {"shrink", "Smaller", .key = '-', .flags = CONTROL_REPEATS, .run = shrink},
    {"grow", "Larger", .key = '=', .flags = CONTROL_REPEATS, .run = grow},
    {"choices", "Colours, or models", .key = 'k', .run = open_choices},
    {0},
};

/* In the brush bar, these follow the colours and the models. */
const control stroke_controls[] = {
    {"give-up", "Cancel", PLACE_BRUSH_BAR, .icon = "M6 6l12 12M18 6L6 18",
     .style = STYLE_NEW_GROUP, .run = give_up_stroke, .show = show_give_up},
    {"confirm", "Done", PLACE_BRUSH_BAR, .icon = "M4 13l5 5L20 7", .style = STYLE_PRIMARY,
     .run = draft_confirm, .show = show_confirm},

    {"redo", .key = 'z', .flags = CONTROL_CTRL | CONTROL_SHIFT | CONTROL_REPEATS,
     .modes = WHEN_PLAYING | WHEN_SAVING, .run = redo},
    {"undo", "Undo", PLACE_CORNER, .icon = "M9 5L4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3", .key = 'z',
     .flags = CONTROL_CTRL | CONTROL_REPEATS, .modes = WHEN_PLAYING | WHEN_SAVING, .run = undo},
    {"redo", "Redo", PLACE_CORNER, .icon = "M15 5l5 5-5 5M20 10H9a4.5 4.5 0 0 0 0 9h3", .key = 'y',
     .flags = CONTROL_CTRL | CONTROL_REPEATS, .modes = WHEN_PLAYING | WHEN_SAVING, .run = redo},
    {0},
};
/* clang-format on */
