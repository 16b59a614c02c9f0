/* islet render: writes a picture, a depth pass, or the frames of a turntable. */
#include "cli/cli.h"

#include "base/path.h"
#include "io/pfm.h"
#include "io/png.h"
#include "platform/process.h"

/* A turntable's frames are NAME-0000.png and on, but follow one another into an open descriptor. */
static path_buffer name_frame(const options *given, int number) {
    path_buffer name = path_copy(strcmp(given->output, "-") == 0 ? STDOUT_PATH : given->output);
    const char *extension = path_extension(given->output);
    if (given->turntable > 0 && output_kind_of(name.path) != OUTPUT_DESCRIPTOR)
        snprintf(name.path, PATH_BYTES, "%.*s-%04d%s", (int)(extension - given->output),
                 given->output, number, extension);
    return name;
}

static int last_frame(const options *given) {
    int last = max_int(given->turntable, 1) - 1;
    return given->range.given ? min_int(given->range.last, last) : last;
}

/* Trying a path makes a temporary file for a moment. */
static bool check_frames(const options *given, islet_error *error) {
    for (int number = given->range.first; number <= last_frame(given); number++)
        if (!check_spares_inputs(given, name_frame(given, number).path, NULL, error))
            return false;
    process_defer_interrupts();
    bool writable = output_check(name_frame(given, given->range.first).path, error);
    process_deliver_interrupts();
    return writable;
}

/* A name with no extension, such as /dev/stdout, is taken as it is. */
static bool check_output(const options *given, islet_error *error) {
    if (!given->output)
        return fail(error, ISLET_ERROR_ARGUMENT, "render needs -o FILE");
    const char *wanted = given->pass == PASS_DEPTH ? ".pfm" : ".png";
    const char *extension = path_extension(given->output);
    if (*extension && strcasecmp(extension, wanted) != 0)
        return fail(error, ISLET_ERROR_ARGUMENT, "%s: %s is written as %s", given->output,
                    given->pass == PASS_DEPTH ? "the depth pass" : "a picture", wanted);
    if (given->range.given && given->turntable == 0)
        return fail(error, ISLET_ERROR_ARGUMENT, "--range goes with --turntable");
    if (given->range.given && given->range.first >= given->turntable)
        return fail(error, ISLET_ERROR_ARGUMENT, "--range: the frames are 0 to %d",
                    given->turntable - 1);
    const char *needs_samples = given->aperture > 0                         ? "--aperture"
                                : given->settings.bounces >= 0              ? "--bounces"
                                : given->settings.denoise != TOGGLE_DEFAULT ? "--denoise"
                                                                            : NULL;
    if (needs_samples && !options_photograph_flag(given))
        return fail(error, ISLET_ERROR_ARGUMENT, "%s goes with --samples", needs_samples);
    return check_frames(given, error);
}

/* One frame, on its way to a file. */
typedef struct frame_file {
    const char *path;
    image picture;    /* for the depth pass, only its size */
    float *distances; /* NULL for colour */
} frame_file;

static bool draw_frame(offscreen *target, const islet_frame *frame, render_pass pass,
                       frame_file *out, islet_error *error) {
    allocator *memory = &target->renderer->engine->memory;
    if (pass == PASS_COLOUR)
        return image_resize(&out->picture, memory, frame->width, frame->height, error) &&
               islet_render(target->renderer, target->doc.scene, frame, out->picture.pixels, error);
    out->picture = (image){frame->width, frame->height, NULL};
    out->distances = NEW_ARRAY(memory, float, image_area(&out->picture));
    if (!out->distances)
        return fail_memory(error, "the depth pass");
    return islet_render_depth(target->renderer, target->doc.scene, frame, out->distances, error);
}

static bool write_file(task *work) {
    const frame_file *self = work->context;
    output_file file;
    if (!output_open(&file, self->path, &work->error))
        return false;
    bool whole;
    if (self->distances) {
        whole = pfm_write(self->distances, self->picture.width, self->picture.height, &file,
                          progress_of(work));
    } else {
        png_rows rows = png_rows_of(&self->picture);
        whole = png_write(&rows, &file, progress_of(work), &work->error);
    }
    return output_close(&file, whole, &work->error);
}

static bool write_frame(offscreen *target, const options *given, const islet_frame *frame,
                        const char *path, islet_error *error) {
    static const task_stage stages[] = {{write_file, 1}, {0}};
    frame_file out = {.path = path};
    bool written =
        draw_frame(target, frame, (render_pass)given->pass, &out, error) &&
        finish_writing(task_create(target->renderer->engine, stages, &out, sizeof out, NULL),
                       given->turntable > 0 ? NULL : "writing",
                       output_kind_of(path) != OUTPUT_REGULAR, error);
    image_free(&out.picture);
    memory_free(out.distances);
    return written;
}

static void show_tracing(float progress) {
    show_progress("tracing", progress);
}

/* The clocks stand still, so that a turntable loops and any frame can be made alone. */
static bool write_frames(offscreen *target, const options *given, islet_error *error) {
    islet_frame frame = settings_frame(&given->settings, target->doc.world);
    frame.samples = given->samples;
    frame.supersample =
        given->supersample > 0 ? given->supersample : renderer_still_supersample(target->renderer);
    frame.aperture = given->aperture;
    frame.transparent = given->transparent;
    orbit_pose start = camera_pose(&frame.camera);
    int count = max_int(given->turntable, 1), first = given->range.first;
    int last = last_frame(given);
    target->renderer->progress = first == last ? show_tracing : NULL;
    for (int number = first; number <= last; number++) {
        orbit_pose pose = start;
        pose.yaw += 2 * PI * (float)number / (float)count;
        if (number > 0)
            frame.camera = camera_at(pose, frame.camera.fov);
        if (!write_frame(target, given, &frame, name_frame(given, number).path, error))
            return false;
        show_progress("turning", (float)(number + 1 - first) / (float)(last + 1 - first));
    }
    return true;
}

bool run_render(islet_engine *engine, const options *given, islet_error *error) {
    if (!check_output(given, error))
        return false;
    offscreen target;
    bool done =
        offscreen_open(&target, engine, given, error) && write_frames(&target, given, error);
    offscreen_close(&target);
    return done;
}
