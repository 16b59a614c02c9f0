/* Choosing how a heightmap's units become voxels, and where the sea stands. */
#pragma once

#include "io/heightmap/raster.h"

typedef enum height_units {
    UNITS_NONE,
    UNITS_METRES,
    UNITS_LAYERS, /* whole multiples of layer_units(), as Islet exports them */
} height_units;

/* What one voxel is worth in an exported heightmap. The top never reaches 65535, so a map of only
 * black and white is not taken for an export. */
static inline int layer_units(int height) {
    return 65534 / height;
}

typedef struct fit_request {
    height_units units;
    int height;                            /* 0 to choose one */
    float sea;                             /* in the map's units; NaN to choose */
    bool sea_is_given;                     /* by the user */
    bool sea_is_certain;                   /* else it is dropped if the map shows no sign of it */
    float low, high;                       /* the heights to fit, or equal for the map's own */
    double exaggeration, metres_per_voxel; /* the first, unless it is 0, sets the height */
} fit_request;

/* What is gathered of a map with no voids. Starts zeroed. */
typedef struct map_survey {
    float low, high;
    double rises;  /* the sum of the steps between neighbours, where there is one */
    size_t steps;  /* how many those are */
    size_t at_sea; /* samples at exactly the sea's level */
} map_survey;

/* Rows go in order from 0. */
void fit_survey_row(map_survey *survey, const raster *map, float sea, int z);

/* Two straight lines that meet at the `pivot`, which is the coast if there is one. */
typedef struct height_fit {
    int height, sea_level; /* the world's */
    double pivot;          /* in the map's units */
    double pivot_height;   /* in voxels */
    double below, above;   /* voxels for a unit */
    float lowest;          /* no column is shorter */
    bool has_coast;        /* the pivot and all below it are flooded, and nothing else */
    int shelf_depth;       /* above 0, the sea is stored flat and needs a bed this deep */
} height_fit;

bool fit_choose(const raster *map, const map_survey *survey, fit_request wanted, height_fit *fit,
                note *remarks, islet_error *error);

/* In voxels. */
float fit_height(const height_fit *fit, float value);

/* ---- The shelf: a bed for a sea that the map stores flat ---- */

/* `map` is in voxels. Sweep every row with `way` 1 from the top, then with -1 from the bottom. */
void shelf_sweep_row(const raster *map, const height_fit *fit, int z, int way);

/* Sinks a row's sea to its full depth, from which the sweeps raise it toward the shore. */
void shelf_sink_row(const raster *map, const height_fit *fit, int z);
