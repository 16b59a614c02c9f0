/* A whole world's surface as a stream of coloured, indexed parts, made on the thread pool. */
#pragma once

#include "mesh/export/part.h"

#define MIN_MESH_SCALE 0.001f
#define MAX_MESH_SCALE 1000.0f

bool parts_check(const islet_export_desc *desc, islet_error *error);

/* Runs on the caller's thread. The part is not empty, and lasts until it returns. False asks for no
 * more. */
typedef bool part_sink(void *context, const mesh_part *part);

/* Gives the same parts in the same order each time, with any number of threads, and holds only a
 * few. The water, if any, is the last. The usual up is Y. False when out of memory. */
bool parts_stream(const islet_world *world, const islet_export_desc *desc, part_sink *sink,
                  void *context);

typedef struct mesh_tally {
    uint64_t vertices, triangles;
    vec3s min, max;
} mesh_tally;

/* A tally starts zeroed. */
void tally_add(mesh_tally *tally, const mesh_part *part);
