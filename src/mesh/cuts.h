/* What both smooth meshers start from: every edge in and round a chunk that the surface cuts.
 *
 * A cell is the cube between eight voxels' centres, and goes by the lowest of them. Its corners are
 * numbered x + 2y + 4z, and its edges 4 * axis + u + 2v, where U and V are the next axes in turn.
 */
#pragma once

#include "base/memory.h"
#include "mesh/patch.h"
#include "mesh/smooth_mesh.h"

typedef struct cut {
    crossing crossing;
    int8_t at[3]; /* the edge's first voxel, from the chunk's origin */
    bool is_stored;
    uint8_t openness;
    voxel entry;
} cut;

enum { CUTS_SIDE = CHUNK_SIDE + 2, CELL_EDGES = 12 };

typedef struct cuts {
    const islet_world *world;
    cell origin;
    cell own_low; /* 0, or -1 at the world's side: the chunk meshes from here up to 31 */
    cell low;     /* edges are listed between the voxels from here up to 32 */
    patch near;
    LIST(cut) list;
    uint32_t
        numbers[CUTS_SIDE * CUTS_SIDE * CUTS_SIDE * 3]; /* set only for the edges in the list */
    horizons horizons;
} cuts;

/* What a mesher writes. */
typedef struct mesh_lists {
    LIST(smooth_vertex) vertices;
    LIST(triangle) triangles;
} mesh_lists;

/* `with_rim` lists from -1 on every side. False when out of memory. */
typedef bool cut_gatherer(cuts *self, cell position, bool with_rim);
DECLARE_KERNEL(cut_gatherer, cuts_gather);

static inline cell cut_cell(const cut *one) {
    return CELL(one->at[0], one->at[1], one->at[2]);
}

/* From a cell to the first voxel of one of its edges. */
static inline cell edge_offset(int edge) {
    int axis = edge / 4;
    cell offset = {0};
    offset.axis[(axis + 1) % 3] = edge & 1;
    offset.axis[(axis + 2) % 3] = edge >> 1 & 1;
    return offset;
}

static inline int cuts_index(cell at, int axis) {
    return (((at.y + 1) * CUTS_SIDE + at.z + 1) * CUTS_SIDE + at.x + 1) * 3 + axis;
}

/* An edge's place in the list. */
static inline uint32_t *cuts_number(cuts *self, cell at, int axis) {
    return &self->numbers[cuts_index(at, axis)];
}

/* The cells in a row along X from `low.x` to 31, and which of them the surface passes through. */
typedef struct cell_row {
    uint64_t corners[4]; /* the rows of voxels, by y + 2z */
    uint64_t mixed;
} cell_row;

static inline cell_row cuts_cell_row(const cuts *self, int y, int z) {
    cell_row row;
    uint64_t any = 0, all = UINT64_MAX;
    for (int i = 0; i < 4; i++) {
        row.corners[i] = patch_row(&self->near, CELL(self->low.x, y + (i & 1), z + (i >> 1)));
        any |= row.corners[i];
        all &= row.corners[i];
    }
    row.mixed = (any | any >> 1) & ~(all & all >> 1) & ((1ull << (CHUNK_SIDE - self->low.x)) - 1);
    return row;
}

/* A bit for each solid corner of the row's nth cell. */
static inline unsigned cell_row_case(const cell_row *row, int nth) {
    unsigned solid = 0;
    for (int i = 0; i < 4; i++)
        solid |= (unsigned)(row->corners[i] >> nth & 3) << 2 * i;
    return solid;
}
