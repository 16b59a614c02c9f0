/* The controls of what the tools build with: swatches, the eyedropper and the colour panel. */
#include "viewer/controls.h"

/* ---- Swatches and the eyedropper ---- */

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
        hud_close(self, PANEL_COLOUR);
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

/* clang-format off */
const control colour_controls[] = {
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
    {0},
};
/* clang-format on */
