/* Turning a body back into voxels of the world. */
#pragma once

#include "sim/body.h"

/* Writes exactly as many voxels as the body has, unless the world is full, and replaces none. Each
 * is joined by faces to the ground, unless the body is afloat. One that touches nothing is lowered
 * first. No voxel goes inside a permanent one of `others`. The loose ones are added to `grains`.
 * False when out of memory, perhaps with only some written. */
bool voxelise(body *self, islet_world *world, body *const *others, size_t other_count,
              row_mask_list *grains);
