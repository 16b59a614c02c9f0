/* Collision between voxel grids. Each exposed voxel of a body is a probe: a ball one voxel wide,
 * which is tested against the cubes of the other grid. The world's floor and sides are walls, and
 * its liquids are not there. */
#pragma once

#include "sim/body.h"

/* Which of the 2 x 2 x 2 voxels from `low` are solid: the one at an offset of (x, y, z) is bit
 * x + 2 * y + 4 * z. Outside the grid is air. */
unsigned grid_octants(const islet_world *grid, cell low);

/* Each fills in the count and the contacts of `out`, and changes nothing else. */
void collide_with_ground(const body *self, const islet_world *world, manifold *out);
void collide_bodies(const body *first, const body *second, manifold *out);

/* Continuous collision: the last pose on the way between two at which no more of the body's voxels
 * have their centres in the ground than at the start. */
rigid_pose sweep_over_ground(const body *self, const islet_world *world, const rigid_pose *from,
                             const rigid_pose *to);
