/* A light whose effect can be worked out by hand or by another renderer, for tests and benchmarks.
 */
#pragma once

#include "scene/light.h"

/* The sky becomes one colour all round, with no sun or moon in it, and the air quite clear. The key
 * light keeps its direction. */
static inline void light_make_even(light *lighting, vec3s sky, vec3s key_colour) {
    lighting->zenith = lighting->horizon = lighting->sky_light = lighting->ground_light = sky;
    lighting->glow = VEC3(0, 0, 0);
    lighting->sun_direction = lighting->moon_direction = VEC3(0, -1, 0);
    lighting->key_colour = key_colour;
    lighting->fog_density = lighting->darkness = 0;
}
