/* Where trees and boulders stand. */
#pragma once

#include "terrain/landscape.h"

/* Adds the part of every plant that reaches into one column of chunks, after landscape_fill(), and
 * touches no other column. False when out of memory. */
bool plants_fill(const landscape *land, int chunk_x, int chunk_z);
