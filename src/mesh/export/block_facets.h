/* The blocks' surface with no T-junctions: every edge that two faces share is one voxel long. */
#pragma once

#include "mesh/export/facet.h"
#include "world/world.h"

/* Appends one chunk's; without `merge`, two for each face. False when out of memory. */
bool block_facets(const islet_world *world, cell position, bool merge, facet_list *out);
