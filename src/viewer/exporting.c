/* Ctrl+E: a menu of formats, then the export on a thread of its own while edits wait. */
#include "io/export.h"
#include "viewer/state.h"

static const struct {
    const char *extension, *purpose;
} choices[] = {
    {".glb", "a mesh for Godot or Blender"}, {".vox", "voxels for MagicaVoxel"},
    {".obj", "a mesh, with its .mtl"},       {".ply", "a mesh with vertex colours"},
    {".stl", "a mesh for a 3D printer"},     {".png", "a heightmap and its colour map"},
};

void viewer_offer_exports(viewer *self) {
    char *text = self->panel, *end = text + sizeof self->panel;
    if (!viewer_settle(self))
        return;
    self->choosing_export = true;
    self->show_help = false;
    text += snprintf(text, (size_t)(end - text), "Export as\n\n");
    for (int i = 0; i < COUNT_OF(choices); i++)
        text += snprintf(text, (size_t)(end - text), "%d  %s  %s\n", i + 1, choices[i].extension,
                         choices[i].purpose);
    snprintf(text, (size_t)(end - text), "\nAny other key cancels\n");
}

static bool write_file(void *context) {
    export_job *job = context;
    job->done = export_world(job->world, job->name.path, &job->desc, &job->remarks, &job->error);
    return false;
}

void viewer_choose_export(viewer *self, int key) {
    int choice = key - '1';
    self->choosing_export = false;
    self->panel[0] = '\0';
    if (choice < 0 || choice >= COUNT_OF(choices) || !viewer_settle(self))
        return;
    const islet_world *world = self->loader.shown.world;
    export_job *job = &self->export;
    *job = (export_job){.world = world, .desc = islet_export_defaults()};
    job->desc.surface = self->frame.surface;
    job->name = keeper_free_name(world, choices[choice].extension);
    job->colormap = keeper_free_name(world, "-colour.png");
    job->desc.colormap = path_ends_in(job->name.path, ".png") ? job->colormap.path : NULL;
    background_start(&job->work, write_file, job);
}

void viewer_follow_export(viewer *self, double seconds) {
    export_job *job = &self->export;
    if (!job->world || !background_wait(&job->work, seconds))
        return;
    background_stop(&job->work);
    job->world = NULL;
    if (job->done)
        viewer_notify(self, "Exported %s%s%s", job->name.path, *job->remarks.text ? ": " : "",
                      job->remarks.text);
    else
        viewer_notify(self, "%s", job->error.message);
}
