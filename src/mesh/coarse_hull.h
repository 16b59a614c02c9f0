/* The hull of a coarse node: the exposed faces of its cells, shrunk onto the voxels inside them. */
#pragma once

#include "mesh/brick.h"
#include "mesh/node_mesh.h"

/* A hull depends on the cells from -1 up to HULL_REACH beyond the node. */
enum { HULL_REACH = 2, WINDOW_SIDE = 1 + CHUNK_SIDE + HULL_REACH };

/* The points where cells meet. One goes by the cell that has it as its lowest corner. */
enum { LATTICE_SIDE = CHUNK_SIDE + 2, LATTICE_POINTS = LATTICE_SIDE * LATTICE_SIDE * LATTICE_SIDE };

typedef struct hull_face {
    uint16_t points[4]; /* anticlockwise from outside. Two that were joined are the same */
    int8_t at[3];       /* the solid cell */
    uint8_t face, group;
} hull_face;

typedef struct coarse_hull {
    int level;
    cell origin; /* in voxels */

    /* The window of cells, each index one more than its position. */
    uint64_t solid[WINDOW_SIDE][WINDOW_SIDE];
    uint16_t numbers[WINDOW_SIDE][WINDOW_SIDE][WINDOW_SIDE]; /* in `surface`; 0 for none */
    surface_cell surface[WINDOW_SIDE * WINDOW_SIDE * WINDOW_SIDE + 1];
    int surface_count;

    /* What hull_wrap() makes. */
    uint16_t stand_ins[LATTICE_POINTS];   /* one more than the point that takes its place; or 0 */
    int16_t positions[LATTICE_POINTS][3]; /* in the world, of each point that a face uses */
    hull_face faces[MAX_NODE_QUADS];      /* by face, then by rows from the top down */
    int face_count;
} coarse_hull;

static inline region hull_window(void) {
    enum { END = CHUNK_SIDE + HULL_REACH };
    return (region){CELL(-1, -1, -1), CELL(END, END, END)};
}

/* Empties the window. Bricks and solid boxes are then added, at positions from the node's corner.
 */
void hull_begin(coarse_hull *hull, int level, cell position);
void hull_add_brick(coarse_hull *hull, const coarse_brick *cells, cell corner);
void hull_add_solid(coarse_hull *hull, region cells);

/* Finds the faces, and places their corners. */
void hull_wrap(coarse_hull *hull);

/* NULL for air, and for a cell with no exposed face. */
static inline const surface_cell *hull_surface(const coarse_hull *hull, cell at) {
    uint16_t number = hull->numbers[at.y + 1][at.z + 1][at.x + 1];
    return number > 0 ? &hull->surface[number] : NULL;
}

static inline cell hull_face_cell(const hull_face *face) {
    return CELL(face->at[0], face->at[1], face->at[2]);
}

static inline cell hull_position(const coarse_hull *hull, int point) {
    return CELL(hull->positions[point][0], hull->positions[point][1], hull->positions[point][2]);
}

static inline cell lattice_cell(int point) {
    return CELL(point % LATTICE_SIDE, point / (LATTICE_SIDE * LATTICE_SIDE),
                point / LATTICE_SIDE % LATTICE_SIDE);
}

/* A bit for each solid one of the eight cells round a point, as octant_offset() numbers them. */
static inline unsigned hull_octants(const coarse_hull *hull, cell point) {
    unsigned solid = 0;
    for (int i = 0; i < 4; i++)
        solid |= (unsigned)(hull->solid[point.y + i % 2][point.z + i / 2] >> point.x & 3) << 2 * i;
    return solid;
}
