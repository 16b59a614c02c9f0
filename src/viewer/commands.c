/* The table of commands, what each does, and the help that is written from it. */
#include "viewer/commands.h"

#include <ctype.h>

/* ---- Worlds ---- */

/* Edits from the command line go with every generated world. */
static void new_island(viewer *self) {
    const world_source *shown = &self->shown.source;
    world_source next = source_like(shown);
    if (!source_is_file(shown))
        next.edits = shown->edits;
    source_roll(&next);
    viewer_load(self, &next);
}

static void undo(viewer *self) {
    viewer_request(self, (request){.kind = REQUEST_UNDO});
}

static void redo(viewer *self) {
    viewer_request(self, (request){.kind = REQUEST_REDO});
}

/* ---- Tools ---- */

static void take_shell(viewer *self) {
    self->tools.in_hand = TOOL_SHELL;
}

static void take_dig(viewer *self) {
    self->tools.in_hand = TOOL_DIG;
}

static void take_build(viewer *self) {
    self->tools.in_hand = TOOL_BUILD;
}

static void take_paint(viewer *self) {
    self->tools.in_hand = TOOL_PAINT;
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

/* ---- The picture ---- */

static void next_camera(viewer *self) {
    static const char *const hints[] = {
        [CAMERA_ORBIT] = "Orbiting",
        [CAMERA_FLY] = "Flying: WASD moves, R and F rise and sink, drag looks",
        [CAMERA_WALK] = "Walking: WASD moves, Space jumps, drag looks"};
    camera_control_switch_mode(&self->camera, self->shown.world);
    viewer_notify(self, "%s", hints[self->camera.mode]);
}

static void announce_time(viewer *self) {
    int minutes = (int)(self->settings.hour * 60);
    viewer_notify(self, "%02d:%02d%s", minutes / 60, minutes % 60,
                  self->settings.time_paused ? ", paused" : "");
}

static void pause_time(viewer *self) {
    self->settings.time_paused = !self->settings.time_paused;
    announce_time(self);
}

static void shift_time(viewer *self, float hours) {
    self->settings.hour = fmodf(self->settings.hour + 24 + hours, 24);
    announce_time(self);
}

static void earlier(viewer *self) {
    shift_time(self, -0.25f);
}

static void later(viewer *self) {
    shift_time(self, 0.25f);
}

static void toggle_clouds(viewer *self) {
    self->settings.clouds = !self->settings.clouds;
    viewer_notify(self, "Clouds %s", self->settings.clouds ? "on" : "off");
}

static void lock_quality(viewer *self) {
    bool locks = self->settings.quality == QUALITY_AUTO;
    self->settings.quality = locks ? self->governor.level : QUALITY_AUTO;
    viewer_notify(self, locks ? "Quality locked" : "Quality follows the frame rate");
}

static bool may_change_drawing(viewer *self) {
    if (self->settings.wrap)
        viewer_notify(self, "Only Voxel Space draws a wrapped world");
    return !self->settings.wrap;
}

static void next_renderer(viewer *self) {
    if (!may_change_drawing(self))
        return;
    renderer_kind kind = display_wanted(&self->display, &self->settings);
    do
        kind = kind + 1 < RENDERER_KINDS ? kind + 1 : RENDERER_GL;
    while (!display_make(&self->display, kind, NULL));
    self->settings.renderer = kind;
    viewer_prepare(self, PREPARE_FOR_USER);
}

static void next_surface(viewer *self) {
    if (!may_change_drawing(self))
        return;
    islet_surface *wanted = &self->settings.surface;
    *wanted = *wanted == ISLET_SURFACE_DUAL_CONTOURING ? ISLET_SURFACE_BLOCKS : *wanted + 1;
    viewer_prepare(self, PREPARE_FOR_USER);
}

/* ---- The window ---- */

static void toggle_help(viewer *self) {
    self->hud.panel = self->hud.panel == PANEL_HELP ? PANEL_NONE : PANEL_HELP;
}

static void toggle_statistics(viewer *self) {
    self->settings.show_statistics = !self->settings.show_statistics;
}

#ifdef ISLET_WEB
static void close_panel(viewer *self) {
    viewer_cancel(self);
    self->hud.panel = PANEL_NONE;
}
#else
static void go_back(viewer *self) {
    viewer_request(self, (request){.kind = REQUEST_BACK});
}

static void toggle_benchmark(viewer *self) {
    if (self->mode == MODE_BENCHMARK)
        viewer_enter(self, MODE_PLAYING, NULL);
    else
        viewer_start_benchmark(self);
}

static void toggle_full_screen(viewer *self) {
    window_toggle_full_screen(self->display.window);
}

static void cancel_or_quit(viewer *self) {
    if (!viewer_cancel(self))
        viewer_request(self, (request){.kind = REQUEST_QUIT});
}
#endif

/* ---- The table ---- */

enum {
    CTRL = COMMAND_CONTROL,
    REPEATS = COMMAND_REPEATS,
    GROUP = COMMAND_NEW_GROUP,
    PLAYING = 1 << MODE_PLAYING,
    SAVING = 1 << MODE_SETTLING | 1 << MODE_SAVING,
    PREPARING = 1 << MODE_PREPARING,
    BENCHMARK = 1 << MODE_BENCHMARK,
};

/* In the order of the help. A key runs the first row that it matches. */
/* clang-format off */
const command commands[] = {
    {.label = "Drag", .help = "orbit"},
    {.label = "Right-drag", .help = "pan"},
    {.label = "Wheel", .help = "zoom"},
    {"camera", KEY_TAB, 0, "fly, walk", .run = next_camera},

    {.label = "Click", .flags = GROUP, .help = "use the tool"},
    {"shell", '1', 0, "choose one", .run = take_shell},
    {"dig", '2', .run = take_dig},
    {"build", '3', .run = take_build},
    {"paint", '4', .run = take_paint},
    {"shrink", '-', REPEATS, "its radius", .run = shrink_tool},
    {"grow", '=', REPEATS, .run = grow_tool},
    {"previous-colour", ',', REPEATS, "its colour; pick", .run = previous_colour},
    {"next-colour", '.', REPEATS, .run = next_colour},
    {"pick-colour", 'p', .run = pick_colour},
    {"redo", 'z', CTRL | COMMAND_SHIFT | REPEATS | COMMAND_UNLISTED, .run = redo, PLAYING | SAVING},
    {"undo", 'z', CTRL | REPEATS, "undo", undo, PLAYING | SAVING,
     .button = {2, "Undo", "M4 1h1v2h4v1h1v1h1v4h-1v1H9v1H4V9h4V8h1V6H8V5H5v2H4V6H3V5H2V3h1V2h1z"}},
    {"redo", 'y', CTRL | REPEATS, "redo", .run = redo, PLAYING | SAVING},
#ifndef ISLET_WEB
    {"save", 's', CTRL, "save", .run = command_save},
    {"export", 'e', CTRL, "export", .run = command_export_menu, PLAYING | SAVING},
#endif

    {"dice", 'n', GROUP, "a new island", new_island,
     .button = {5, "New island", "M1 0h10v1h1v10h-1v1H1v-1H0V1h1zM2 2v2h2V2zM8 2v2h2V2zM5 5v2h2V5zM2 8v2h2V8zM8 8v2h2V8z"}},
#ifdef ISLET_WEB
    {.label = "Back", .help = "the last one"},
    {"share", .help = "Send the address to share this one.", command_share,
     .button = {4, "Copy the link", "M1 3h4v1H1v4h4v1H1V8H0V4h1zM7 3h4v1h1v4h-1v1H7V8h4V4H7zM3 5h6v2H3z"}},
#else
    {"back", 'b', 0, "back to the last", .run = go_back},
    {"copy", 'c', CTRL, "copy its code", .run = command_copy_code},
    {"paste", 'v', CTRL, "open a code", .run = command_paste_code},
#endif

    {"pause", 't', GROUP, "pause time", .run = pause_time},
    {"earlier", '[', REPEATS, "earlier; later", .run = earlier},
    {"later", ']', REPEATS, .run = later},
    {"clouds", 'c', 0, "clouds", .run = toggle_clouds},
    {"renderer", 'v', 0, "the next renderer", .run = next_renderer, PLAYING | SAVING | PREPARING},
    {"quality", 'g', 0, "lock quality", .run = lock_quality},
    {"surface", 'm', 0, "the next surface", next_surface, PLAYING | SAVING | PREPARING,
     .button = {3, "The next surface", "M0 10V8h2V5h2V2h2c3 0 3 6 6 6v2z"}},

    {"help", KEY_F1, GROUP, "help", toggle_help,
     .button = {1, "Help", "M4 1h4v1h1v3H8v1H7v2H5V5h2V3H5v1H3V2h1zM5 9h2v2H5z"}},
#ifdef ISLET_WEB
    {"statistics", KEY_F3, 0, "statistics", .run = toggle_statistics},
    {"close", KEY_ESCAPE, COMMAND_UNLISTED, .run = close_panel},
#else
    {"screenshot", KEY_F2, 0, "screenshot", .run = command_screenshot},
    {"statistics", KEY_F3, 0, "statistics", .run = toggle_statistics},
    {"benchmark", KEY_F4, 0, "benchmark", .run = toggle_benchmark, PLAYING | BENCHMARK},
    {"full-screen", KEY_F11, 0, "full screen", .run = toggle_full_screen},
    {"quit", KEY_ESCAPE, 0, "cancel, or quit", .run = cancel_or_quit},
#endif
    {0},
};
/* clang-format on */

static bool is_row(const command *row) {
    return row->name || row->label;
}

const command *command_named(const char *name) {
    for (const command *row = commands; is_row(row); row++)
        if (row->name && strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

/* A command that is tied to some modes needs a world, too. */
void command_run(viewer *self, const command *chosen) {
    if (chosen->modes == 0 || (chosen->modes >> self->mode & 1 && viewer_has_world(self)))
        chosen->run(self);
    else
        viewer_notify(self, "That must wait until this is done");
}

static bool matches(const command *row, key_event press) {
    return row->key != 0 && row->key == press.key &&
           (bool)(row->flags & COMMAND_CONTROL) == press.control &&
           (press.shift || !(row->flags & COMMAND_SHIFT)) &&
           (!press.repeat || row->flags & COMMAND_REPEATS);
}

void commands_press(viewer *self, key_event press) {
    if (press.alt)
        return;
#ifndef ISLET_WEB
    if (self->mode == MODE_EXPORT_MENU) {
        if (!press.repeat)
            command_choose_export(self, press.key);
        return;
    }
#endif
    if (self->camera.mode != CAMERA_ORBIT && !press.control && input_move_at(press.position))
        return;
    if (self->hud.panel == PANEL_MESSAGE && !press.repeat)
        self->hud.panel = PANEL_NONE;
    const command *row = commands;
    while (is_row(row) && !matches(row, press))
        row++;
    if (is_row(row))
        command_run(self, row);
}

/* ---- The help ---- */

key_label command_key_label(const command *chosen) {
    key_label label = {""};
    const char *control = chosen->flags & COMMAND_CONTROL ? "Ctrl+" : "";
    int key = chosen->key;
    if (key >= KEY_F1)
        snprintf(label.text, sizeof label.text, "%sF%d", control, (key - KEY_F1) % 24 + 1);
    else if (key == KEY_TAB || key == KEY_ESCAPE)
        snprintf(label.text, sizeof label.text, "%s%s", control, key == KEY_TAB ? "Tab" : "Esc");
    else if (key != 0)
        snprintf(label.text, sizeof label.text, "%s%c", control, toupper(key));
    return label;
}

static const char GESTURES[] = "Drag         orbit\n"
                               "Pinch        zoom\n"
                               "Two fingers  pan\n"
                               "Tap          use the tool\n"
                               "\n"
                               "The bar chooses the tool, its\n"
                               "size and its colour.\n"
                               "\n"
                               "The dice roll a new island,\n"
                               "and Back returns to the last.\n"
                               "Send the address to share one.\n";

/* The keys of a row, and of those after it that share its line. */
static key_label keys_from(const command *row) {
    key_label all = command_key_label(row);
    if (row->label)
        snprintf(all.text, sizeof all.text, "%s", row->label);
    for (row++; is_row(row) && !row->help && !(row->flags & COMMAND_UNLISTED); row++) {
        size_t used = strlen(all.text);
        snprintf(all.text + used, sizeof all.text - used, " %.6s", command_key_label(row).text);
    }
    return all;
}

/* Two entries to a line. One with no keys is a sentence, and takes the whole line. */
help_text commands_help(bool by_touch) {
    help_text help;
    snprintf(help.text, sizeof help.text, "%s", by_touch ? GESTURES : "");
    bool starts_line = true;
    for (const command *row = commands; is_row(row) && !by_touch; row++) {
        if (!row->help)
            continue;
        size_t used = strlen(help.text), room = sizeof help.text - used;
        key_label keys = keys_from(row);
        const char *gap = !(row->flags & COMMAND_NEW_GROUP) ? "" : starts_line ? "\n" : "\n\n";
        starts_line |= *gap != '\0';
        if (!*keys.text)
            snprintf(help.text + used, room, "%s%s\n", gap, row->help);
        else if (starts_line)
            snprintf(help.text + used, room, "%s%-12s%-16s", gap, keys.text, row->help);
        else
            snprintf(help.text + used, room, "%-12s%s\n", keys.text, row->help);
        starts_line = !*keys.text || !starts_line;
    }
    return help;
}
