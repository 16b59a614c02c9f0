/* The light that a photograph gathers along scattered rays. They share no path, so each goes alone.
 */
#pragma once

#include "render/renderer.h"

/* Evenly spread numbers from 0 to 1 for one pixel, shifted so that its neighbours' differ. */
typedef struct sampler {
    int x, y, sample;
} sampler;

float sampler_number(sampler chance, int dimension);

/* Toward somewhere on the key light's disc. */
vec3s soft_key_direction(const light *sky, sampler chance);

/* The light from one random direction in front of a face: the sky's, or the terrain's bounce. */
vec3s gather_light(const frame_data *view, vec3s point, vec3s normal, sampler chance);

/* The light of the terrain that a ray meets. False if it meets none. */
bool light_along(const frame_data *view, vec3s origin, vec3s direction, vec3s *colour);

/* A sun_finder for a shot. */
float sun_by_ray(const void *view, vec3s point);
