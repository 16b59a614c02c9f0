/* islet render: writes a picture, a depth pass, or a loop: as numbered frames, or as one clip. */
#include "cli/cli.h"

#include "base/os/system.h"
#include "base/path.h"
#include "io/pfm.h"
#include "io/png.h"
#include "platform/process.h"
#include "viewer/clip.h"

/* 0 for a single picture. */
static int loop_length(const options *given) {
    return max_int(given->turntable, given->time_lapse);
}

static bool wants_clip(const options *given) {
    return given->pass == PASS_COLOUR && clip_is_named(given->output);
}

/* A loop's frames are NAME-0000.png and on, but follow one another into an open descriptor. */
static path_buffer name_frame(const options *given, int number) {
    path_buffer name = path_copy(strcmp(given->output, "-") == 0 ? STDOUT_PATH : given->output);
    const char *extension = path_extension(given->output);
    if (loop_length(given) > 0 && !wants_clip(given) &&
        output_kind_of(name.path) != OUTPUT_DESCRIPTOR)
        snprintf(name.path, PATH_BYTES, "%.*s-%04d%s", path_stem_length(given->output),
                 given->output, number, extension);
    return name;
}

static int last_frame(const options *given) {
    int last = max_int(loop_length(given), 1) - 1;
    return given->range.given ? min_int(given->range.last, last) : last;
}

static bool check_frames(const options *given, islet_error *error) {
    for (int number = given->range.first; number <= last_frame(given); number++)
        if (!check_spares_inputs(given, name_frame(given, number).path, NULL, error))
            return false;
    return check_writable(name_frame(given, given->range.first).path, error);
}

static bool check_loop(const options *given, islet_error *error) {
    int length = loop_length(given);
    if (length == 0 && (given->range.given || given->fps > 0))
        return fail(error, ISLET_ERROR_ARGUMENT, "%s goes with --turntable or --time-lapse",
                    given->range.given ? "--range" : "--fps");
    if (given->turntable > 0 && given->time_lapse > 0 && given->turntable != given->time_lapse)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "--turntable and --time-lapse need the same number of frames");
    if (given->time_lapse > 0 && given->settings.has_sun)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "--time-lapse moves the sun, so it takes no --sun");
    if (given->range.given && given->range.first >= length)
        return fail(error, ISLET_ERROR_ARGUMENT, "--range: the frames are 0 to %d", length - 1);
    if (given->range.given && wants_clip(given))
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "%s: a clip has every frame, so it takes no --range", given->output);
    return !wants_clip(given) ||
           clip_check(given->output, given->settings.width, given->settings.height, error);
}

/* A name with no extension, such as /dev/stdout, is taken as it is. */
static bool check_output(const options *given, islet_error *error) {
    if (!given->output)
        return fail(error, ISLET_ERROR_ARGUMENT, "render needs -o FILE");
    const char *wanted = given->pass == PASS_DEPTH ? ".pfm" : ".png";
    const char *extension = path_extension(given->output);
    if (wants_clip(given) && loop_length(given) == 0)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "%s: a picture is written as .png, and a clip needs --turntable N or "
                    "--time-lapse N",
                    given->output);
    if (*extension && strcasecmp(extension, wanted) != 0 && !wants_clip(given))
        return fail(error, ISLET_ERROR_ARGUMENT, "%s: %s is written as %s%s", given->output,
                    given->pass == PASS_DEPTH ? "the depth pass" : "a picture", wanted,
                    given->pass == PASS_DEPTH ? "" : ", and a clip as .gif or .webp");
    const char *needs_samples = given->aperture > 0                         ? "--aperture"
                                : given->settings.bounces >= 0              ? "--bounces"
                                : given->settings.denoise != TOGGLE_DEFAULT ? "--denoise"
                                                                            : NULL;
    if (needs_samples && !options_photograph_flag(given))
        return fail(error, ISLET_ERROR_ARGUMENT, "%s goes with --samples", needs_samples);
    return check_loop(given, error) && check_frames(given, error);
}

/* One frame, on its way to a file. */
typedef struct frame_file {
    const char *path;
    image picture;    /* for the depth pass, only its size */
    float *distances; /* NULL for colour */
    bool keeps_alpha; /* even if every pixel is opaque, so that all frames are of one type */
} frame_file;

