/* A 10,000-square float GeoTIFF to size 1024: the whole islet program, which also builds the world,
 * against gdal_translate -r average, which writes a raw raster. */
#include "dem_bench.h"

#include "bench.h"

#include "base/hash.h"
#include "base/path.h"
#include "world/world.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 10000, SIZE = 1024, ROUNDS = 3, OCTAVES = 8 };

/* Of the world's height. */
static const double MAX_DISAGREEMENT = 1e-4;

typedef struct command {
    char line[2 * PATH_BYTES]; /* for the shell */
    double peak_mb;
} command;

static void run_command(void *context, int round) {
    (void)round;
    command *job = context;
    char shell[] = "sh", flag[] = "-c", *arguments[] = {shell, flag, job->line, NULL};
    pid_t child;
    int status;
    struct rusage usage;
    if (posix_spawnp(&child, shell, NULL, NULL, arguments, environ) != 0 ||
        wait4(child, &status, 0, &usage) != child || status != 0)
        give_up("this failed: %s", job->line);
    job->peak_mb = fmax(job->peak_mb, (double)usage.ru_maxrss * 1024 / 1e6);
}

static command command_in(const char *folder, const char *program, const char *arguments) {
    command made = {0};
    snprintf(made.line, sizeof made.line, "cd '%s' && exec '%s' %s", folder, program, arguments);
    return made;
}

static void run_in(const char *folder, const char *program, const char *arguments) {
    command job = command_in(folder, program, arguments);
    run_command(&job, 0);
}

static FILE *open_in(const char *folder, const char *name, const char *mode) {
    path_buffer path;
    snprintf(path.path, sizeof path.path, "%s/%s", folder, name);
    FILE *file = fopen(path.path, mode);
    if (!file)
        give_up("cannot open %s", path.path);
    return file;
}

/* Hills at eight scales, with a survey's noise so that it compresses no better than a real one. */
static void write_terrain(const char *folder) {
    static float waves[OCTAVES][SIDE], row[SIDE];
    for (int n = 0; n < OCTAVES; n++)
        for (int i = 0; i < SIDE; i++)
            waves[n][i] = (float)sin(i * 0.0011 * pow(2.1, n) + n);
    FILE *file = open_in(folder, "dem.flt", "wb");
    for (int z = 0; z < SIDE; z++) {
        for (int x = 0; x < SIDE; x++) {
            row[x] = 1500 + (float)(hash_mix((uint64_t)z * SIDE + (uint64_t)x) % 1000) / 5000;
            for (int n = 0; n < OCTAVES; n++)
                row[x] += 600.0f / (float)(1 << n) * waves[n][x] * waves[n][SIDE - 1 - z];
        }
        if (fwrite(row, sizeof row, 1, file) != 1)
            give_up("cannot write to %s", folder);
    }
    fclose(file);
    file = open_in(folder, "dem.hdr", "w");
    fprintf(file,
            "ncols %d\nnrows %d\nxllcorner 400000\nyllcorner 5000000\ncellsize 10\n"
            "nodata_value -9999\nbyteorder LSBFIRST\n",
            SIDE, SIDE);
    fclose(file);
}

/* The world's columns must be GDAL's means, from the lowest to the highest. */
static void check_agreement(const char *folder) {
    float *means = take((size_t)SIZE * SIZE, sizeof *means);
    FILE *file = open_in(folder, "dem-gdal.raw", "rb");
    if (fread(means, sizeof *means * SIZE, SIZE, file) != SIZE)
        give_up("GDAL's result is cut short");
    fclose(file);
    path_buffer path;
    snprintf(path.path, sizeof path.path, "%s/dem.tif", folder);
    islet_engine *engine = bench_engine(2);
    islet_load_desc desc = islet_load_defaults();
    desc.size = SIZE;
    islet_error error;
    islet_world *world = islet_world_load(engine, path.path, &desc, &error);
    require(world, &error);
    if (world->size.x != SIZE || world->size.z != SIZE)
        give_up("the elevation model is not %d square", SIZE);
    int low = 0, high = 0;
    for (int i = 0; i < SIZE * SIZE; i++) {
        low = means[i] < means[low] ? i : low;
        high = means[i] > means[high] ? i : high;
    }
    const float *columns = world->heights;
    for (int i = 0; i < SIZE * SIZE; i++) {
        float ours = (columns[i] - columns[low]) / (columns[high] - columns[low]);
        float theirs = (means[i] - means[low]) / (means[high] - means[low]);
        if (!(fabs((double)(ours - theirs)) <= MAX_DISAGREEMENT))
            give_up("Islet and GDAL disagree at column %d, row %d", i % SIZE, i / SIZE);
    }
    islet_world_destroy(world);
    islet_engine_destroy(engine);
    memory_free(means);
}

static void report(const char *kind, const char *what, double value) {
    char name[64];
    snprintf(name, sizeof name, "dem_%s_%s", kind, what);
    result(name, 0, value);
}

void bench_dem(const char *folder) {
    static const struct {
        const char *name, *conversion;
    } kinds[] = {
        {"plain", "-q -a_srs EPSG:32632 dem.flt dem.tif"},
        {"deflate", "-q -a_srs EPSG:32632 -co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=3 "
                    "-co NUM_THREADS=2 dem.flt dem.tif"},
    };
    double worst_ratio = INFINITY, worst_peak = 0;
    write_terrain(folder);
    for (int i = 0; i < COUNT_OF(kinds); i++) {
        run_in(folder, "gdal_translate", kinds[i].conversion);
        command islet =
            command_in(folder, ISLET_PROGRAM, "info dem.tif --size 1024 --threads 2 >dem.log 2>&1");
        command gdal = command_in(folder, "gdal_translate",
                                  "-q -r average -outsize 1024 1024 -of ENVI "
                                  "--config GDAL_NUM_THREADS 2 dem.tif dem-gdal.raw");
        command lone_gdal =
            command_in(folder, "gdal_translate",
                       "-q -r average -outsize 1024 1024 -of ENVI dem.tif dem-gdal.raw");
        contender field[] = {{.run = run_command, &islet},
                             {.run = run_command, &gdal},
                             {.run = run_command, &lone_gdal}};
        race(field, COUNT_OF(field), ROUNDS);
        check_agreement(folder);
        double gdal_ms = fmin(field[1].median_ms, field[2].median_ms);
        report(kinds[i].name, "ms", field[0].median_ms);
        report(kinds[i].name, "peak_mb", islet.peak_mb);
        report(kinds[i].name, "gdal_ms", gdal_ms);
        report(kinds[i].name, "gdal_peak_mb", fmin(gdal.peak_mb, lone_gdal.peak_mb));
        worst_ratio = fmin(worst_ratio, gdal_ms / field[0].median_ms);
        worst_peak = fmax(worst_peak, islet.peak_mb);
    }
    result("dem_vs_gdal", 0, worst_ratio);
    result("dem_peak_mb", 0, worst_peak);
    run_in(folder, "rm", "-f dem.* dem-gdal.*");
}
