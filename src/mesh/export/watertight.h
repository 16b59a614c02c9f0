/* A whole world's surface as a solid's skin, a chunk at a time. It is closed at the sides and base,
 * no facet is flat, and each edge belongs to two facets, which run along it in opposite ways. */
#pragma once

#include "mesh/export/facet.h"

#include <islet/islet.h>

/* The facets last until it returns. False asks for no more. */
typedef bool facet_sink(void *context, const facet_list *facets);

/* Gives the same facets each time, and holds those of three slabs of chunks at most. It heeds the
 * surface and `merge`. `reach` is as in mesh/export/mend.h. False when out of memory. */
bool watertight_stream(const islet_world *world, const islet_export_desc *desc, float reach,
                       facet_sink *sink, void *context);
