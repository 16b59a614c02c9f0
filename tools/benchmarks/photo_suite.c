/* Times Cycles to some error, and then Islet to the same one. Each is measured against its own
 * converged picture, and those two must agree. */
#include "bench.h"
#include "cycles_scene.h"
#include "peer_process.h"

#include "base/os/system.h"
#include "render/photo/even_light.h"
#include "render/photo/photograph.h"
#include "viewer/benchmark.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum {
    WIDTH = 256,
    HEIGHT = 144,
    AREA = WIDTH * HEIGHT,
    CYCLES_SAMPLES = 32,
    CONVERGED_SAMPLES = 1024,
    ROUNDS = 5,
};

/* A closed room, with furniture, two ceiling lamps, a standard lamp under a shade, and a fire. */
static const char ROOM[] = "add box 0 0 0 96 40 72 #d8d0c0\n"
                           "carve box 2 2 2 94 38 70\n"
                           "paint box 0 0 0 96 2 72 #a07848\n"
                           "paint box 28 0 22 68 2 52 #903838\n"
                           "paint box 0 2 0 2 38 72 #6890b0\n"
                           "add box 36 12 28 60 14 44 wood\n"
                           "add cylinder 48 2 36 3 10 wood\n"
                           "add sphere 44 17 36 3 #50a060\n"
                           "add box 66 2 4 92 10 16 #406080\n"
                           "add box 66 2 2 92 18 6 #406080\n"
                           "add box 20 2 2 44 20 8 stone\n"
                           "carve box 25 2 3 39 13 8\n"
                           "add box 28 2 4 36 4 7 #ff7020 glow 0.6\n"
                           "add box 10 2 10 11 22 11 slate\n"
                           "add cone 10.5 22 10.5 6 10 #e0c890\n"
                           "carve cone 10.5 21 10.5 5 8\n"
                           "add box 10 22 10 12 24 12 #ffe0b0 glow 1\n"
                           "add sphere 34 33 36 2.5 #fff0d8 glow 1\n"
                           "add sphere 66 33 36 2.5 #fff0d8 glow 1\n";

typedef struct linear_picture {
    vec3s pixels[AREA];
} linear_picture;

static double displayed(float linear) {
    return sqrtf(clamp(linear, 0, 1));
}

/* The root mean square on the display, of 255. */
static double error_between(const linear_picture *one, const linear_picture *other) {
    double sum = 0;
    for (int i = 0; i < 3 * AREA; i++)
        sum += pow(displayed(one->pixels[i / 3].raw[i % 3]) -
                       displayed(other->pixels[i / 3].raw[i % 3]),
                   2);
    return 255 * sqrt(sum / (3 * AREA));
}

static double mean_brightness(const linear_picture *picture) {
    double sum = 0;
    for (int i = 0; i < 3 * AREA; i++)
        sum += displayed(picture->pixels[i / 3].raw[i % 3]);
    return sum / (3 * AREA);
}

/* ---- Cycles ---- */

static void read_cycles_picture(const char *path, linear_picture *out) {
    FILE *file = fopen(path, "rb");
    for (int i = 0; i < AREA; i++) {
        float rgba[4];
        if (!file || fread(rgba, sizeof rgba, 1, file) != 1)
            give_up("cannot read %s", path);
        out->pixels[(HEIGHT - 1 - i / WIDTH) * WIDTH + i % WIDTH] = vec3_from(rgba);
    }
    fclose(file);
}

/* Returns the seconds that it took, by its own clock. */
static double run_cycles(const peer *cycles, int samples, int seed, const char *path) {
    static const char answer[] = "rendered ";
    fprintf(cycles->requests, "%d %d %s\n", samples, seed, path);
    fflush(cycles->requests);
    for (char line[512]; fgets(line, sizeof line, cycles->answers);)
        if (strncmp(line, answer, strlen(answer)) == 0)
            return strtod(line + strlen(answer), NULL);
    give_up("Cycles gave no answer: is blender installed?");
}

/* It takes minutes, so it is kept for the next run of the same scene. */
static void converge_cycles(const peer *cycles, uint64_t scene_hash, linear_picture *out) {
    char path[sizeof BENCH_CACHE + 64];
    snprintf(path, sizeof path, BENCH_CACHE "/cycles-%016" PRIx64 "-%d", scene_hash,
             CONVERGED_SAMPLES);
    if (access(path, R_OK) != 0)
        run_cycles(cycles, CONVERGED_SAMPLES, 1, path);
    read_cycles_picture(path, out);
}

/* What a render costs before its first sample is not counted. */
static double time_cycles(const peer *cycles, linear_picture *out) {
    static const char path[] = BENCH_CACHE "/cycles-latest";
    double one = run_cycles(cycles, 1, 0, path), all = run_cycles(cycles, CYCLES_SAMPLES, 0, path);
    read_cycles_picture(path, out);
    return (all - one) * CYCLES_SAMPLES / (CYCLES_SAMPLES - 1);
}

/* ---- Islet ---- */

/* Returns the seconds that it took, with setting up and developing. */
static double run_islet(photograph *shot, frame_data *current, int samples, linear_picture *out) {
    static uint32_t pixels[AREA];
    islet_error error;
    current->frame.samples = samples;
    double start = system_seconds();
    require(photograph_begin(shot, current, PHOTOGRAPH_STILL, pixels, &error), &error);
    while (!photograph_state_of(shot).is_finished)
        require(photograph_advance(shot, 1, &error), &error);
    double seconds = system_seconds() - start;
    for (int i = 0; i < AREA; i++)
        out->pixels[i] = photograph_light_at(shot, i % WIDTH, i / WIDTH);
    return seconds;
}

