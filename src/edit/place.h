/* Standing one world in another, as a model. */
#pragma once

#include "world/world.h"

/* Whether all of the box would be inside the world. */
bool place_fits(const islet_world *world, region bounds, const float base[3]);

/* Copies the solid voxels of `model` within `bounds`, with the middle of that box's base at `base`.
 * They keep their colours and are all firm. It fails if none lands inside the world. Any other
 * failure may leave part of it done. */
bool place_model(islet_world *world, const islet_world *model, region bounds, const float base[3],
                 islet_error *error);
