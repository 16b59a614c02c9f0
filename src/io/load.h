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

typedef struct load_result {
    islet_world *world; /* set in a reader's last step, and then its caller's */
    islet_file_kind kind;
    bool is_on_disk; /* and so may have sidecars */
    elevation elevation;
    note note;
} load_result;

/* The name of the first field that does not have its default, for a message; or NULL. */
const char *load_first_option(const islet_load_desc *desc);
