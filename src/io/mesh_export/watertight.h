/* A world's surface as a watertight, manifold mesh, for 3D printing. It is closed at the sides and
 * the base, no triangle is degenerate, and each edge belongs to two triangles, which run along it
 * in opposite directions. */
#pragma once

#include "base/memory.h"
#include "base/vec.h"
#include "io/progress.h"
#include "world/world.h"

/* Anticlockwise from outside. */
typedef struct soup_triangle {
    vec3s corners[3];
} soup_triangle;

/* Triangles that share no vertices, and meet only by having equal corners. */
typedef LIST(soup_triangle) triangle_soup;

/* The triangles last until it returns. False asks for no more. */
typedef bool soup_sink(void *context, const triangle_soup *triangles);

/* Gives the same triangles each time, a chunk at a time, and holds those of three slabs of chunks
 * at most. It heeds the surface and `merge`. `offset` is for watertight_repair(). False when out of
 * memory or cancelled. */
bool watertight_stream(const islet_world *world, const islet_export_desc *desc, float offset,
                       progress_span progress, soup_sink *sink, void *context);

/* ---- Its steps. Each appends to `out`, and is false when out of memory. ---- */

/* One chunk's blocks, with no T-junctions. Without `merge`, each face is two triangles. */
bool watertight_blocks(const islet_world *world, cell position, bool merge, triangle_soup *out);

/* Repairs the first `own_count` triangles. The rest are any others that share an edge with those.
 * An edge is repaired alike from either side, so a mesh may be done in pieces. `offset` is how far
 * a new midpoint stands from its edge, in voxels. */
bool watertight_repair(const triangle_soup *triangles, size_t own_count, float offset,
                       allocator *memory, triangle_soup *out);
