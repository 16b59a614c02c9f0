/* Changing a world: pressing a field into its voxels and, if it is smooth, into its crossings; and
 * placing another world in it as a model. A failure may leave part of a change done. */
#pragma once

#include "edit/shapes.h"
#include "world/field.h"

/* Changes the voxels within `bounds` where the field is positive. A smooth world samples it a voxel
 * beyond them. */
bool stamp_field(islet_world *world, islet_edit_mode mode, const field *source, region bounds,
                 substance what, islet_error *error);

/* The cost follows the shape's surface, not its volume. */
bool stamp_primitive(islet_world *world, islet_edit_mode mode, const primitive *body,
                     substance what, islet_error *error);

/* Whether all of a model's `bounds` would be inside the world. */
bool place_fits(const islet_world *world, region bounds, const float base[3]);

/* Copies the solid voxels of `model` within `bounds`, with the middle of that box's base at `base`.
 * They keep their colours, finishes and materials, and none is loose. It fails if none lands inside
 * the world. */
bool place_model(islet_world *world, const islet_world *model, region bounds, const float base[3],
                 islet_error *error);

/* Two parts of that, which change no voxel: failing if none would land inside, and adding to the
 * palette the colours of those that would. The second frees no entry to make room. */
bool place_check(islet_world *world, const islet_world *model, region bounds, const float base[3],
                 islet_error *error);
bool place_reserve_colours(islet_world *world, const islet_world *model, region bounds,
                           const float base[3], islet_error *error);
