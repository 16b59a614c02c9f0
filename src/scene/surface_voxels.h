/* The voxels that have an exposed face, column by column, with what shading needs of each. */
#pragma once

#include "scene/column_bits.h"

enum { CHUNK_COLUMNS = CHUNK_SIDE * CHUNK_SIDE };

/* Grain is a slight change of brightness for each voxel, from its position alone. These are the top
 * bits of jitter() in shaders/terrain.frag, counted from the darkest. */
enum { GRAIN_BITS = 5 };

/* For unsigned coordinates, or vectors of them. */
#define GRAIN_HASH(x, y, z) ((x)*0x9e3779b1u + (y)*0x85ebca6bu + (z)*0xc2b2ae35u)
#define GRAIN_OF(x, y, z)                                                            \
    (((GRAIN_HASH(x, y, z) ^ GRAIN_HASH(x, y, z) >> 15) * 0x2c9277b5u ^ 1u << 31) >> \
     (32 - GRAIN_BITS))

static inline uint32_t grain_at(cell at) {
    return GRAIN_OF((uint32_t)at.x, (uint32_t)at.y, (uint32_t)at.z);
}

/* It scales linear colour by GRAIN_DARKEST + grain * GRAIN_STEP. */
#define GRAIN_STEP (0.22f / (1 << GRAIN_BITS))
#define GRAIN_DARKEST (0.89f + GRAIN_STEP / 2)

/* Up close, a face has this many finer grains along a side: until a pixel is this wide, in voxels.
 */
enum { FINE_GRAINS = 8 };
#define FINE_GRAIN_PIXEL 0.03f

typedef struct surface_voxel {
    voxel entry;
    uint8_t grain;
    uint8_t exposed; /* a bit for each face */
    uint16_t y;
    uint8_t corners[FACE_COUNT]; /* each face's occlusion, as ring_ao() gives it */
} surface_voxel;

typedef struct surface_column {
    uint32_t first;  /* its voxels run from here to the next column's first, from the top down */
    uint16_t ground; /* it is solid from the world's floor up to this height */
    voxel on_floor;  /* the lowest voxel, which is not listed if only its underside is exposed */
} surface_column;

/* Of one column of chunks. */
typedef struct chunk_surface {
    surface_column columns[CHUNK_COLUMNS + 1]; /* [z][x] */
    surface_voxel voxels[];
} chunk_surface;

static inline size_t chunk_surface_bytes(const chunk_surface *surface) {
    return sizeof *surface + surface->columns[CHUNK_COLUMNS].first * sizeof(surface_voxel);
}

/* One thread's scratch space. */
typedef struct surface_finder {
    column_bits bits;
    chunk_surface *found;
    uint8_t corners[3][1 << 9]; /* for each axis, ring_ao() by pack_ring()'s order of bits */
} surface_finder;

/* False when out of memory. Free it either way. */
bool surface_finder_init(surface_finder *self, const islet_world *world);
void surface_finder_free(surface_finder *self);

/* `position` is of a lowest chunk. If `tiled`, the world's opposite sides touch. The result lasts
 * until the next call, and is NULL when out of memory. */
const chunk_surface *find_surface_voxels(surface_finder *self, const islet_world *world,
                                         cell position, bool tiled);

/* The occlusion of one face's corners, straight from the world. */
uint8_t face_corners(const islet_world *world, cell at, int face);
