/* Embree 3, with the exposed faces merged into quads. */
#pragma once

#include "world/world.h"

typedef struct embree_peer embree_peer;

embree_peer *embree_create(const islet_world *world);
void embree_destroy(embree_peer *peer);

/* How rays are handed over: so many in each packet, or all together as a stream of single ones. */
enum { EMBREE_STREAM = 0, EMBREE_METHODS = 5 };
extern const int embree_methods[EMBREE_METHODS];

/* Each of a ray's numbers is in an array of its own, and those lie `stride` floats apart. */
typedef struct ray_arrays {
    const float *origins, *directions;
    float *times; /* set to that of each hit, or to 0 */
    int stride;
    int count; /* a multiple of 16, and at most MAX_EMBREE_RAYS */
    bool is_coherent;
} ray_arrays;

enum { MAX_EMBREE_RAYS = 1024 };

void embree_trace(const embree_peer *peer, int method, ray_arrays rays);
