/* Writes the `islet render` line that draws the same picture as photo mode. A world that no code
 * or file describes is first saved, for the line to name. */
#include "viewer/photo.h"

#include "base/shell_word.h"
#include "io/load.h"
#include "viewer/file_names.h"
#include "viewer/modes.h"

#include <float.h>
#include <stdarg.h>
#include <stdlib.h>

/* ---- Words ---- */

/* Room for the world's path, and for the picture's name and all the options. */
typedef struct command_line {
    char text[sizeof(shell_word) + 2048];
    size_t length;
} command_line;

PRINTF_LIKE(2) static void add(command_line *line, const char *format, ...) {
    size_t room = sizeof line->text - line->length;
    va_list arguments;
    va_start(arguments, format);
    int added = vsnprintf(line->text + line->length, room, format, arguments);
    va_end(arguments);
    assert(added >= 0 && (size_t)added < room);
    line->length += (size_t)added;
}

/* In no more digits than give the same float back. */
static void add_number(command_line *line, const char *before, float value) {
    char text[32];
    int digits = FLT_DIG;
    do
        snprintf(text, sizeof text, "%.*g", digits++, (double)value);
    while (strtof(text, NULL) != value && digits <= FLT_DECIMAL_DIG);
    add(line, "%s%s", before, text);
}

/* ---- Options: each that is not as `render` has it by default ---- */

static void add_unless_usual(command_line *line, const char *flag, float value, float usual) {
    if (value != usual)
        add_number(line, flag, value);
}

static void add_switch(command_line *line, const char *name, bool is_on, bool usual) {
    if (is_on != usual)
        add(line, " --%s %s", name, is_on ? "on" : "off");
}

/* A save has a camera and an hour of its own, so these are always given. */
static void add_view(command_line *line, const islet_frame *frame) {
    const islet_camera *camera = &frame->camera;
    add(line, " --resolution %dx%d", frame->width, frame->height);
    for (int i = 0; i < 6; i++)
        add_number(line, i == 0 ? " --camera " : ",",
                   i < 3 ? camera->eye[i] : camera->target[i - 3]);
    add_number(line, " --fov ", camera->fov);
    int minutes = clock_minutes(frame->hour);
    add(line, " --time %02d:%02d", minutes / 60, minutes % 60);
    if (frame->seconds != 0)
        add(line, " --seconds %.2f", frame->seconds);
}

static void add_look(command_line *line, const islet_frame *frame, const islet_frame *usual) {
    if (frame->surface != usual->surface)
        add(line, " --surface %s", surface_names[frame->surface]);
    if (frame->wrap)
        add(line, " --wrap");
    if (frame->sun_is_placed) {
        add_number(line, " --sun ", frame->sun_azimuth);
        add_number(line, ",", frame->sun_elevation);
    }
    add_unless_usual(line, " --fog ", frame->fog, usual->fog);
    add_unless_usual(line, " --exposure ", frame->exposure, usual->exposure);
    add_switch(line, "clouds", frame->clouds, usual->clouds);
    add_switch(line, "cloud-shadows", frame->cloud_shadows, usual->cloud_shadows);
    add_switch(line, "reflections", frame->reflections, usual->reflections);
    add_switch(line, "grain", frame->grain, usual->grain);
}

static void add_method(command_line *line, const islet_frame *frame, const islet_frame *usual,
                       renderer_kind kind) {
    if (frame->samples == 0) {
        add(line, " --renderer %s", renderer_names[kind]);
        add_switch(line, "lod", frame->lod == ISLET_LOD_ON, false);
        return;
    }
    add(line, " --samples %d", frame->samples);
    add_unless_usual(line, " --aperture ", frame->aperture, usual->aperture);
    add_unless_usual(line, " --bounces ", (float)frame->bounces, (float)usual->bounces);
    add_switch(line, "denoise", frame->denoise, usual->denoise);
}

/* ---- Naming the world ---- */

static bool is_unchanged(const char *path, file_stamp then) {
    return file_exists(path) && file_has_stamp(path, then);
}

