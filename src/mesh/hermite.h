/* Hermite data, which both smooth meshers start from: for every edge in and round a chunk that
 * the surface crosses, the point where it does and the normal there.
 *
 * An edge joins two voxels' centres. A cube lies between eight of them, and goes by the lowest.
 * Its corners are numbered x + 2y + 4z, and its edges 4 * axis + u + 2v, where U and V are the
 * next axes in turn. */
#pragma once

#include "base/memory.h"
#include "mesh/padded_chunk.h"

#include <assert.h>

typedef struct hermite_edge {
    crossing crossing;
    int8_t at[3];     /* the edge's first voxel, from the chunk's origin */
    bool is_stored;   /* the world had its crossing, which needs no estimate */
    uint8_t openness; /* ambient occlusion, as in smooth_vertex */
    voxel entry;      /* of the palette */
} hermite_edge;

enum { HERMITE_SIDE = CHUNK_SIDE + 2, CUBE_EDGES = 12 };

typedef struct hermite_data {
    const islet_world *world;
    cell origin;
    cell own_low; /* 0, or -1 at the world's side: the chunk meshes from here up to 31 */
    cell low;     /* edges are listed between the voxels from here up to 32 */
    padded_chunk near;
    LIST(hermite_edge) list;
    /* By hermite_slot(), an edge's index in the list. Those of other edges are stale. */
    uint32_t numbers[HERMITE_SIDE * HERMITE_SIDE * HERMITE_SIDE * 3];
    hemisphere_table hemispheres;
} hermite_data;

/* Lists a chunk's edges; `with_rim` starts from -1 on every side. False when out of memory. */
typedef bool hermite_gatherer(hermite_data *self, cell position, bool with_rim);
DECLARE_KERNEL(hermite_gatherer, hermite_gather);

static inline cell hermite_edge_start(const hermite_edge *edge) {
    return CELL(edge->at[0], edge->at[1], edge->at[2]);
}

/* From a cube to the first voxel of one of its edges. */
static inline cell edge_offset(int edge) {
    int axis = edge / 4;
    cell offset = {0};
    offset.axis[(axis + 1) % 3] = edge & 1;
    offset.axis[(axis + 2) % 3] = edge >> 1 & 1;
    return offset;
}

static inline int hermite_slot(cell at, int axis) {
    assert(at.x >= -1 && at.y >= -1 && at.z >= -1);
    assert(at.x <= CHUNK_SIDE && at.y <= CHUNK_SIDE && at.z <= CHUNK_SIDE);
    return (((at.y + 1) * HERMITE_SIDE + at.z + 1) * HERMITE_SIDE + at.x + 1) * 3 + axis;
}

/* An edge's index in the list. */
static inline uint32_t *hermite_number(hermite_data *self, cell at, int axis) {
    return &self->numbers[hermite_slot(at, axis)];
}

/* The cubes in a row along X from `low.x` to 31. */
typedef struct cube_row {
    uint64_t corners[4]; /* the rows of voxels, by y + 2z */
    uint64_t mixed;      /* a bit for each cube that the surface passes through */
} cube_row;

static inline cube_row hermite_cube_row(const hermite_data *self, int y, int z) {
    cube_row row;
    uint64_t any = 0, all = UINT64_MAX;
    for (int i = 0; i < 4; i++) {
        row.corners[i] = padded_row(&self->near, CELL(self->low.x, y + (i & 1), z + (i >> 1)));
        any |= row.corners[i];
        all &= row.corners[i];
    }
    row.mixed = (any | any >> 1) & ~(all & all >> 1) & ((1ull << (CHUNK_SIDE - self->low.x)) - 1);
    return row;
}

/* A bit for each solid corner of the row's nth cube. */
static inline unsigned cube_row_case(const cube_row *row, int nth) {
    unsigned solid = 0;
    for (int i = 0; i < 4; i++)
        solid |= (unsigned)(row->corners[i] >> nth & 3) << 2 * i;
    return solid;
}
