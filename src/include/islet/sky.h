/* The light of a frame, for a shader of your own. */
#pragma once

#include <islet/render.h>

#ifdef __cplusplus
extern "C" {
#endif

/* docs/other-engines.md has the formulas that use these. Colours are linear red, green and blue,
 * and already exposed. Directions are of unit length, and point toward the thing. */
typedef struct islet_sky {
    float key_direction[3], key_colour[3]; /* of the sun by day, and the moon by night */
    float sky_light[3], ground_light[3];   /* ambient, on a face that looks up or down */
    float sun_direction[3], moon_direction[3];
    float zenith[3], horizon[3];
    float glow[3]; /* added to the sky round the sun */
    float deep_water[3];
    float sea_height;  /* of its surface; far below everything when there is no sea */
    float turbidity;   /* 1 / the depth at which the sea bed vanishes */
    float fog_density; /* for each voxel of distance */
    float darkness;    /* from 0 by day to 1 at night */
    float exposure;    /* a factor, for lights of your own */
    float reserved[29];
} islet_sky;

/* [reads] Fills in the light that the renderers give this frame. */
bool islet_world_sky(const islet_world *world, const islet_frame *frame, islet_sky *sky,
                     islet_error *error);

#ifdef __cplusplus
}
#endif
