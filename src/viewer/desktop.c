/* The commands that a browser lacks: the clipboard, saving, screenshots and exports. */
#include "viewer/commands.h"

#include "io/export.h"
#include "io/png.h"
#include "terrain/terrain.h"
#include "viewer/file_names.h"

enum { FEWEST_GOOD_SAMPLES = 4 };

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
    if (viewer_has_world(self))
        viewer_request(self, (request){.kind = REQUEST_SAVE});
}

/* ---- Screenshots ---- */

typedef struct screenshot {
    image picture;
    path_buffer stem;
    reserved_names file;
} screenshot;

static bool write_screenshot(task *work) {
    screenshot *self = work->context;
    if (!names_reserve(&self->file, self->stem.path, ".png", NULL, &work->error))
        return false;
    bool written = png_save(&self->picture, self->file.names[0].path, &work->error);
    if (!written)
        names_release(&self->file);
    return written;
}

static void free_screenshot(void *context) {
    image_free(&((screenshot *)context)->picture);
}

static void report_screenshot(viewer *self, const task *work) {
    if (work->state == TASK_DONE)
        viewer_notify(self, "Saved %s", ((const screenshot *)work->context)->file.names[0].path);
    else
        viewer_notify(self, "%s", work->error.message);
}

/* A photograph is taken as far as it has come. */
static bool take_picture(viewer *self, image *picture, islet_error *error) {
    const image *refined = &self->display.picture;
    islet_frame frame = self->frame;
    if (!image_resize(picture, &self->engine->memory, frame.width, frame.height, error))
        return false;
    if (self->display.refining.samples_shown >= FEWEST_GOOD_SAMPLES) {
        assert(refined->width == frame.width && refined->height == frame.height);
        memcpy(picture->pixels, refined->pixels, image_area(picture) * sizeof(uint32_t));
        return true;
    }
    viewer_show_sim(self, &frame);
    frame.supersample = renderer_still_supersample(self->display.renderer);
    return islet_render(self->display.renderer, self->shown.scene, &frame, picture->pixels, error);
}

void command_screenshot(viewer *self) {
    static const task_stage stages[] = {{write_screenshot, 1}, {0}};
    screenshot start = {.stem = stem_for(self->shown.world)};
    task *work = task_create(self->engine, stages, &start, sizeof start, free_screenshot);
    islet_error error;
    fail_memory(&error, "the screenshot");
    if (work && take_picture(self, &((screenshot *)work->context)->picture, &error)) {
        chore_start(self, work, report_screenshot);
    } else {
        viewer_notify(self, "%s", error.message);
        task_destroy(work);
    }
    governor_discount(&self->governor);
}

/* ---- Exporting ---- */

static const struct {
    const char *extension, *second_ending, *purpose;
} choices[] = {
    {".glb", NULL, "a mesh for Godot or Blender"},
    {".vox", NULL, "voxels for MagicaVoxel"},
    {".obj", ".mtl", "a mesh, with its .mtl"},
    {".ply", NULL, "a mesh with vertex colours"},
    {".stl", NULL, "a mesh for a 3D printer"},
    {".png", "-colour.png", "a heightmap and its colour map"},
};

void command_export_menu(viewer *self) {
    char *text = self->hud.message, *end = text + sizeof self->hud.message;
    text += snprintf(text, (size_t)(end - text), "Export as\n\n");
    for (int i = 0; i < COUNT_OF(choices); i++)
        text += snprintf(text, (size_t)(end - text), "%d  %s  %s\n", i + 1, choices[i].extension,
                         choices[i].purpose);
    snprintf(text, (size_t)(end - text), "\nAny other key cancels\n");
    viewer_request(self, (request){.kind = REQUEST_EXPORT_MENU});
}

void command_choose_export(viewer *self, int key) {
    int choice = key - '1';
    viewer_enter(self, MODE_PLAYING, NULL);
    if (choice >= 0 && choice < COUNT_OF(choices))
        viewer_request(self, (request){REQUEST_EXPORT, .format = choice});
}

typedef struct exporting {
    const islet_world *world;
    islet_surface surface;
    int format;
    reserved_names files;
    export_result *result;
} exporting;

static bool write_files(task *work) {
    exporting *self = work->context;
    if (!names_reserve(&self->files, stem_for(self->world).path, choices[self->format].extension,
                       choices[self->format].second_ending, &work->error))
        return false;
    self->result->name = self->files.names[0];
    const char *path = self->files.names[0].path;
    islet_export_desc desc = islet_export_defaults();
    desc.surface = self->surface;
    desc.colormap = path_ends_in(path, ".png") ? self->files.names[1].path : NULL;
    return task_delegate(work, export_task(self->world, path, &desc, &self->result->remarks));
}

static bool keep_files(task *work) {
    ((exporting *)work->context)->files.count = 0;
    return true;
}

static void remove_unfinished(void *context) {
    names_release(&((exporting *)context)->files);
}

void viewer_start_export(viewer *self, int format) {
    static const task_stage stages[] = {{write_files, 1}, {keep_files, 0}, {0}};
    self->exported = (export_result){0};
    exporting start = {self->shown.world, self->frame.surface, format, .result = &self->exported};
    task *work = task_create(self->engine, stages, &start, sizeof start, remove_unfinished);
    if (!work) {
        viewer_notify(self, "not enough memory");
        return;
    }
    viewer_enter(self, MODE_EXPORTING, work);
    task_submit(work, PRIORITY_LOW);
}
