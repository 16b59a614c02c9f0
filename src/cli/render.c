#include "cli/commands.h"

#include "base/output.h"
#include "io/pfm.h"
#include "io/png.h"

#include <string.h>
#include <strings.h>

/* A name with no extension, such as /dev/stdout, is taken as it is. */
static bool check_output(const options *given, islet_error *error) {
    if (!given->output)
        return fail(error, ISLET_ERROR_ARGUMENT, "render needs -o FILE");
    const char *wanted = given->pass == PASS_DEPTH ? ".pfm" : ".png";
    const char *extension = strrchr(given->output, '.');
    if (extension && !strchr(extension, '/') && strcasecmp(extension, wanted) != 0)
        return fail(error, ISLET_ERROR_ARGUMENT, "%s: %s is written as %s", given->output,
                    given->pass == PASS_DEPTH ? "the depth pass" : "a picture", wanted);
    return output_check(given->output, error);
}

static bool write_colour(studio *set, const islet_frame *frame, const char *path,
                         islet_error *error) {
    image picture = {0};
    bool written =
        image_resize(&picture, &set->built.engine->memory, frame->width, frame->height, error) &&
        islet_render(set->renderer, set->built.scene, frame, picture.pixels, error) &&
        png_save(&picture, path, error);
    image_free(&picture);
    return written;
}

static bool write_depth(studio *set, const islet_frame *frame, const char *path,
                        islet_error *error) {
    float *distances = NEW_ARRAY(&set->built.engine->memory, float, frame->width * frame->height);
    if (!distances)
        return fail_memory(error, "the depth pass");
    bool written = islet_render_depth(set->renderer, set->built.scene, frame, distances, error) &&
                   pfm_save(distances, frame->width, frame->height, path, error);
    memory_free(distances);
    return written;
}

bool command_render(islet_engine *engine, const options *given, islet_error *error) {
    if (!check_output(given, error))
        return false;
    studio set;
    bool done = studio_open(&set, engine, given, error);
    if (done) {
        islet_frame frame = look_frame(&given->look, set.built.world);
        done = (given->pass == PASS_DEPTH ? write_depth : write_colour)(&set, &frame, given->output,
                                                                        error);
    }
    studio_close(&set);
    return done;
}
