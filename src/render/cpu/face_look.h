/* What the mesh and the terrain shader would make of one voxel face, in one word. */
#pragma once

#include "world/world.h"

/* The low 24 bits are the colour with its jitter. The high 8 are the occlusion of the corners, two
 * bits each in the order of VERTEX_CORNER. */
typedef uint32_t face_look;

enum { LOOK_LIGHT_SHIFT = 24 };

uint32_t jittered_colour(const islet_world *world, cell at);
face_look face_look_with(const islet_world *world, cell at, int face, uint32_t colour);

static inline face_look face_look_at(const islet_world *world, cell at, int face) {
    return face_look_with(world, at, face, jittered_colour(world, at));
}
