/* The export panel, and the job that writes the files. */
#include "viewer/controls.h"

#include "base/os/file.h"
#include "io/export.h"
#include "viewer/file_names.h"

enum { FORMAT_GLB, FORMAT_VOX, FORMAT_OBJ, FORMAT_PLY, FORMAT_STL, FORMAT_HEIGHTMAP };

/* Each is named by its extension. */
static const control_option formats[] = {
    {".glb", "glTF", .key = '1', .text = "A mesh for Godot or Blender"},
    {".vox", "MagicaVoxel", .key = '2', .text = "The voxels themselves"},
    {".obj", "OBJ", .key = '3', .text = "A mesh, with its .mtl"},
    {".ply", "PLY", .key = '4', .text = "A mesh with vertex colours"},
    {".stl", "STL", .key = '5', .text = "A mesh for a 3D printer"},
    {".png", "Heightmap", .key = '6', .text = "A 16-bit PNG, with its colour map"},
    {0}};

static const char COLOUR_MAP_ENDING[] = "-colour.png";

static bool is_mesh(int format) {
    return format != FORMAT_VOX && format != FORMAT_HEIGHTMAP;
}

/* ---- The job ---- */

typedef struct exporting {
    const islet_world *world;
    export_choices choices;
    path_buffer stem, path, colour_map; /* with no path, it takes a new name from the stem */
    reserved_names reserved;
    note remarks;
} exporting;

/* The user has agreed to replace a file only if it is there, and then its companion goes with it.
 */
static bool write_files(task *work) {
    exporting *self = work->context;
    int format = self->choices.format;
    const char *second_ending = format == FORMAT_OBJ         ? ".mtl"
                                : format == FORMAT_HEIGHTMAP ? COLOUR_MAP_ENDING
                                                             : NULL;
    if (!self->path.path[0]) {
        if (!names_reserve(&self->reserved, self->stem.path, formats[format].name, second_ending,
                           &work->error))
            return false;
        self->path = self->reserved.names[0];
    }
    const char *path = self->path.path;
    snprintf(self->colour_map.path, PATH_BYTES, "%.*s%s", path_stem_length(path), path,
             COLOUR_MAP_ENDING);
    self->choices.desc.colormap = format == FORMAT_HEIGHTMAP ? self->colour_map.path : NULL;
    path_buffer companion = export_companion(path, &self->choices.desc);
    if (self->reserved.count == 2 && strcmp(companion.path, self->reserved.names[1].path) != 0)
        file_remove(self->reserved.names[--self->reserved.count].path);
    if (companion.path[0] && file_exists(companion.path) && !file_exists(path))
        return fail(&work->error, ISLET_ERROR_FILE, "%s would be replaced: choose another name",
                    file_name_shown(companion.path));
    self->choices.desc.note = &self->remarks;
    return task_delegate(work, islet_export_task(self->world, path, &self->choices.desc));
}

static bool keep_files(task *work) {
    ((exporting *)work->context)->reserved.count = 0;
    return true;
}

static void remove_unfinished(void *context) {
    names_release(&((exporting *)context)->reserved);
}

/* Choices that the format has no use for, and that the panel hides, are left at their defaults. */
static islet_export_desc desc_for(const viewer *self) {
    int format = self->exporting.format;
    islet_export_desc desc = is_mesh(format) ? self->exporting.desc : islet_export_defaults();
    desc.surface = self->frame.surface;
    desc.merge |= desc.surface != ISLET_SURFACE_BLOCKS;
    desc.bake_ao &= format != FORMAT_STL;
    desc.sea &= format != FORMAT_STL;
    desc.tile = format == FORMAT_GLB ? desc.tile : 0;
    return desc;
}

static task *start_export(viewer *self, const char *path) {
    static const task_stage stages[] = {{write_files, 1}, {keep_files, 0}, {0}};
    exporting start = {self->shown.world,
                       {self->exporting.format, desc_for(self)},
                       stem_for(&self->shown),
                       .path = path_copy(path)};
    return task_create(self->engine, stages, &start, sizeof start, remove_unfinished);
}

static void report_export(viewer *self, task *work) {
    const exporting *done = work->context;
    path_buffer companion = export_companion(done->path.path, &done->choices.desc);
    viewer_notify(self, "Exported %s%s%s", file_name_shown(done->path.path),
                  *done->remarks.text ? ": " : "", done->remarks.text);
    dialog_deliver(done->path.path);
    if (companion.path[0])
        dialog_deliver(companion.path);
}

static void export_to(viewer *self, const char *path) {
    static const viewer_job job = {"Exporting", start_export, report_export, false};
    viewer_request_job(self, &job, path);
}

/* ---- The panel ---- */

static void export_at_once(viewer *self) {
    hud_open(self, PLACE_NONE);
    export_to(self, "");
}

static void ask_to_export(viewer *self) {
    viewer_ask_file(self, (file_question){"Export", formats[self->exporting.format].name, export_to,
                                          .path = stem_for(&self->shown)});
}

static float format_chosen(const viewer *self) {
    return (float)self->exporting.format;
}

static void choose_format(viewer *self, float format) {
    self->exporting.format = (int)format;
}

static void show_for_meshes(const viewer *self, widget *shown) {
    shown->is_hidden = !is_mesh(self->exporting.format);
}

