/* The controls that open and save, with the list of recent worlds and the path field. */
#include "viewer/controls.h"

#include "viewer/file_names.h"

void viewer_open_file(viewer *self, const char *path) {
    world_source next = source_like(&self->shown.source);
    next.file = path_copy(path);
    viewer_load(self, &next);
}

static void ask_to_open(viewer *self) {
    viewer_ask_file(self, (file_question){"Open a world, a model or a heightmap",
                                          .answered = viewer_open_file});
}

static void save_to(viewer *self, const char *path) {
    viewer_request(self, (request){REQUEST_SAVE, .path = path_copy(path)});
}

static void save(viewer *self) {
    if (viewer_has_world(self))
        save_to(self, "");
}

static void ask_to_save(viewer *self) {
    const path_buffer *home = &self->shown.source.home;
    viewer_ask_file(self, (file_question){"Save the world", ".islet", save_to,
                                          .path = home->path[0] ? *home : stem_for(&self->shown)});
}

/* ---- Recent worlds ---- */

#define ICON_CLOCK "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 7v5l3 2"

static void list_recent(const viewer *self, form *shown) {
    const recent_worlds *recent = &self->recent;
    for (int i = 0; i < recent->count; i++) {
        widget *line = form_add(shown, WIDGET_OPTION, recent->items[i].label);
        line->option = i;
        line->text = recent->items[i].detail;
        line->icon = recent->items[i].kind == RECENT_CODE       ? "M2.5 19l7-13 4.5 8 2.5-4 5 9z"
                     : recent->items[i].kind == RECENT_AUTOSAVE ? ICON_CLOCK
                                                                : "M6 3h8l5 5v13H6zM14 3v5h5";
    }
    if (recent->count == 0)
        form_add(shown, WIDGET_NOTE, "Worlds that you open, save or edit will be here.")->style =
            STYLE_DIM;
}

static void open_recent(viewer *self, float index) {
    recent_open(self, (int)index);
}

/* ---- The path field ---- */

static void show_path(const viewer *self, widget *shown) {
    shown->text = self->question.path.path;
}

static void show_path_remark(const viewer *self, widget *shown) {
    shown->label = self->question.remark;
    shown->is_hidden = !*self->question.remark;
}

static void show_accept(const viewer *self, widget *shown) {
    shown->label = !self->question.extension  ? "Open"
                   : self->question.is_warned ? "Replace"
                                              : "Save";
}

static void accept_path(viewer *self) {
    question_answer(self, self->question.path.path);
}

static void close_path(viewer *self) {
    hud_open(self, PLACE_NONE);
}

/* clang-format off */
const control file_controls[] = {
    {"recent", "Recent worlds", PANEL_MENU, .icon = ICON_CLOCK, .key = 'u', .opens = PANEL_RECENT},
    {"open", "Open…", PANEL_MENU, .icon = "M3 19V5h6l2 3h10v11z", .key = 'o', .flags = CONTROL_CTRL,
     .run = ask_to_open},
    {"save-as", .key = 's', .flags = CONTROL_CTRL | CONTROL_SHIFT, .modes = WHEN_PLAYING | WHEN_SAVING,
     .run = ask_to_save},
    {"save", "Save", PANEL_MENU, .icon = "M4 4h13l3 3v13H4zM8 4v5h7V4M8 20v-6h8v6", .key = 's',
     .flags = CONTROL_CTRL, .run = save},
#ifndef ISLET_WEB /* where every save is a download */
    {"save-as", "Save as…", PANEL_MENU, .icon = "M11 20H4V4h13l3 3v3M8 4v5h7V4M15 21l1-3 4.5-4.5 2 2L18 20z", .key = 's',
     .flags = CONTROL_CTRL | CONTROL_SHIFT, .modes = WHEN_PLAYING | WHEN_SAVING, .run = ask_to_save},
#endif
    {"recent-world", NULL, PANEL_RECENT, WIDGET_CHOICE, .set = open_recent, .columns = 1, .list = list_recent},
    {"path", "Path", PANEL_PATH, WIDGET_FIELD, .style = STYLE_AUTOFOCUS, .enter = question_answer,
     .show = show_path},
    {"path-remark", "", PANEL_PATH, WIDGET_NOTE, .style = STYLE_DIM, .show = show_path_remark},
    {"path-cancel", "Cancel", PANEL_PATH, .style = STYLE_NEW_GROUP, .run = close_path},
    {"path-accept", "", PANEL_PATH, .style = STYLE_SAME_LINE | STYLE_PRIMARY, .run = accept_path,
     .show = show_accept},
    {0},
};
/* clang-format on */
