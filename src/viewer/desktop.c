/* The commands that a browser lacks: the clipboard, saving, screenshots and exports. */
#include "viewer/commands.h"

#include "io/export.h"
#include "io/png.h"
#include "terrain/terrain.h"

enum { FEWEST_GOOD_SAMPLES = 8 };

void command_copy_code(viewer *self) {
    const char *code = self->shown.world->code;
    if (!*code) {
        viewer_notify(self, "This world came from a file, and has no code");
        return;
    }
    window_copy(self->display.window, code);
    viewer_notify(self, "Copied %s", code);
}

void command_paste_code(viewer *self) {
    world_source next = source_like(&self->shown.source);
    islet_error error;
    if (islet_terrain_parse(window_paste(self->display.window), &next.terrain, &error))
        viewer_load(self, &next);
    else
        viewer_notify(self, "%s", error.message);
}

void command_save(viewer *self) {
    islet_error error;
    viewer_settle(self);
    if (save_by_hand(&self->saves, &self->shown, &error))
        viewer_notify(self, "Saved %s", self->shown.source.home.path);
    else
        viewer_notify(self, "%s", error.message);
}

/* A photograph is saved as far as it has come. */
static bool save_picture(viewer *self, const char *name, islet_error *error) {
    if (self->display.samples_taken >= FEWEST_GOOD_SAMPLES)
        return png_save(&self->display.picture, name, error);
    islet_frame frame = self->frame;
    if (self->sandbox)
        sandbox_show(self->sandbox, &frame);
    return islet_render_png(self->display.renderer, self->shown.scene, &frame, name, error);
}

void command_screenshot(viewer *self) {
    path_buffer name = unused_file_name(self->shown.world, ".png");
    islet_error error;
    if (save_picture(self, name.path, &error))
        viewer_notify(self, "Saved %s", name.path);
    else
        viewer_notify(self, "%s", error.message);
    governor_discount(&self->governor);
}

/* ---- Exporting ---- */

static const struct {
    const char *extension, *purpose;
} choices[] = {
    {".glb", "a mesh for Godot or Blender"}, {".vox", "voxels for MagicaVoxel"},
    {".obj", "a mesh, with its .mtl"},       {".ply", "a mesh with vertex colours"},
    {".stl", "a mesh for a 3D printer"},     {".png", "a heightmap and its colour map"},
};

void command_export_menu(viewer *self) {
    char *text = self->hud.message, *end = text + sizeof self->hud.message;
    viewer_settle(self);
    text += snprintf(text, (size_t)(end - text), "Export as\n\n");
    for (int i = 0; i < COUNT_OF(choices); i++)
        text += snprintf(text, (size_t)(end - text), "%d  %s  %s\n", i + 1, choices[i].extension,
                         choices[i].purpose);
    snprintf(text, (size_t)(end - text), "\nAny other key cancels\n");
    self->hud.panel = PANEL_NONE;
    viewer_enter(self, MODE_EXPORT_MENU, NULL);
}

typedef struct exporting {
    const islet_world *world;
    islet_surface surface;
    path_buffer colormap;
    export_result *result;
} exporting;

static bool write_file(task *work) {
    const exporting *self = work->context;
    const char *path = self->result->name.path;
    islet_export_desc desc = islet_export_defaults();
    desc.surface = self->surface;
    desc.colormap = path_ends_in(path, ".png") ? self->colormap.path : NULL;
    return export_world(self->world, path, &desc, &self->result->remarks, &work->error);
}

void command_choose_export(viewer *self, int key) {
    static const task_stage stages[] = {{write_file, 1}, {0}};
    int choice = key - '1';
    viewer_enter(self, MODE_PLAYING, NULL);
    if (choice < 0 || choice >= COUNT_OF(choices))
        return;
    viewer_settle(self);
    const islet_world *world = self->shown.world;
    self->exported = (export_result){.name = unused_file_name(world, choices[choice].extension)};
    exporting start = {world, self->frame.surface, unused_file_name(world, "-colour.png"),
                       &self->exported};
    task *work = task_create(self->engine, stages, &start, sizeof start, NULL);
    if (!work) {
        viewer_notify(self, "not enough memory");
        return;
    }
    viewer_enter(self, MODE_EXPORTING, work);
    task_submit(work, PRIORITY_LOW);
}
