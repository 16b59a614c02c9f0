/* What the seed decides about an island of arches. Everything is in voxels. */
#pragma once

#include <islet/islet.h>

typedef struct spot {
    float x, z;
} spot;

/* All within `radius` of a line, seen from above. */
typedef struct capsule {
    spot from, to;
    float radius;
    float from_height, to_height; /* above the sea */
} capsule;

enum { MAX_CAPSULES = 64 };

typedef struct capsule_list {
    capsule items[MAX_CAPSULES];
    int count;
} capsule_list;

typedef struct arches_plan {
    capsule_list rocks, tunnels, beaches;
    uint32_t outline_key, hill_key, bed_key, crag_key;
    float size, sea_level, ceiling;
    float cliff;    /* a usual cliff's height above the sea: the measure of all else */
    float crag;     /* the most that noise moves a wall in or out */
    float rounding; /* of the edges where walls, tunnels and tops meet */
    int octaves;
} arches_plan;

void arches_plan_for(arches_plan *plan, const islet_terrain_desc *desc);
