/* Tracing sixteen rays at once. Any rays give the right answer; rays that keep together give it
 * fast. The hits are exactly those of ray_walk(). */
#pragma once

#include "scene/occupancy_tree.h"

enum { PACKET_SIDE = 4, PACKET_RAYS = PACKET_SIDE * PACKET_SIDE };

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
