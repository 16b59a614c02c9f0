/* Marching a packet of neighbouring lines. A line is a fan of rays in one vertical plane, numbered
 * from the lowest up: those from the eye through a line of the screen, or those of the light. */
#pragma once

#include "base/cpu.h"
#include "scene/columns.h"

enum { PACKET_LINES = 16, MAX_PARTS = PACKET_LINES / 4 };

/* A quantity that changes evenly from one line of a packet to the next. */
typedef struct by_line {
    float first, step;
} by_line;

/* How wide a cell of the pyramid may be: `least` + `by_distance` times the distance. Nearer than
 * `exact_within`, the voxels themselves are drawn; and nearer than `crowns_within`, the gaps under
 * trees. */
typedef struct cell_limit {
    float least, by_distance, exact_within, crowns_within;
} cell_limit;

/* Ray j starts at height + j * rise. For each `run + j * run_step` that it goes along its line's
 * direction, it goes up by `climb + j * climb_step`. Distances are in units of that direction. */
typedef struct line_packet {
    by_line origin[2], direction[2]; /* x, then z */
    float height, rise;
    float run, run_step;
    by_line climb, climb_step;
    int ray_count;
    float eye_height; /* the tops of things below this show, and the undersides of those above */
    float floor;      /* a ray that gets down to this height meets nothing */
    float reach;      /* over the ground, in voxels */
    bool is_buried;   /* the eye is in or under the ground, which then hides nothing */
    int lowest;       /* for a buried eye: the voxels below this layer are not there */
    cell_limit cells;
} line_packet;

/* A hit is two words, a surface and a key. The surface is 0 for a miss.
 *
 * Of a voxel's face, the surface has these fields, and the key is a float: the height of a top or
 * underside, or the distance of a wall. Its two lowest bits are those of the voxel's coordinates
 * along the face's u and v, which settle on which side of an edge a point is. */
enum { HIT_CORNERS = 16, HIT_GRAIN = 24, HIT_AXIS = 29, KEY_PARITIES = 3 };

/* Of a cell of the pyramid, the surface is its average. The key is the distance of its wall, but
 * for the lowest bits: the height of the top or underside that the eye sees, or NO_PLANE. */
enum { KEY_PLANE = CELL_HEIGHT_MASK, NO_PLANE = KEY_PLANE };

/* Without `end`. */
typedef struct ray_range {
    int first, end;
} ray_range;

/* A packet is marched in parts of as many lines as a vector has lanes. */
typedef struct packet_hits {
    uint32_t *words;            /* [part][ray][surface, key][lane], aligned as a vector */
    ray_range found[MAX_PARTS]; /* the other rays are misses, and their words are not written */
} packet_hits;

enum { WORDS_PER_RAY = 2 * PACKET_LINES };

/* `marks` is scratch space for one more ray than the packet has. It is all 0, before and after. */
typedef void march_packet_function(column_map *map, const line_packet *packet, packet_hits *hits,
                                   uint32_t *marks, int worker);
DECLARE_KERNEL(march_packet_function, march_packet);
