/* Adding a field to a world's surface data, or carving it out: one edge at a time, and exactly. */
#pragma once

#include "world/field.h"

typedef struct splicer splicer;

/* NULL when out of memory. Free it with memory_free(). */
splicer *splicer_create(islet_world *world, const field *source, bool adding);

/* The voxels that were sampled must not have been changed yet. */
bool splice_chunk(splicer *self, const signs *sampled, islet_error *error);
