/* Pressing a field into a world: into its voxels and, if it is smooth, into its surface data. */
#pragma once

#include "edit/shapes.h"
#include "world/field.h"

/* Changes the voxels within `bounds` where the field is positive. A smooth world samples it a voxel
 * beyond them. A failure may leave part of it done. */
bool stamp_field(islet_world *world, islet_edit_mode mode, const field *source, region bounds,
                 uint32_t colour, islet_error *error);

/* The cost follows the shape's surface, not its volume. */
bool stamp_primitive(islet_world *world, islet_edit_mode mode, const primitive *body,
                     uint32_t colour, islet_error *error);
