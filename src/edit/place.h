/* Placing one world in another, as a model. A failure may leave part of it placed. */
#pragma once

#include "world/world.h"

/* Where a model stands. */
typedef struct model_pose {
    float base[3];    /* the middle of the base of its box */
    int turns;        /* quarter turns about Y, from 0 to 3 */
    bool drops;       /* from there, as islet_world_drop() says */
    bool has_footing; /* its lowest layer is carried down to the ground */
} model_pose;

/* Where a model's `bounds` would be, in the world or out of it. */
region place_region(const islet_world *world, const islet_world *model, region bounds,
                    model_pose pose);

/* Copies the solid voxels of `model` within `bounds`. They keep their colours, finishes and
 * materials, and none is loose. It fails if none lands inside the world. */
bool place_model(islet_world *world, const islet_world *model, region bounds, model_pose pose,
                 islet_error *error);

/* Two parts of that, which change no voxel: failing if none would land inside, and adding to the
 * palette the colours of those that would. The second frees no entry to make room. For a model that
 * drops, both hold whatever becomes of the ground. */
bool place_check(islet_world *world, const islet_world *model, region bounds, model_pose pose,
                 islet_error *error);
bool place_reserve_colours(islet_world *world, const islet_world *model, region bounds,
                           model_pose pose, islet_error *error);
