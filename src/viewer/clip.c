/* The task that makes a clip: it shows the format any samples that it wants, then draws each frame
 * and hands it over. */
#include "viewer/clip.h"

#include "viewer/clip_format.h"

enum { MAX_SAMPLED_FRAMES = 32, SAMPLED_SIDE = 256, SAMPLED_RAYS = 8 };

static const clip_format *format_of(const char *path) {
    static const clip_format *const formats[] = {&gif_format, &webp_format};
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (path_ends_in(path, formats[i]->extension))
            return formats[i];
    return NULL;
}

bool clip_is_named(const char *path) {
    return format_of(path) != NULL;
}

bool clip_check(const char *path, int width, int height, islet_error *error) {
    const clip_format *format = format_of(path);
    return max_int(width, height) <= format->longest_side ||
           fail(error, ISLET_ERROR_ARGUMENT, "%s: a %s file is at most %d pixels a side", path,
                format->extension, format->longest_side);
}

typedef struct filming {
    clip_plan plan;
    clip_drawing drawing;
    path_buffer path;
    const clip_format *format;
    output_file file;
    bool is_open;
    void *encoder;
    int sampled, added; /* frames */
} filming;

static bool open_file(task *work) {
    filming *self = work->context;
    self->is_open = output_open(&self->file, self->path.path, &work->error);
    if (!self->is_open)
        return false;
    self->encoder = self->format->create(&work->engine->memory, &self->plan, &self->file);
    return self->encoder || fail_memory(&work->error, "the clip");
}

/* The same loop, in a few cheap frames. */
static clip_plan plan_samples(clip_plan plan) {
    islet_frame *frame = &plan.first;
    int shrink = divide_up(max_int(frame->width, frame->height), SAMPLED_SIDE);
    frame->width = divide_up(frame->width, shrink);
    frame->height = divide_up(frame->height, shrink);
    frame->samples = min_int(frame->samples, SAMPLED_RAYS);
    plan.count = min_int(plan.count, MAX_SAMPLED_FRAMES);
    plan.fps = 0;
    return plan;
}

/* Counts the frame in `done` if it is whole, and asks for another step until all are. */
static void count_step(task *work, const clip_drawing *drawing, int *done, int count) {
    bool is_whole = drawing->progress == 1;
    *done += is_whole;
    if (*done < count)
        task_continue(work, ((float)*done + (is_whole ? 0 : drawing->progress)) / (float)count);
}

static bool sample_frames(task *work) {
    filming *self = work->context;
    if (!self->format->sample)
        return true;
    clip_plan few = plan_samples(self->plan);
    if (!clip_draw(&self->drawing, &few, self->sampled, &work->error))
        return false;
    if (self->drawing.progress == 1)
        self->format->sample(self->encoder, &self->drawing.picture);
    count_step(work, &self->drawing, &self->sampled, few.count);
    return true;
}

static bool add_frames(task *work) {
    filming *self = work->context;
    if (!clip_draw(&self->drawing, &self->plan, self->added, &work->error))
        return false;
    if (self->drawing.progress == 1 &&
        !self->format->add(self->encoder, &self->drawing.picture, self->added, &work->error))
        return false;
    output_write_behind(&self->file);
    count_step(work, &self->drawing, &self->added, self->plan.count);
    if (!ferror(self->file.stream))
        return true;
    self->is_open = false;
    return output_commit(&self->file, &work->error); /* which fails, and says why */
}

static bool close_file(task *work) {
    filming *self = work->context;
    bool is_whole = self->format->finish(self->encoder, &work->error);
    self->is_open = false;
    return output_close(&self->file, is_whole, &work->error);
}

static void release(void *context) {
    filming *self = context;
    if (self->encoder)
        self->format->destroy(self->encoder);
    if (self->is_open)
        output_abandon(&self->file);
    clip_drawing_free(&self->drawing);
}

task *clip_task(shot camera, const clip_plan *plan, const char *path) {
    static const task_stage stages[] = {
        {open_file, 0}, {sample_frames, 3}, {add_frames, 96}, {close_file, 1}, {0}};
    assert(clip_is_named(path) && plan->count > 0 && plan->fps > 0);
    filming start = {*plan, {.shot = camera}, path_copy(path), .format = format_of(path)};
    task *work = camera.renderer
                     ? task_create(camera.renderer->engine, stages, &start, sizeof start, release)
                     : NULL;
    if (!work)
        shot_free(&camera);
    return work;
}

const char *clip_path_of(const task *work) {
    return ((const filming *)work->context)->path.path;
}
