/* Screenshots. */
#include "viewer/controls.h"

#include "io/png.h"
#include "viewer/file_names.h"

enum { FEWEST_GOOD_SAMPLES = 4 };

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

static void take_screenshot(viewer *self) {
    static const task_stage stages[] = {{write_screenshot, 1}, {0}};
    screenshot start = {.stem = stem_for(&self->shown)};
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

const control photo_controls[] = {
    {"screenshot", "Screenshot", PANEL_MENU, .style = STYLE_NEW_GROUP, .key = KEY_F2,
     .icon = "M4 8V5h4M16 5h4v3M20 16v3h-4M8 19H4v-3", .run = take_screenshot},
    {0},
};

bool photo_take_gesture(viewer *app, gesture made) {
    (void)app, (void)made;
    return false;
}
void photo_outline(const viewer *app, overlay *list, float scale) {
    (void)app, (void)list, (void)scale;
}
bool photo_leave(viewer *app) {
    (void)app;
    return false;
}
void photo_update(viewer *app) {
    (void)app;
}
void photo_adjust_frame(const viewer *app, islet_frame *frame) {
    (void)app, (void)frame;
}
void photo_free(viewer *app) {
    (void)app;
}
