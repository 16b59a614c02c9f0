/* Drawing instances on the CPU, by a ray for each pixel or texel of their rectangles. */
#pragma once

#include "render/instances/shadows.h"

/* Puts them into a visibility buffer, in front of what is there. For the view in a mirror, nothing
 * below `lowest` is there; else it is -INFINITY. */
typedef void draw_instances_function(const instance_set *set, const instance_sprites *sprites,
                                     const raster_camera *camera, float lowest,
                                     const visibility_band *band);
DECLARE_KERNEL(draw_instances_function, draw_instances);

/* The sprite lies within one band of a level. */
typedef void draw_instance_shadow_function(const instance_set *set, const instance_sprite *sprite,
                                           const instance_shadows *map, int level);
DECLARE_KERNEL(draw_instance_shadow_function, draw_instance_shadow);
