/* Laying a file's samples on the ground: which of them are wanted, and how many voxels they make.
 */
#pragma once

#include "io/heightmap/height_file.h"

typedef struct ground_plan {
    sample_window window;
    int width, depth;        /* of the world */
    double metres_per_voxel; /* along the ground; 0 if that is unknown */
} ground_plan;

/* For a file that has been opened. It adds to the file's remarks. */
bool ground_plan_for(const height_file *file, ground_plan *plan, islet_error *error);
