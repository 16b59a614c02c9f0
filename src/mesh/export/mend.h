/* Mending a closed mesh for programs that weld corners by position, by giving some edges a
 * midpoint.
 *
 * Where solids touch only along an edge, four facets share it. The two round each wedge of air get
 * a midpoint a little way into that air, so that the solids join. A facet too thin to have a normal
 * has its longest edge bent away from it. */
#pragma once

#include "mesh/export/facet.h"

/* `facets` is `own_count` of them to mend, then any others that share an edge with those. An edge
 * is mended alike whichever of its facets are the caller's own, so a mesh may be done in parts.
 * `reach` is how far into the air a midpoint goes. Appends to `out`. False when out of memory. */
bool mend_facets(const facet_list *facets, size_t own_count, float reach, allocator *memory,
                 facet_list *out);
