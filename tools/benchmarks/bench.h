/* What the suites share. A suite that cannot run, or whose sides disagree, ends the program. */
#pragma once

#include "base/error.h"
#include "render/renderer.h"

#include <stdio.h>

enum { BENCH_WIDTH = 1920, BENCH_HEIGHT = 1080, BENCH_PIXELS = BENCH_WIDTH * BENCH_HEIGHT };

void suite_mesh(void);
void suite_generate(void);
void suite_frame(void);
void suite_rays(void);
void suite_photo(void);
void suite_edit(void);
void suite_bodies(void);
void suite_files(void);
void suite_surface(void);

/* The arguments after the suite's name, but for --json. They end with NULL. */
char **bench_options(void);

_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1);

/* Gives up with the error's message unless `succeeded`. */
static inline void require(bool succeeded, const islet_error *error) {
    if (!succeeded)
        give_up("%s", error->message);
}

/* Zeroed. */
void *take(size_t count, size_t size);

islet_engine *bench_engine(int threads);

/* The island that every suite uses. */
islet_terrain_desc bench_terrain(int size);
islet_world *bench_world(islet_engine *engine, int size);

/* Records a figure under the name `name`_`size`, or `name` alone if the size is 0. */
void result(const char *name, int size, double value);

/* One side of a comparison. */
typedef struct contender {
    void (*run)(void *context, int round);
    void *context;
    double median_ms, mean_ms;
} contender;

/* Runs each in turn, round after round, so that all meet the same noise. Round 0 is run an extra
 * time first, untimed. */
void race(contender *field, int count, int rounds);
