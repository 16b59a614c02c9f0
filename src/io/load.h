/* Opening a world from a file of any kind, in steps. Every message starts with the path. */
#pragma once

#include "base/error.h"
#include "io/heightmap/heightmap.h"

/* What there is to tell of a file that has opened. */
typedef struct load_report {
    bool is_save, is_heightmap;
    elevation elevation;
    note note;
} load_report;

/* The first setting that is not the default, by its name on the command line; or NULL. */
const char *load_first_option(const islet_load_desc *desc);

typedef struct loading loading;

/* `path`, and what `desc` points to, must outlive it. */
loading *load_start(islet_engine *engine, const char *path, const islet_load_desc *desc,
                    islet_error *error);
bool load_step(loading *job, islet_error *error);

/* From 0 to exactly 1. */
float load_progress(const loading *job);

/* Frees the job, which may be NULL. Returns the world if it was complete, else NULL. */
islet_world *load_finish(loading *job, load_report *report);