/* Of a picture, against the rest of the converged one's samples: its own would flatter it. */
static double error_against_rest(const linear_picture *early, int samples,
                                 const linear_picture *converged) {
    static linear_picture rest;
    float own = (float)samples / CONVERGED_SAMPLES;
    for (int i = 0; i < AREA; i++)
        rest.pixels[i] =
            glms_vec3_divs(vec3_muladd(converged->pixels[i], early->pixels[i], -own), 1 - own);
    return error_between(early, &rest);
}

/* The fewest, in steps of four, that do no worse than `error`. */
static int samples_to_reach(photograph *shot, frame_data *current, const linear_picture *converged,
                            double *error) {
    static linear_picture early;
    for (int samples = 4; samples < CONVERGED_SAMPLES / 4; samples += 4) {
        run_islet(shot, current, samples, &early);
        double own = error_against_rest(&early, samples, converged);
        if (own <= *error) {
            *error = own;
            return samples;
        }
    }
    give_up("Islet does not reach an error of %.2f", *error);
}

/* ---- Side by side ---- */

static void report(const char *figure, const char *scene, double value) {
    char name[64];
    snprintf(name, sizeof name, "%s_%s", figure, scene);
    result(name, 0, value);
}

static void compare(const char *name, frame_data *current) {
    static linear_picture ours_converged, theirs_converged, latest;
    static char scene_path[] = BENCH_CACHE "/cycles-scene.json";
    uint64_t scene_hash = write_cycles_scene(current, scene_path);
    peer cycles = peer_start((char *[]){"blender", "--background", "--factory-startup", "--python",
                                        CYCLES_SCRIPT, "--", scene_path, NULL});
    photograph *shot = photograph_create(current->scene->world->engine);
    if (!shot)
        give_up("not enough memory");
    converge_cycles(&cycles, scene_hash, &theirs_converged);
    run_islet(shot, current, CONVERGED_SAMPLES, &ours_converged);
    time_cycles(&cycles, &latest);
    double their_error = error_between(&latest, &theirs_converged), our_error = their_error;
    double difference = error_between(&ours_converged, &theirs_converged);
    double brightness = mean_brightness(&ours_converged) / mean_brightness(&theirs_converged);
    /* Cycles 3.4 finds 4% less of the room's direct light when it samples emitters than when it
     * does not. Islet has the larger amount, which is 2% on the display. */
    if (difference > their_error / 2 || fabs(brightness - 1) > 0.03)
        give_up("converged, the %s differs from Cycles's by %.2f of 255, and is %.3f as bright",
                name, difference, brightness);

    int samples = samples_to_reach(shot, current, &ours_converged, &our_error);
    float seconds[2][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        seconds[0][round] = (float)time_cycles(&cycles, &latest);
        seconds[1][round] = (float)run_islet(shot, current, samples, &latest);
    }
    double theirs = percentiles_of(seconds[0], ROUNDS).p50;
    double ours = percentiles_of(seconds[1], ROUNDS).p50;
    report("converged_difference", name, difference);
    report("converged_brightness", name, brightness);
    report("cycles_samples", name, CYCLES_SAMPLES);
    report("cycles_error", name, their_error);
    report("cycles_ms", name, 1000 * theirs);
    report("samples", name, samples);
    report("error", name, our_error);
    report("ms", name, 1000 * ours);
    report("photo_vs_cycles", name, theirs / ours);
    photograph_destroy(shot);
    peer_stop(&cycles);
}

/* Under only such light as both can have: an even sky and the sun, or neither. Takes the world. */
static void compare_on(const char *name, islet_world *world, islet_camera camera,
                       bool is_outdoors) {
    islet_error error;
    world->sea_level = 0;
    islet_scene *scene = islet_scene_create(world, &error);
    islet_renderer *renderer = islet_renderer_create_raytrace(world->engine, &error);
    islet_frame frame = islet_frame_defaults(world, WIDTH, HEIGHT);
    frame.camera = camera;
    frame.clouds = frame.grain = frame.denoise = false;
    require(scene && renderer && renderer_begin(renderer, scene, &frame, &error), &error);
    float share = is_outdoors ? 1 : 0;
    light_make_even(&renderer->current.light, glms_vec3_scale(VEC3(0.4f, 0.5f, 0.7f), share),
                    glms_vec3_scale(VEC3(1.2f, 1, 0.7f), share));
    compare(name, &renderer->current);
    islet_renderer_destroy(renderer);
    islet_scene_destroy(scene);
    islet_world_destroy(world);
}

void suite_photo(void) {
    islet_error error;
    islet_engine *engine = bench_engine(2);
    compare_on("island", bench_world(engine, 128), (islet_camera){{50, 62, 142}, {64, 12, 68}, 45},
               true);
    islet_world *room = world_create(engine, CELL(96, 40, 72), &error);
    require(room && islet_world_apply(room, ROOM, &error), &error);
    compare_on("room", room, (islet_camera){{84, 24, 66}, {38, 14, 16}, 55}, false);
    islet_engine_destroy(engine);
}
