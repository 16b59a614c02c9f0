/* The tool bar, the brush bar, and the panels of colours and of models. */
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

static void close_own_panel(viewer *self, ui_place panel) {
    if (self->hud.panel == panel)
        hud_open(self, PLACE_NONE);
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
        close_own_panel(self, PANEL_COLOUR);
    if (box->in_hand != TOOL_PLACE)
        close_own_panel(self, PANEL_MODELS);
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

/* ---- Colours ---- */

static void show_with_colour(const viewer *self, widget *shown) {
    shown->is_hidden = !toolbox_has_colour(&self->tools);
}

static void show_colour_button(const viewer *self, widget *shown) {
    show_with_colour(self, shown);
    shown->colour = self->tools.what.colour;
}

#define ICON_WINDOW "M5 5h14v14H5zM12 5v14M5 12h14"
#define ICON_WATER "M3 10c3-3 6-3 9 0c3 3 6 3 9 0M3 16c3-3 6-3 9 0c3 3 6 3 9 0"
#define ICON_LAVA "M12 3c1 5 6 6 6 12a6 6 0 0 1-12 0c0-2 1-4 2-5l2 2c1-3 1-6 2-9z"
#define ICON_DROPPER \
    "M13 6l5 5M15 8l3-3.5a1.8 1.8 0 0 1 2.5 2.5L16 9M14 7l-8.5 8.5L4 20l4.5-1.5L17 10"

static void add_swatches(const viewer *self, form *shown, int count) {
    static const char *const icons[STUFF_COUNT] = {
        [STUFF_WINDOW] = ICON_WINDOW, [STUFF_WATER] = ICON_WATER, [STUFF_LAVA] = ICON_LAVA};
    int chosen = swatch_number(self->tools.what);
    for (int i = 0; i < count; i++) {
        widget *dot = form_add(shown, WIDGET_OPTION, swatch_name(i));
        dot->option = i;
        dot->colour = swatch_voxel(i).colour;
        dot->icon = icons[stuff_of(swatch_voxel(i))];
        dot->is_on = i == chosen;
        dot->key = (key_label){", ."};
    }
}

static void list_bar_swatches(const viewer *self, form *shown) {
    add_swatches(self, shown, BAR_SWATCHES);
}

static void list_all_swatches(const viewer *self, form *shown) {
    add_swatches(self, shown, SWATCH_COUNT);
}

/* By day it is not the colour of its swatch. */
static void explain_window(viewer *self) {
    if (stuff_of(self->tools.what) == STUFF_WINDOW &&
        terrain_is_biome(terrain_kind_of(self->shown.world)))
        viewer_notify(self, "On this island, windows light up at dusk");
}

static void take_swatch(viewer *self, float number) {
    if (number >= SWATCH_COUNT)
        return;
    toolbox_take_voxel(&self->tools, swatch_voxel((int)number));
    explain_window(self);
}

static void previous_colour(viewer *self) {
    toolbox_next_colour(&self->tools, -1);
}

static void next_colour(viewer *self) {
    toolbox_next_colour(&self->tools, 1);
}

static void pick_colour(viewer *self) {
    islet_hit hit;
    if (viewer_has_world(self) && viewer_pick(self, &hit))
        toolbox_pick(&self->tools, self->shown.world, &hit);
}

/* A phone's panel hides the island. */
static void toggle_eyedropper(viewer *self) {
    bool was_picking = self->tools.is_picking, by_touch = self->display.state.by_touch;
    tools_cancel(self);
    self->tools.is_picking = !was_picking;
    if (was_picking)
        return;
    if (by_touch)
        close_own_panel(self, PANEL_COLOUR);
    viewer_notify(self, "%s a voxel to take its colour", by_touch ? "Tap" : "Click");
}

static void show_eyedropper(const viewer *self, widget *shown) {
    show_with_colour(self, shown);
    shown->is_on = self->tools.is_picking;
    shown->key = key_label_of('p', 0);
}

/* ---- The colour picker. A slider's track shows what moving it would give. ---- */

static float hue(const viewer *self) {
    return self->tools.hsv.hue;
}

static float saturation(const viewer *self) {
    return self->tools.hsv.saturation;
}

static float brightness(const viewer *self) {
    return self->tools.hsv.value;
}

static void set_hue(viewer *self, float value) {
    toolbox_take_hsv(&self->tools, (hsv_colour){value, saturation(self), brightness(self)});
}

static void set_saturation(viewer *self, float value) {
    toolbox_take_hsv(&self->tools, (hsv_colour){hue(self), value, brightness(self)});
}

static void set_brightness(viewer *self, float value) {
    toolbox_take_hsv(&self->tools, (hsv_colour){hue(self), saturation(self), value});
}

static void show_hue(const viewer *self, widget *shown) {
    for (int i = 0; i < GRADIENT_STOPS; i++)
        shown->stops[i] = rgb_of_hsv((hsv_colour){60 * (float)i, 0.8f, 0.95f});
    widget_print(shown, "%.0f°", (double)hue(self));
}

static void show_share(widget *shown, hsv_colour least, hsv_colour most) {
    shown->stops[0] = rgb_of_hsv(least);
    shown->stops[1] = rgb_of_hsv(most);
    widget_print(shown, "%.0f%%", 100 * (double)shown->value);
}

static void show_saturation(const viewer *self, widget *shown) {
    show_share(shown, (hsv_colour){hue(self), 0, brightness(self)},
               (hsv_colour){hue(self), 1, brightness(self)});
}

static void show_brightness(const viewer *self, widget *shown) {
    show_share(shown, (hsv_colour){0}, (hsv_colour){hue(self), saturation(self), 1});
}

static void show_hex(const viewer *self, widget *shown) {
    widget_print(shown, "#%06x", self->tools.what.colour & 0xffffff);
}

static void enter_hex(viewer *self, const char *text) {
    uint32_t rgb;
    if (rgb_from_text(text, &rgb))
        toolbox_take_hsv(&self->tools, hsv_of_rgb(rgb, self->tools.hsv));
    else
        viewer_notify(self, "A colour is three or six hexadecimal digits, such as #e8503a");
}

static const control_option stuffs[] = {
    {"matt", .label = "Matt"},   {"glow", .label = "Glow"},     {"glass", .label = "Glass"},
    {"metal", .label = "Metal"}, {"window", .label = "Window"}, {"sand", .label = "Sand"},
    {"water", .label = "Water"}, {"lava", .label = "Lava"},     {0}};

static float stuff_in_hand(const viewer *self) {
    return (float)stuff_of(self->tools.what);
}

static void take_stuff(viewer *self, float kind) {
    toolbox_take_voxel(&self->tools, voxel_of_stuff((stuff)kind, self->tools.what.colour));
    explain_window(self);
}

/* Of a voxel's glow, glass and metal, the one that its stuff is named for; else NULL. */
static uint8_t *amount_in(islet_voxel *what) {
    uint8_t *amounts[STUFF_COUNT] = {
        [STUFF_GLOW] = &what->glow, [STUFF_GLASS] = &what->glass, [STUFF_METAL] = &what->metal};
    return amounts[stuff_of(*what)];
}

static float amount(const viewer *self) {
    islet_voxel what = self->tools.what;
    const uint8_t *kept = amount_in(&what);
    return kept ? (float)*kept / 255 : 0;
}

static void set_amount(viewer *self, float value) {
    uint8_t *kept = amount_in(&self->tools.what);
    if (kept)
        *kept = finish_byte(value);
}

static void show_amount(const viewer *self, widget *shown) {
    static const char *const labels[STUFF_COUNT] = {
        [STUFF_GLOW] = "How bright", [STUFF_GLASS] = "How clear", [STUFF_METAL] = "How polished"};
    shown->label = labels[stuff_of(self->tools.what)];
    shown->is_hidden = !shown->label;
    widget_print(shown, "%.0f%%", 100 * (double)shown->value);
}

/* ---- Models ---- */

static void show_when_placing(const viewer *self, widget *shown) {
    shown->is_hidden = self->tools.in_hand != TOOL_PLACE;
}

static void show_model_name(const viewer *self, widget *shown) {
    const model_shelf *shelf = &self->tools.models;
    show_when_placing(self, shown);
    shown->label = shelf->chosen == MODEL_FILE ? shelf->file_name : islet_model_name(shelf->chosen);
    shown->text = "Choose what to place";
}

static void show_variety(const viewer *self, widget *shown) {
    shown->is_hidden = self->tools.in_hand != TOOL_PLACE || self->tools.models.chosen == MODEL_FILE;
}

static void list_models(const viewer *self, form *shown) {
    const model_shelf *shelf = &self->tools.models;
    for (int i = 0; i < MODEL_COUNT; i++) {
        widget *card = form_add(shown, WIDGET_OPTION, islet_model_name(i));
        card->option = i;
        card->is_on = i == shelf->chosen;
        card->picture = &shelf->pictures[i];
        card->picture_id = shelf->pictures[i].pixels ? (uint64_t)i + 1 : 0;
    }
}

/* A phone's panel hides the island. */
static void take_model(viewer *self, float number) {
    if (number >= MODEL_COUNT)
        return;
    models_choose(self, (int)number);
    if (self->display.state.by_touch)
        close_own_panel(self, PANEL_MODELS);
}

static void ask_for_model(viewer *self) {
    viewer_ask_file(self, (file_question){"Choose a model to place", .answered = models_open});
}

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
    {"colours", "More colours and materials", PLACE_BRUSH_BAR, .icon = "M12 7v10M7 12h10",
     .style = STYLE_NEW_GROUP, .key = 'k', .flags = CONTROL_UNLISTED, .opens = PANEL_COLOUR,
     .show = show_colour_button},
    {"eyedropper", "Pick a colour", PLACE_BRUSH_BAR, .icon = ICON_DROPPER,
     .run = toggle_eyedropper, .show = show_eyedropper},
    {"swatch", "Colour", PLACE_BRUSH_BAR, WIDGET_CHOICE, .set = take_swatch,
     .show = show_with_colour, .list = list_bar_swatches},
    {"previous-colour", "The colour before", .key = ',', .flags = CONTROL_REPEATS,
     .run = previous_colour},
    {"next-colour", "The next colour", .key = '.', .flags = CONTROL_REPEATS, .run = next_colour},
    {"pick-colour", "Pick the colour under the cursor", .key = 'p', .run = pick_colour},

    {"models", "Choose what to place", PLACE_BRUSH_BAR, .icon = "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
     .style = STYLE_LABELLED, .key = 'k', .flags = CONTROL_UNLISTED, .opens = PANEL_MODELS,
     .show = show_model_name},
    {"step-back", "Turn left", PLACE_BRUSH_BAR, .icon = "M4 4v5h5M4.6 9A8 8 0 1 1 4.6 15",
     .style = STYLE_NEW_GROUP, .key = 'q', .flags = CONTROL_UNLISTED, .run = step_back,
     .show = show_when_placing},
    {"step-on", "Turn right", PLACE_BRUSH_BAR, .icon = "M20 4v5h-5M19.4 9A8 8 0 1 0 19.4 15",
     .key = 'e', .flags = CONTROL_UNLISTED, .run = step_on, .show = show_when_placing},
    {"vary", "Another like it", PLACE_BRUSH_BAR,
     .icon = "M3 7h3c6 0 6 10 12 10h3M3 17h3c6 0 6-10 12-10h3M18 4l3 3-3 3M18 14l3 3-3 3",
     .run = models_vary, .show = show_variety},
    {"give-up", "Cancel", PLACE_BRUSH_BAR, .icon = "M6 6l12 12M18 6L6 18",
     .style = STYLE_NEW_GROUP, .run = give_up_stroke, .show = show_give_up},
    {"confirm", "Done", PLACE_BRUSH_BAR, .icon = "M4 13l5 5L20 7", .style = STYLE_PRIMARY,
     .run = draft_confirm, .show = show_confirm},

    {"swatch", NULL, PANEL_COLOUR, WIDGET_CHOICE, .set = take_swatch, .columns = 8,
     .list = list_all_swatches},
    {"hue", "Hue", PANEL_COLOUR, WIDGET_SLIDER, .get = hue, .set = set_hue, .high = 360, .step = 2,
     .show = show_hue},
    {"saturation", "Saturation", PANEL_COLOUR, WIDGET_SLIDER, .get = saturation,
     .set = set_saturation, .high = 1, .step = 0.01f, .show = show_saturation},
    {"brightness", "Brightness", PANEL_COLOUR, WIDGET_SLIDER, .get = brightness,
     .set = set_brightness, .high = 1, .step = 0.01f, .show = show_brightness},
    {"hex", "Hex", PANEL_COLOUR, WIDGET_FIELD, .enter = enter_hex, .show = show_hex},
    {"eyedropper", "Pick a colour", PANEL_COLOUR, .icon = ICON_DROPPER, .style = STYLE_SAME_LINE,
     .run = toggle_eyedropper, .show = show_eyedropper},
    {"material", "Material", PANEL_COLOUR, WIDGET_CHOICE, .get = stuff_in_hand, .set = take_stuff,
     .options = stuffs, .columns = 4},
    {"amount", "Amount", PANEL_COLOUR, WIDGET_SLIDER, .get = amount, .set = set_amount,
     .low = 0.05f, .high = 1, .step = 0.05f, .show = show_amount},

    {"model", NULL, PANEL_MODELS, WIDGET_CHOICE, .set = take_model, .columns = 4,
     .list = list_models},
    {"model-file", "From a file…", PANEL_MODELS, .icon = "M6 3h8l5 5v13H6zM14 3v5h5",
     .style = STYLE_NEW_GROUP, .run = ask_for_model},

    {"redo", .key = 'z', .flags = CONTROL_CTRL | CONTROL_SHIFT | CONTROL_REPEATS,
     .modes = WHEN_PLAYING | WHEN_SAVING, .run = redo},
    {"undo", "Undo", PLACE_CORNER, .icon = "M9 5L4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3", .key = 'z',
     .flags = CONTROL_CTRL | CONTROL_REPEATS, .modes = WHEN_PLAYING | WHEN_SAVING, .run = undo},
    {"redo", "Redo", PLACE_CORNER, .icon = "M15 5l5 5-5 5M20 10H9a4.5 4.5 0 0 0 0 9h3", .key = 'y',
     .flags = CONTROL_CTRL | CONTROL_REPEATS, .modes = WHEN_PLAYING | WHEN_SAVING, .run = redo},
    {0},
};
/* clang-format on */
