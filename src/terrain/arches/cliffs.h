/* The voxels of an island of arches, in the columns that a height cannot describe. */
#pragma once

#include "terrain/arches/arches.h"
#include "terrain/landscape.h"

/* Green from the shore to the summit. */
void cliffs_set_climate(landscape *land);

/* Remakes those columns in one column of chunks, after landscape_fill(), and touches no other.
 * False when out of memory. */
bool cliffs_carve(const arches *isle, const landscape *land, int chunk_x, int chunk_z);
