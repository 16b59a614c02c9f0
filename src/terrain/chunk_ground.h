/* The ground under one column of chunks, as layers, and filling those chunks with it. */
#pragma once

#include "world/world.h"

/* In place of a palette entry: the stratum at each height. */
enum { BANDED_ROCK = MATERIAL_STONE };

/* One column: `surface` on top, and `beneath` for the `depth` voxels below. Then comes banded rock,
 * down to `banded` voxels below the surface, and then bedrock. */
typedef struct column_layers {
    int top; /* one above its highest voxel */
    uint8_t surface, beneath;
    int depth, banded;
} column_layers;

/* Start it with `lowest_bedrock` at ISLET_MAX_HEIGHT. The first five are [z][x]. */
typedef struct chunk_ground {
    int16_t top[CHUNK_SIDE][CHUNK_SIDE];
    int16_t subsoil[CHUNK_SIDE][CHUNK_SIDE],
        bedrock[CHUNK_SIDE][CHUNK_SIDE]; /* each lies below this */
    uint8_t surface[CHUNK_SIDE][CHUNK_SIDE], beneath[CHUNK_SIDE][CHUNK_SIDE];
    int highest_top, lowest_bedrock;
    uint8_t strata[ISLET_MAX_HEIGHT]; /* for the layers between those two */
    uint8_t bedrock_entry;
} chunk_ground;

static inline void chunk_ground_set(chunk_ground *area, int x, int z, column_layers column) {
    int bedrock = column.top - 1 - max_int(column.depth, column.banded);
    area->top[z][x] = (int16_t)column.top;
    area->subsoil[z][x] = (int16_t)(column.top - 1 - column.depth);
    area->bedrock[z][x] = (int16_t)bedrock;
    area->surface[z][x] = column.surface;
    area->beneath[z][x] = column.beneath;
    area->highest_top = max_int(area->highest_top, column.top);
    area->lowest_bedrock = min_int(area->lowest_bedrock, bedrock);
}

/* The chunks must be air. It touches no others, and leaves them unpacked. False when out of memory.
 */
bool chunk_ground_fill(const chunk_ground *area, islet_world *world, int chunk_x, int chunk_z);
