/* The brushes that strokes.c has in its table but not in its file. Each takes a stroke that has
 * been checked. */
#pragma once

#include "world/world.h"

#include <islet/building.h>

/* Fails if a number, the mode or the voxel is not one that its brush takes. */
bool stroke_check(const islet_world *world, const islet_stroke *made, islet_error *error);

/* ---- sculpt.c: raising, lowering and flattening ---- */

bool sculpt_bounds(const islet_world *world, const islet_stroke *made, region *bounds,
                   islet_error *error);
bool sculpt_apply(islet_world *world, const islet_stroke *made, islet_error *error);

/* ---- flood.c: filling ---- */

bool flood_bounds(const islet_world *world, const islet_stroke *made, region *bounds,
                  islet_error *error);
bool flood_apply(islet_world *world, const islet_stroke *made, islet_error *error);