static void show_for_colours(const viewer *self, widget *shown) {
    shown->is_hidden = !is_mesh(self->exporting.format) || self->exporting.format == FORMAT_STL;
}

static void show_for_blocks(const viewer *self, widget *shown) {
    shown->is_hidden =
        !is_mesh(self->exporting.format) || self->frame.surface != ISLET_SURFACE_BLOCKS;
}

static const float SCALES[] = {0.01f, 0.02f, 0.05f, 0.1f, 0.2f, 0.25f, 0.5f, 1, 2, 5, 10};

static float scale_chosen(const viewer *self) {
    int step = 0;
    while (step < COUNT_OF(SCALES) - 1 && SCALES[step] < self->exporting.desc.scale)
        step++;
    return (float)step;
}

static void choose_scale(viewer *self, float step) {
    self->exporting.desc.scale = SCALES[(int)step];
}

static void show_scale(const viewer *self, widget *shown) {
    show_for_meshes(self, shown);
    widget_print(shown, "%g", self->exporting.desc.scale);
}

static float up_chosen(const viewer *self) {
    return (float)self->exporting.desc.up;
}

static void choose_up(viewer *self, float up) {
    self->exporting.desc.up = (islet_up)up;
}

/* A mesh's usual origin is its corner, so the panel does not offer both. */
static float origin_chosen(const viewer *self) {
    return (float)max_int((int)self->exporting.desc.origin - ISLET_ORIGIN_CORNER, 0);
}

static void choose_origin(viewer *self, float option) {
    self->exporting.desc.origin = (islet_origin)(ISLET_ORIGIN_CORNER + (int)option);
}

/* Past the first, which is no tiles, each step doubles the side. */
enum { TILE_UNIT = 16, TILE_STEPS = 6 };

static float tile_chosen(const viewer *self) {
    int tile = self->exporting.desc.tile;
    return tile > 0 ? (float)highest_bit((uint32_t)tile / TILE_UNIT) : 0;
}

static void choose_tile(viewer *self, float step) {
    self->exporting.desc.tile = step > 0 ? TILE_UNIT << (int)step : 0;
}

static void show_tile(const viewer *self, widget *shown) {
    shown->is_hidden = self->exporting.format != FORMAT_GLB;
    if (self->exporting.desc.tile > 0)
        widget_print(shown, "%d", self->exporting.desc.tile);
    else
        widget_print(shown, "Off");
}

static float merges(const viewer *self) {
    return self->exporting.desc.merge;
}

static void set_merge(viewer *self, float on) {
    self->exporting.desc.merge = on != 0;
}

static float bakes(const viewer *self) {
    return self->exporting.desc.bake_ao;
}

static void set_bake(viewer *self, float on) {
    self->exporting.desc.bake_ao = on != 0;
}

static float has_sea(const viewer *self) {
    return self->exporting.desc.sea;
}

static void set_sea(viewer *self, float on) {
    self->exporting.desc.sea = on != 0;
}

static const control_option axes[] = {
    {"usual", .label = "Usual"}, {"y", .label = "Y"}, {"z", .label = "Z"}, {0}};

static const control_option origins[] = {
    {"corner", .label = "Corner"}, {"centre", .label = "Centre"}, {"file", .label = "File's"}, {0}};

/* clang-format off */
const control export_controls[] = {
    {"export", "Export", PANEL_MENU, .icon = "M12 15V4M8 8l4-4 4 4M5 13v7h14v-7", .key = 'e',
     .flags = CONTROL_CTRL, .modes = WHEN_PLAYING | WHEN_SAVING, .opens = PANEL_EXPORT},
    {"format", NULL, PANEL_EXPORT, WIDGET_CHOICE, .flags = CONTROL_LOCAL_KEY, .run = export_at_once,
     .get = format_chosen, .set = choose_format, .options = formats, .columns = 1},
    {"export-as", "Export…", PANEL_EXPORT, .style = STYLE_PRIMARY, .run = ask_to_export},
    {"scale", "Units for each voxel", PANEL_EXPORT, WIDGET_SLIDER, .style = STYLE_NEW_GROUP,
     .get = scale_chosen, .set = choose_scale, .high = COUNT_OF(SCALES) - 1, .step = 1,
     .show = show_scale},
    {"up", "Up axis", PANEL_EXPORT, WIDGET_CHOICE, .get = up_chosen, .set = choose_up,
     .options = axes, .show = show_for_meshes},
    {"origin", "Origin", PANEL_EXPORT, WIDGET_CHOICE, .get = origin_chosen, .set = choose_origin,
     .options = origins, .show = show_for_meshes},
    {"tile", "Tile size", PANEL_EXPORT, WIDGET_SLIDER, .get = tile_chosen, .set = choose_tile,
     .high = TILE_STEPS, .step = 1, .show = show_tile},
    {"merge", "Merge faces", PANEL_EXPORT, WIDGET_TOGGLE, .get = merges, .set = set_merge,
     .show = show_for_blocks},
    {"bake-ao", "Bake ambient occlusion", PANEL_EXPORT, WIDGET_TOGGLE, .get = bakes, .set = set_bake,
     .show = show_for_colours},
    {"sea", "Include the sea", PANEL_EXPORT, WIDGET_TOGGLE, .get = has_sea, .set = set_sea,
     .show = show_for_colours},
    {0},
};
/* clang-format on */
