/* Embree 3, with the exposed faces as quads. */
#pragma once

#include "render/raytrace/packet.h"

typedef struct embree_peer embree_peer;

embree_peer *embree_create(const islet_world *world);
void embree_destroy(embree_peer *peer);

/* With rtcIntersect16. Sets each ray's time, to 0 for a miss. */
void embree_trace(const embree_peer *peer, ray_packet *rays);
