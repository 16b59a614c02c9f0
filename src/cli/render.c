/* islet render: writes a picture, a depth pass, or the frames of a turntable. */
#include "cli/cli.h"

#include "base/path.h"
#include "io/pfm.h"

/* A turntable's frames are NAME-0000.png and on. */
static path_buffer name_frame(const options *given, int number) {
    path_buffer name;
    const char *extension = path_extension(given->output);
    if (given->turntable > 0)
        snprintf(name.path, PATH_BYTES, "%.*s-%04d%s", (int)(extension - given->output),
                 given->output, number, extension);
    else
        snprintf(name.path, PATH_BYTES, "%s", given->output);
    return name;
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
    if (given->aperture > 0 && given->samples == 0)
        return fail(error, ISLET_ERROR_ARGUMENT, "--aperture goes with --samples");
    return output_check(name_frame(given, given->range.first).path, error);
}

static bool write_colour(offscreen *target, const islet_frame *frame, const char *path,
                         islet_error *error) {
    return islet_render_png(target->renderer, target->doc.scene, frame, path, error);
}

static bool write_depth(offscreen *target, const islet_frame *frame, const char *path,
                        islet_error *error) {
    float *distances =
        NEW_ARRAY(&target->renderer->engine->memory, float, frame->width * frame->height);
    if (!distances)
        return fail_memory(error, "the depth pass");
    bool written =
        islet_render_depth(target->renderer, target->doc.scene, frame, distances, error) &&
        pfm_save(distances, frame->width, frame->height, path, error);
    memory_free(distances);
    return written;
}

static void show_tracing(float progress) {
    show_progress("tracing", progress);
}

/* The clocks stand still, so that a turntable loops and any frame can be made alone. */
static bool write_frames(offscreen *target, const options *given, islet_error *error) {
    islet_frame frame = settings_frame(&given->settings, target->doc.world);
    frame.samples = given->samples;
    frame.aperture = given->aperture;
    frame.transparent = given->transparent;
    orbit_pose start = camera_pose(&frame.camera);
    int count = max_int(given->turntable, 1), first = given->range.first;
    int last = given->range.given ? min_int(given->range.last, count - 1) : count - 1;
    target->renderer->progress = first == last ? show_tracing : NULL;
    for (int number = first; number <= last; number++) {
        orbit_pose pose = start;
        pose.yaw += 2 * PI * (float)number / (float)count;
        if (number > 0)
            frame.camera = camera_at(pose, frame.camera.fov);
        path_buffer name = name_frame(given, number);
        bool written = given->pass == PASS_DEPTH ? write_depth(target, &frame, name.path, error)
                                                 : write_colour(target, &frame, name.path, error);
        if (!written)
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
