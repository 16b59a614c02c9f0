/* A whole world's surface as a stream of submeshes, made on the thread pool. */
#pragma once

#include "io/mesh_export/submesh.h"
#include "io/progress.h"

#define MIN_MESH_SCALE 0.001f
#define MAX_MESH_SCALE 1000.0f

enum { SMALLEST_TILE = 8 };

/* Tiles are whole columns of the world. They are numbered from its corner, along X and then Z. */
static inline int tile_side(const islet_export_desc *desc) {
    return desc->tile > 0 ? desc->tile : ISLET_MAX_SIZE;
}

static inline int tiles_across(const islet_world *world, const islet_export_desc *desc) {
    return divide_up(world->size.x, tile_side(desc));
}

/* Checks the scale, the surface, the up axis, the origin and the tile. */
bool mesh_options_check(const islet_export_desc *desc, islet_error *error);

/* Runs on the caller's thread. The submesh is not empty, and lasts until it returns. False asks
 * for no more. */
typedef bool submesh_sink(void *context, const submesh *sub);

/* Gives the same submeshes in the same order each time, with any number of threads, and holds
 * only a few. Glass follows all that is opaque, and the sea, if any, is last. Within each of
 * those, the tiles come in order. The usual up is Y. False when out of memory or cancelled. */
bool stream_submeshes(const islet_world *world, const islet_export_desc *desc,
                      progress_span progress, submesh_sink *sink, void *context);

typedef struct mesh_totals {
    uint64_t vertices, triangles;
    vec3s min, max;
} mesh_totals;

/* `totals` starts zeroed. */
void mesh_totals_add(mesh_totals *totals, const submesh *sub);
