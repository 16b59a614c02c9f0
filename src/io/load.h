/* Opening a world from a file of any kind. */
#pragma once

#include "base/os/file.h"
#include "base/task.h"

/* A heightmap's samples, without the voids. The fields are as in islet_load_report. */
typedef struct elevation {
    double min, max;
    uint64_t voids;
    double metres_per_voxel, exaggeration;
} elevation;

typedef enum file_kind { FILE_UNKNOWN, FILE_SAVE, FILE_VOX, FILE_HEIGHTMAP } file_kind;

typedef struct load_result {
    islet_world *world; /* set in the task's last step, and then the caller's */
    file_kind kind;
    file_stamp stamp; /* from before it was read */
    elevation elevation;
    note note;
} load_result;

/* Fills in a zeroed `result`. `desc` may be NULL. The path, and what `desc` points to, must outlive
 * the task. Every message starts with the path. */
task *load_task(islet_engine *engine, const char *path, const islet_load_desc *desc,
                load_result *result);

/* The name of the first field that does not have its default, for a message; or NULL. */
const char *load_first_option(const islet_load_desc *desc);
