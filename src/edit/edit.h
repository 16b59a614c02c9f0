/* Changing a world: pressing a field into its voxels and, if it is smooth, into its crossings.
 * A failure may leave part of a change done. */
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

/* For a shape whose field is a true distance. */
bool stamp_distance(islet_world *world, islet_edit_mode mode, const islet_shape *shape,
                    substance what, islet_error *error);
