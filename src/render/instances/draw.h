/* Drawing instances on the CPU, by a ray for each pixel or texel of their rectangles. */
#pragma once

#include "render/instances/shadows.h"

/* Puts its part of a band into the visibility buffer, in front of what is there. For the view in a
 * mirror, nothing below `lowest` is there; else that is -INFINITY. */
typedef void draw_instance_function(const instance_set *set, const instance_sprite *sprite,
                                    const raster_camera *camera, float lowest,
                                    const visibility_band *band);
DECLARE_KERNEL(draw_instance_function, draw_instance);

/* The same for a level's band from `top`. The sprite's sides are multiples of CLIP_RIM. */
typedef void draw_instance_shadow_function(const instance_set *set, const instance_sprite *sprite,
                                           const instance_shadows *map, int level, int top);
DECLARE_KERNEL(draw_instance_shadow_function, draw_instance_shadow);