static bool draw_colour(clip_drawing *drawing, const clip_plan *plan, int number, bool is_alone,
                        islet_error *error) {
    double quiet_until = system_seconds() + QUIET_SECONDS;
    do {
        if (!clip_draw(drawing, plan, number, error))
            return false;
        if (is_alone && system_seconds() > quiet_until)
            show_progress("tracing", drawing->progress);
    } while (drawing->progress < 1);
    return true;
}

static bool draw_depth(const shot *camera, islet_frame frame, frame_file *out, islet_error *error) {
    out->picture = (image){frame.width, frame.height, NULL};
    out->distances = NEW_ARRAY(&camera->renderer->engine->memory, float, image_area(&out->picture));
    if (!out->distances)
        return fail_memory(error, "the depth pass");
    return islet_render_depth(camera->renderer, camera->scene, &frame, out->distances, error);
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
        if (self->keeps_alpha)
            rows.pixels = PNG_TRANSLUCENT;
        whole = png_write(&rows, &file, progress_of(work), &work->error);
    }
    return output_close(&file, whole, &work->error);
}

static bool write_frame(clip_drawing *drawing, const options *given, const clip_plan *plan,
                        int number, islet_error *error) {
    static const task_stage stages[] = {{write_file, 1}, {0}};
    path_buffer name = name_frame(given, number);
    frame_file out = {.path = name.path, .keeps_alpha = given->transparent};
    bool is_alone = given->range.first == last_frame(given);
    bool drawn = given->pass == PASS_DEPTH
                     ? draw_depth(&drawing->shot, clip_frame(plan, number), &out, error)
                     : draw_colour(drawing, plan, number, is_alone, error);
    if (given->pass == PASS_COLOUR)
        out.picture = drawing->picture;
    islet_engine *engine = drawing->shot.renderer->engine;
    bool written = drawn && finish_writing(task_create(engine, stages, &out, sizeof out, NULL),
                                           loop_length(given) > 0 ? NULL : "writing",
                                           output_kind_of(name.path) != OUTPUT_REGULAR, error);
    memory_free(out.distances);
    return written;
}

static bool write_frames(shot camera, const options *given, const clip_plan *plan,
                         islet_error *error) {
    clip_drawing drawing = {.shot = camera};
    int first = given->range.first, last = last_frame(given);
    bool written = true;
    for (int number = first; written && number <= last; number++) {
        written = write_frame(&drawing, given, plan, number, error);
        show_progress("drawing", (float)(number + 1 - first) / (float)(last + 1 - first));
    }
    clip_drawing_free(&drawing);
    return written;
}

/* OpenGL draws only on this thread. A signal waits for the step's end, so that the temporary file
 * is removed. A pipe has none, and may never take the bytes. */
static bool write_clip(shot camera, const options *given, const clip_plan *plan,
                       islet_error *error) {
    task *work = clip_task(camera, plan, given->output);
    if (output_kind_of(given->output) == OUTPUT_REGULAR)
        process_defer_interrupts();
    while (work && task_step(work)) {
        show_progress("drawing", work->progress);
        if (process_was_interrupted())
            islet_task_cancel(work);
    }
    show_progress("drawing", 1);
    bool written = islet_task_finish(work, error);
    process_deliver_interrupts();
    return written;
}

static clip_plan plan_for(const offscreen *target, const options *given) {
    islet_frame frame = settings_frame(&given->settings, target->doc.world);
    frame.seconds = given->seconds;
    frame.samples = given->samples;
    frame.supersample =
        given->supersample > 0 ? given->supersample : renderer_still_supersample(target->renderer);
    frame.aperture = given->aperture;
    frame.transparent = given->transparent;
    return (clip_plan){frame, max_int(loop_length(given), 1), given->turntable > 0,
                       given->time_lapse > 0,
                       given->fps == 0 && wants_clip(given) ? CLIP_USUAL_FPS : given->fps};
}

bool run_render(islet_engine *engine, const options *given, islet_error *error) {
    if (!check_output(given, error))
        return false;
    offscreen target;
    bool done = offscreen_open(&target, engine, given, error);
    if (done) {
        shot camera = {target.renderer, .scene = target.doc.scene};
        clip_plan plan = plan_for(&target, given);
        done = wants_clip(given) ? write_clip(camera, given, &plan, error)
                                 : write_frames(camera, given, &plan, error);
    }
    offscreen_close(&target);
    return done;
}
