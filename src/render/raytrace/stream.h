/* Tracing a long list of rays that have nothing in common, such as scattered light. */
#pragma once

#include "render/raytrace/leap_map.h"

enum {
    STREAM_RAYS = 3072,
    STREAM_ROOM = STREAM_RAYS + 16, /* a whole vector may be written past the last ray */
};

typedef struct ray_stream {
    _Alignas(64) float origin[3][STREAM_ROOM];
    float direction[3][STREAM_ROOM];
    /* Going in, how far to look; 0 leaves a ray out. Coming out, the time of its hit, if any. */
    float time[STREAM_ROOM];
    /* Coming out. With no hit, `axis` is -1 and `at` means nothing. */
    int32_t at[3][STREAM_ROOM];
    int32_t axis[STREAM_ROOM];
    int count;
} ray_stream;

/* The hits are those of ray_walk(), but where a ray passes within a rounding error of an edge. Even
 * there, none slips between two voxels that share the edge. */
typedef void trace_stream_function(const leap_map *map, ray_stream *rays);
DECLARE_KERNEL(trace_stream_function, trace_stream);
