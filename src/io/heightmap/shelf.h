/* A bed for a sea that a heightmap stores flat: it deepens with the distance from land. */
#pragma once

#include "io/heightmap/fit.h"

/* `map` is in voxels. Sweep every row with `way` 1 from the top, then with -1 from the bottom. */
void shelf_sweep_row(const raster *map, const height_fit *fit, int z, int way);

/* Sinks a row's sea to its full depth, from which the sweeps raise it toward the shore. */
void shelf_sink_row(const raster *map, const height_fit *fit, int z);
