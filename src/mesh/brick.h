/* Coarse copies of voxels. A cell of level L stands for a cube of 2^L voxels a side, and is solid
 * if any of them is, so nothing thin can vanish. A brick is 16 cells a side. Only the cells that
 * hold an exposed face say more: how far their voxels reach, and how those faces look. */
#pragma once

#include "world/world.h"

enum {
    MAX_LEVEL = 6,
    BRICK_SIDE = CHUNK_SIDE / 2,
    BRICK_CELLS = BRICK_SIDE * BRICK_SIDE * BRICK_SIDE,
    WHOLE_FACE = 32, /* the area of one side of a cell */
};

/* The world's floor does not count as exposed. */
typedef struct surface_cell {
    uint16_t place;            /* as brick_place() gives it */
    uint8_t low[3], high[3];   /* the box round its solid voxels, from its own corner */
    uint8_t colour[3];         /* the faces' mean red, green and blue */
    uint8_t openness;          /* their mean ambient occlusion: 0 is darkest, 255 open */
    uint8_t areas[FACE_COUNT]; /* how much of them looks each way */
} surface_cell;

typedef struct coarse_brick {
    uint16_t solid[BRICK_SIDE][BRICK_SIDE]; /* [y][z], bit x */
    uint32_t count;
    surface_cell surface[]; /* in no order */
} coarse_brick;

static inline size_t brick_bytes(size_t surface_cells) {
    return sizeof(coarse_brick) + surface_cells * sizeof(surface_cell);
}

static inline uint16_t brick_place(cell at) {
    return (uint16_t)((at.y * BRICK_SIDE + at.z) * BRICK_SIDE + at.x);
}

static inline cell brick_cell(uint16_t place) {
    return CELL(place % BRICK_SIDE, place / (BRICK_SIDE * BRICK_SIDE),
                place / BRICK_SIDE % BRICK_SIDE);
}

/* For each axis, a bit for each octant on its low side. */
static const unsigned LOW_OCTANTS[3] = {0x55, 0x33, 0x0f};

/* How much some faces count in a mean. Land is mostly seen from above. */
static inline uint32_t seen_area(const uint8_t areas[FACE_COUNT]) {
    return (uint32_t)(2 * (areas[FACE_WEST] + areas[FACE_EAST] + areas[FACE_NORTH] +
                           areas[FACE_SOUTH]) +
                      areas[FACE_DOWN] + 8 * areas[FACE_UP]);
}

/* In both, `out` has room for BRICK_CELLS. */

/* Level 1 of a chunk, with only the cells in `wanted`. As on a smooth surface, soil may be
 * `hidden_by_turf`. */
void brick_from_chunk(coarse_brick *out, const islet_world *world, cell position, region wanted,
                      bool hidden_by_turf);

/* Adds one octant to a brick that began zeroed. `finer` is of the level below, `finer_level`. */
void brick_add_octant(coarse_brick *out, int octant, const coarse_brick *finer, int finer_level);

/* The same for an octant that is solid throughout. */
void brick_fill_octant(coarse_brick *out, int octant);
