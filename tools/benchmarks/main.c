#include "bench.h"
#include "frame_options.h"

#include "base/os/system.h"
#include "viewer/benchmark.h"

#include <cjson/cJSON.h>

#include <stdarg.h>
#include <string.h>

static cJSON *results;
static allocator memory;
static char **options;

char **bench_options(void) {
    return options;
}

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void *take(size_t count, size_t size) {
    void *block = memory_alloc_zeroed(&memory, count, size);
    if (!block)
        give_up("not enough memory");
    return block;
}

islet_engine *bench_engine(int threads) {
    islet_error error;
    islet_engine *engine = islet_engine_create(threads, &error);
    require(engine, &error);
    return engine;
}

islet_terrain_desc bench_terrain(int size) {
    islet_terrain_desc desc = islet_terrain_defaults();
    desc.seed = 1;
    desc.size = size;
    return desc;
}

islet_world *bench_world(islet_engine *engine, int size) {
    islet_error error;
    islet_terrain_desc desc = bench_terrain(size);
    islet_world *world = islet_terrain_generate(engine, &desc, &error);
    require(world, &error);
    return world;
}

void result(const char *name, int size, double value) {
    char key[96];
    snprintf(key, sizeof key, size ? "%s_%d" : "%s", name, size);
    if (results)
        cJSON_AddNumberToObject(results, key, round(value * 1000) / 1000);
    else
        printf("%-40s %12.*f\n", key, value == floor(value) ? 0 : 2, value);
    fflush(stdout);
}

void race(contender *field, int count, int rounds) {
    float *times = take((size_t)count * (size_t)rounds, sizeof *times);
    for (int round = -1; round < rounds; round++)
        for (int i = 0; i < count; i++) {
            double start = system_seconds();
            field[i].run(field[i].context, max_int(round, 0));
            times[i * rounds + max_int(round, 0)] = (float)(1000 * (system_seconds() - start));
        }
    for (int i = 0; i < count; i++) {
        percentiles all = percentiles_of(times + (ptrdiff_t)i * rounds, rounds);
        field[i].median_ms = all.p50;
        field[i].mean_ms = all.mean;
    }
    memory_free(times);
}

static const struct {
    const char *name, *purpose;
    void (*run)(void);
} suites[] = {
    {"mesh", "the block mesher against stb_voxel_render", suite_mesh},
    {"generate", "making and meshing each biome, against the classic island", suite_generate},
    {"frame", "whole frames against bare and merged OpenGL, on llvmpipe", suite_frame},
    {"edit", "a blast against a full mesh, then 10,000 edits checked", suite_edit},
    {"bodies", "instances, tumbling pieces, and changed chunks' meshes", suite_bodies},
    {"surface", "the smooth meshers against VTK's Flying Edges", suite_surface},
    {"files", "loading and exporting, and a large DEM against GDAL", suite_files},
    {"photo", "photographs against Blender's Cycles, to the same error", suite_photo},
#ifdef HAVE_EMBREE
    {"rays", "primary and scattered rays against Embree", suite_rays},
#endif
};

/* Takes --json out of the options, and returns whether it was there. */
static bool take_json_option(void) {
    char **kept = options;
    bool found = false;
    for (char **word = options; *word; word++)
        if (strcmp(*word, "--json") == 0)
            found = true;
        else
            *kept++ = *word;
    *kept = NULL;
    return found;
}

static int print_usage(int status) {
    fputs("Usage: tools/bench SUITE [--json]\n"
          "A ratio named _vs_ is above 1 where Islet is faster.\n",
          stderr);
    for (int i = 0; i < COUNT_OF(suites); i++)
        fprintf(stderr, "  %-8s %s\n", suites[i].name, suites[i].purpose);
    fputs(frame_options_help, stderr);
    return status;
}

int main(int count, char **arguments) {
    if (count < 2 || strcmp(arguments[count - 1], "--help") == 0)
        return print_usage(count < 2 ? 2 : 0);
    allocator_init(&memory, system_memory_bytes());
    options = arguments + 2;
    bool json = take_json_option();
    for (int i = 0; i < COUNT_OF(suites); i++) {
        if (strcmp(arguments[1], suites[i].name) != 0 || (*options && suites[i].run != suite_frame))
            continue;
        results = json ? cJSON_CreateObject() : NULL;
        suites[i].run();
        return json && puts(cJSON_Print(results)) < 0;
    }
    return print_usage(2);
}