/* Its code, or its file. It is empty if neither would give this world, or may not for long, as with
 * an autosave. */
static path_buffer original_of(const viewer *app) {
    const document *doc = &app->shown;
    const world_source *source = &doc->source;
    bool is_edited = autosave_is_behind(&app->saves, doc) || app->saves.saver ||
                     source->latest.path[0] || islet_edit_list_count(source->edits) > 0;
    if (is_edited || source->resumed)
        return path_copy("");
    if (!source_is_file(source))
        return source_name(source);
    bool is_plain =
        !load_first_option(&source->loading) && is_unchanged(source->file.path, doc->stamp);
    return is_plain ? file_absolute(source->file.path) : path_copy("");
}

static bool copy_is_current(const saved_copy *copy, const islet_world *world) {
    return copy->world_id == world->id && copy->revision == world->revision &&
           is_unchanged(copy->file.path, copy->stamp);
}

/* ---- The job ---- */

typedef struct command_job {
    const islet_world *world;
    islet_frame frame;
    renderer_kind renderer;
    path_buffer stem;
    path_buffer named; /* as WORLD; empty until a copy has been saved, if it needs one */
    bool is_copy;
    islet_saver *saver; /* only for a new copy */
} command_job;

static bool compress_copy(task *work) {
    command_job *self = work->context;
    if (self->named.path[0])
        return true;
    self->saver = islet_saver_create(self->world, NULL);
    return task_delegate(work, self->saver ? islet_saver_task(self->saver) : NULL);
}

static bool write_copy(task *work) {
    command_job *self = work->context;
    path_buffer name;
    if (!self->saver)
        return true;
    if (!save_under_stem(self->saver, self->stem.path, &name, &work->error))
        return false;
    self->named = file_absolute(name.path);
    return true;
}

static void free_job(void *context) {
    islet_saver_destroy(((command_job *)context)->saver);
}

static task *start_command(viewer *app, const char *unused) {
    (void)unused;
    static const task_stage stages[] = {{compress_copy, 9}, {write_copy, 1}, {0}};
    command_job start = {app->shown.world, photo_frame(app), app->display.kind,
                         .named = original_of(app)};
    snprintf(start.stem.path, PATH_BYTES, "%.200s-photo", stem_for(&app->shown).path);
    start.is_copy = !start.named.path[0];
    if (start.is_copy && copy_is_current(&app->photo.copy, start.world))
        start.named = app->photo.copy.file;
    viewer_note_view(app);
    return task_create(app->engine, stages, &start, sizeof start, free_job);
}

static void write_command(command_line *line, const command_job *job) {
    islet_frame usual = islet_frame_defaults(job->world, job->frame.width, job->frame.height);
    char output[256];
    snprintf(output, sizeof output, "%.240s.png", job->stem.path);
    add(line, "islet render %s", shell_quote(file_name_shown(job->named.path)).text);
    add(line, " -o %s", shell_quote(output).text);
    add_view(line, &job->frame);
    add_look(line, &job->frame, &usual);
    add_method(line, &job->frame, &usual, job->renderer);
}

static void finish_command(viewer *app, task *work) {
    const command_job *job = work->context;
    const char *named = job->named.path;
    command_line line = {.length = 0};
    write_command(&line, job);
    window_copy(app->display.window, line.text);
    if (app->options.verbose)
        fprintf(stderr, "command: %s\n", line.text);
    if (job->is_copy)
        viewer_notify(app, "Copied the command. It needs this world, which is saved as %s",
                      path_leaf(named));
    else
        viewer_notify(app, "Copied the command that renders this picture");
    if (job->saver) {
        app->photo.copy =
            (saved_copy){job->named, file_stamp_of(named), job->world->id, job->world->revision};
        dialog_deliver(named);
    }
}

void photo_copy_command(viewer *app) {
    static const viewer_job job = {"Saving the world", start_command, finish_command, false};
    photo_steady(app);
    viewer_request_job(app, &job, "");
}
