/* Screenshots and photos, on their way to PNG files. Compressing one is a chore. */
#include "viewer/photo.h"

#include "io/png.h"
#include "viewer/file_names.h"
#include "viewer/modes.h"
#include "viewer/shot.h"

enum { MIN_GOOD_SAMPLES = 4 };

/* ---- Writing ---- */

typedef struct picture_file {
    image picture;
    path_buffer stem, path; /* with no path, it takes a new name from the stem */
    reserved_names reserved;
} picture_file;

static bool name_file(picture_file *self, islet_error *error) {
    if (self->path.path[0])
        return true;
    if (!names_reserve(&self->reserved, self->stem.path, ".png", NULL, error))
        return false;
    self->path = self->reserved.names[0];
    return true;
}

static bool write_file(task *work) {
    picture_file *self = work->context;
    if (!name_file(self, &work->error) || !png_save(&self->picture, self->path.path, &work->error))
        return false;
    self->reserved.count = 0;
    return true;
}

static void free_file(void *context) {
    picture_file *self = context;
    image_free(&self->picture);
    names_release(&self->reserved);
}

static void report_file(viewer *app, const task *work) {
    const char *path = ((const picture_file *)work->context)->path.path;
    if (work->state != TASK_DONE) {
        viewer_notify(app, "%s", work->error.message);
        return;
    }
    viewer_notify(app, "Saved %s", file_name_shown(path));
    dialog_deliver(path);
}

/* It takes over all that the file holds. */
static void start_writing(viewer *app, picture_file *file) {
    static const task_stage stages[] = {{write_file, 1}, {0}};
    task *work = task_create(app->engine, stages, file, sizeof *file, free_file);
    if (work) {
        chore_start(app, work, report_file);
    } else {
        free_file(file);
        viewer_notify(app, "not enough memory for the picture");
    }
    *file = (picture_file){0};
}

/* ---- A screenshot ---- */

/* A photograph is taken as far as it has come. */
static bool copy_window(viewer *app, image *picture, islet_error *error) {
    const image *refined = &app->display.picture;
    islet_frame frame = app->frame;
    if (!image_resize(picture, &app->engine->memory, frame.width, frame.height, error))
        return false;
    if (app->display.refining.samples_shown >= MIN_GOOD_SAMPLES) {
        assert(refined->width == frame.width && refined->height == frame.height);
        memcpy(picture->pixels, refined->pixels, image_area(picture) * sizeof(uint32_t));
        return true;
    }
    viewer_show_sim(app, &frame);
    frame.supersample = renderer_still_supersample(app->display.renderer);
    return islet_render(app->display.renderer, app->shown.scene, &frame, picture->pixels, error);
}

void photo_take_screenshot(viewer *app) {
    picture_file file = {.stem = stem_for(&app->shown)};
    islet_error error;
    if (copy_window(app, &file.picture, &error)) {
        start_writing(app, &file);
    } else {
        viewer_notify(app, "%s", error.message);
        free_file(&file);
    }
    governor_discount(&app->governor);
}

/* ---- A photo ---- */

typedef struct photo_job {
    shot camera;
    islet_frame frame;
    picture_file file;
} photo_job;

/* So that a folder which cannot be written shows before the long work, and not after it. */
static bool name_photo(task *work) {
    return name_file(&((photo_job *)work->context)->file, &work->error);
}

static bool draw_photo(task *work) {
    photo_job *self = work->context;
    if (!self->camera.renderer)
        return fail_memory(&work->error, "the photo");
    if (!shot_step(&self->camera, &self->frame, &self->file.picture, &work->error))
        return false;
    if (self->camera.is_tracing)
        task_continue(work, self->camera.progress);
    return true;
}

static void free_job(void *context) {
    photo_job *self = context;
    shot_free(&self->camera);
    free_file(&self->file);
}

static task *start_photo(viewer *app, const char *path) {
    static const task_stage stages[] = {{name_photo, 0}, {draw_photo, 1}, {0}};
    photo_job start = {shot_beside(&app->display, app->shown.scene),
                       photo_frame(app),
                       {.stem = stem_for(&app->shown), path_copy(path)}};
    task *work = task_create(app->engine, stages, &start, sizeof start, free_job);
    if (!work)
        free_job(&start);
    return work;
}

static void finish_photo(viewer *app, task *work) {
    picture_file *file = &((photo_job *)work->context)->file;
    viewer_notify(app, "Writing %s…", file_name_shown(file->path.path));
    start_writing(app, file);
}

void photo_take(viewer *app, const char *path) {
    static const viewer_job job = {"Taking the photo", start_photo, finish_photo, true};
    photo_steady(app);
    viewer_request_job(app, &job, path);
}
