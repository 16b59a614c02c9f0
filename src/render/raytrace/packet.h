/* Tracing 64 rays at once. Any rays give the right answer; rays that keep together give it
 * fast. The hits are exactly those of ray_walk(). */
#pragma once

#include "scene/occupancy_tree.h"

enum { PACKET_SIDE = 8, PACKET_RAYS = PACKET_SIDE * PACKET_SIDE };

/* The pixel of a ray, or of each of a vector of them. They go by squares of 4 x 4, so that the rays
 * of a vector keep together. */
#define PACKET_COLUMN(ray) (((ray)&3) | ((ray) >> 2 & 4))
#define PACKET_ROW(ray) (((ray) >> 2 & 3) | ((ray) >> 3 & 4))

static inline int packet_ray_at(int column, int row) {
    return (column & 3) | (row & 3) << 2 | (column & 4) << 2 | (row & 4) << 3;
}

typedef struct ray_packet {
    _Alignas(64) float origin[3][PACKET_RAYS];
    float direction[3][PACKET_RAYS];
    /* Going in, how far to look; 0 leaves a ray out. Coming out, the time of its hit. */
    float time[PACKET_RAYS];
    /* Coming out. With no hit, `axis` is -1 and the rest mean nothing. */
    int32_t at[3][PACKET_RAYS];
    int32_t axis[PACKET_RAYS];
} ray_packet;

typedef void trace_packet_function(const occupancy_tree *tree, ray_packet *rays);
DECLARE_KERNEL(trace_packet_function, trace_packet);
