/* What every mesh format is told. */
#pragma once

#include <islet/islet.h>

#define MIN_MESH_SCALE 0.001f
#define MAX_MESH_SCALE 1000.0f

typedef struct mesh_options {
    islet_surface surface;
    float scale; /* the file's units to a voxel */
    bool z_up;   /* north is then +Y. Either way no coordinate of the world is negative */
} mesh_options;
