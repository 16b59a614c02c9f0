/* A chunk's crossings with each field in a plane of its own, which is what a .islet file
 * compresses. */
#pragma once

#include "io/reader.h"
#include "world/chunk.h"

#include <islet/islet.h>

enum { PLANE_COUNT = 8, MAX_PLANES_BYTES = PLANE_COUNT * MAX_CROSSINGS };

/* Returns their size. */
size_t planes_encode(const crossing_list *surface, uint8_t planes[MAX_PLANES_BYTES]);

/* Into a chunk with no surface data. On failure it may be left with some, for its owner to free. */
bool planes_decode(reader planes, allocator *memory, chunk *part, islet_error *error);
