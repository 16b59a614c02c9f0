/* How fast each format is written and read, and whether the time follows the size. */
#include "bench.h"
#include "dem_bench.h"

#include "base/path.h"
#include "world/world.h"

#include <sys/stat.h>
#include <unistd.h>

enum { SMALL = 256, LARGE = 1024, ROUNDS = 3 };

typedef struct errand {
    islet_world *world;
    path_buffer name;
} errand;

static void run_export(void *context, int round) {
    (void)round;
    const errand *job = context;
    islet_error error;
    require(islet_world_export(job->world, job->name.path, NULL, &error), &error);
}

static islet_world *load(const errand *job) {
    islet_error error;
    islet_world *world = islet_world_load(job->world->engine, job->name.path, NULL, &error);
    require(world, &error);
    return world;
}

static void run_load(void *context, int round) {
    (void)round;
    islet_world_destroy(load(context));
}

/* A heightmap keeps the footprint, and the others every voxel. */
static void check_reading(const errand *job, bool is_heightmap) {
    islet_world *read = load(job);
    if (is_heightmap ? read->size.x != job->world->size.x
                     : world_count_solid(read) != world_count_solid(job->world))
        give_up("%s does not read back", job->name.path);
    islet_world_destroy(read);
}

static void report(const char *format, const char *what, int size, double value) {
    char name[64];
    snprintf(name, sizeof name, "%s_%s", format, what);
    result(name, size, value);
}

static void measure(islet_world *worlds[2], const char *folder, const char *format, bool reads) {
    errand jobs[2] = {{worlds[0], {""}}, {worlds[1], {""}}};
    for (int i = 0; i < 2; i++)
        snprintf(jobs[i].name.path, PATH_BYTES, "%s/%d.%s", folder, i, format);
    contender field[] = {{.run = run_export, &jobs[1]},
                         {.run = run_export, &jobs[0]},
                         {.run = run_load, &jobs[1]},
                         {.run = run_load, &jobs[0]}};
    race(field, reads ? 4 : 1, reads ? ROUNDS : 1);
    struct stat file;
    if (stat(jobs[1].name.path, &file) != 0)
        give_up("%s is missing", jobs[1].name.path);
    double megabytes = (double)file.st_size / 1e6,
           growth = (double)(LARGE * LARGE) / (SMALL * SMALL);
    report(format, "file_mb", LARGE, megabytes);
    report(format, "export_ms", LARGE, field[0].median_ms);
    report(format, "export_mb_per_s", LARGE, 1000 * megabytes / field[0].median_ms);
    if (reads) {
        check_reading(&jobs[1], strcmp(format, "png") == 0 || strcmp(format, "r16") == 0);
        if (strcmp(format, "vox") == 0 && stat(jobs[0].name.path, &file) == 0)
            growth = megabytes / ((double)file.st_size / 1e6);
        report(format, "load_ms", LARGE, field[2].median_ms);
        report(format, "load_mb_per_s", LARGE, 1000 * megabytes / field[2].median_ms);
        report(format, "load_growth_over_size", 0,
               field[2].median_ms / field[3].median_ms / growth);
    }
    for (int i = 0; i < 2; i++)
        unlink(jobs[i].name.path);
}

void suite_files(void) {
    static const char *const two_way[] = {"islet", "vox", "png", "r16"};
    static const char *const meshes[] = {"glb", "ply", "obj", "stl"};
    char folder[] = "/tmp/islet-bench-XXXXXX", leftover[64];
    if (!mkdtemp(folder))
        give_up("cannot make a folder in /tmp");
    bench_dem(folder);
    islet_engine *engine = bench_engine(2);
    islet_world *worlds[2] = {bench_world(engine, SMALL), bench_world(engine, LARGE)};
    for (int i = 0; i < COUNT_OF(two_way); i++)
        measure(worlds, folder, two_way[i], true);
    for (int i = 0; i < COUNT_OF(meshes); i++)
        measure(worlds, folder, meshes[i], false);
    snprintf(leftover, sizeof leftover, "%s/1.mtl", folder);
    unlink(leftover);
    rmdir(folder);
    islet_world_destroy(worlds[0]);
    islet_world_destroy(worlds[1]);
    islet_engine_destroy(engine);
}
