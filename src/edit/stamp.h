/* Pressing a shape into a world. */
#pragma once

#include "world/world.h"

/* As islet_world_edit(). If the function is a `true_distance`, whole blocks of voxels are settled
 * by one sample, and the cost follows the shape's surface and not its volume. */
bool stamp_shape(islet_world *world, islet_edit_mode mode, const islet_shape *shape,
                 bool true_distance, uint32_t colour, islet_error *error);
