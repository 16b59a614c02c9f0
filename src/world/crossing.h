/* Hermite data: where the true surface cuts the edge between two voxels' centres, and which way it
 * faces there. A chunk keeps those of the edges that run from its voxels toward +X, +Y and +Z.
 *
 * The voxels have the last word. A crossing counts only while its edge has a solid voxel at the
 * same end and air at the other, and an edge with no crossing gets one from the voxels round it. So
 * whatever moves voxels can ignore the crossings, and the smooth surface stays within a voxel of
 * the blocks. */
#pragma once

#include "base/memory.h"
#include "world/grid.h"

enum { EDGE_PARTS = 256, NORMAL_UNIT = 127 };

typedef struct crossing {
    uint16_t place;   /* y, z and x of the edge's first voxel in its chunk, in five bits each */
    uint8_t way;      /* the face, of the solid voxel, that the edge passes through */
    uint8_t exact;    /* from 1 to 255 EDGE_PARTS along the edge: where the field is zero */
    uint8_t linear;   /* and where it would be, were it straight between the two voxels */
    int8_t normal[3]; /* out of the solid, NORMAL_UNIT long */
} crossing;

enum { MAX_CROSSINGS = 3 << 15 };

/* In rising order of crossing_edge(). */
typedef struct crossing_list {
    uint32_t count;
    crossing items[];
} crossing_list;

static inline uint16_t crossing_place(cell at) {
    return (uint16_t)((at.y & 31) << 10 | (at.z & 31) << 5 | (at.x & 31));
}

/* Within its chunk. */
static inline cell crossing_cell(crossing edge) {
    return CELL(edge.place & 31, edge.place >> 10, edge.place >> 5 & 31);
}

static inline int crossing_axis(crossing edge) {
    return edge.way / 2;
}

static inline bool crossing_starts_solid(crossing edge) {
    return edge.way % 2;
}

static inline int crossing_edge(crossing edge) {
    return edge.place * 3 + crossing_axis(edge);
}

/* Quantises a share of the edge. It is never at either end, so that no two vertices coincide. */
static inline uint8_t crossing_parts(float along) {
    return (uint8_t)clamp(along * EDGE_PARTS + 0.5f, 1, EDGE_PARTS - 1);
}

/* On the voxel's own face, as the blocks have it. Its place is left at 0. */
static inline crossing crossing_at_face(int way) {
    crossing flat = {.way = (uint8_t)way, .exact = EDGE_PARTS / 2, .linear = EDGE_PARTS / 2};
    for (int i = 0; i < 3; i++)
        flat.normal[i] = (int8_t)(NORMAL_UNIT * face_normal(way).axis[i]);
    return flat;
}

/* Takes a direction of any length but 0. */
static inline void pack_normal(const float direction[3], int8_t normal[3]) {
    float squared = 0;
    for (int i = 0; i < 3; i++)
        squared += direction[i] * direction[i];
    float scale = NORMAL_UNIT / __builtin_sqrtf(squared);
    for (int i = 0; i < 3; i++)
        normal[i] = (int8_t)((int)(direction[i] * scale + 128.5f) - 128);
}

static inline size_t crossing_list_bytes(size_t count) {
    return sizeof(crossing_list) + count * sizeof(crossing);
}
