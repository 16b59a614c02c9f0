/* The controls of what the placing tool holds, in the brush bar and in the panel of models. */
#include "viewer/controls.h"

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
        hud_close(self, PANEL_MODELS);
}

static void ask_for_model(viewer *self) {
    viewer_ask_file(self, (file_question){"Choose a model to place", .answered = models_open});
}

/* clang-format off */
const control model_controls[] = {
    {"models", "Choose what to place", PLACE_BRUSH_BAR, .icon = "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
     .style = STYLE_LABELLED, .key = 'k', .flags = CONTROL_UNLISTED, .opens = PANEL_MODELS,
     .show = show_model_name},
    {"step-back", "Turn left", PLACE_BRUSH_BAR, .icon = "M4 4v5h5M4.6 9A8 8 0 1 1 4.6 15",
     .style = STYLE_NEW_GROUP, .key = 'q', .flags = CONTROL_UNLISTED, .show = show_when_placing},
    {"step-on", "Turn right", PLACE_BRUSH_BAR, .icon = "M20 4v5h-5M19.4 9A8 8 0 1 0 19.4 15",
     .key = 'e', .flags = CONTROL_UNLISTED, .show = show_when_placing},
    {"vary", "Another like it", PLACE_BRUSH_BAR,
     .icon = "M3 7h3c6 0 6 10 12 10h3M3 17h3c6 0 6-10 12-10h3M18 4l3 3-3 3M18 14l3 3-3 3",
     .run = models_vary, .show = show_variety},

    {"model", NULL, PANEL_MODELS, WIDGET_CHOICE, .set = take_model, .columns = 4,
     .list = list_models},
    {"model-file", "From a file…", PANEL_MODELS, .icon = "M6 3h8l5 5v13H6zM14 3v5h5",
     .style = STYLE_NEW_GROUP, .run = ask_for_model},
    {0},
};
/* clang-format on */
