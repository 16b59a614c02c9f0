/* A photograph's scattered rays: sky light, bounce, reflection and soft shadows. All but the last
 * are incoherent, so they are traced singly. */
#pragma once

#include "render/renderer.h"

/* A low-discrepancy sequence from 0 to 1 for one pixel, shifted by a hash of the pixel
 * (Cranley-Patterson rotation) so that neighbours differ. */
typedef struct pixel_sampler {
    int x, y, sample;
} pixel_sampler;

float sampler_number(pixel_sampler sampler, int dimension);

/* Toward somewhere on the key light's disc. */
vec3s soft_key_direction(const light *lighting, pixel_sampler sampler);

/* The light from one random direction in front of a face: the sky's, or the terrain's bounce. */
vec3s sample_indirect(const frame_data *current, vec3s point, vec3s normal, pixel_sampler sampler);

/* The light of the terrain that a ray meets. False if it meets none. */
bool trace_radiance(const frame_data *current, vec3s origin, vec3s direction, vec3s *colour);

/* A shadow_query whose context is a frame_data. */
float cast_shadow_ray(const void *current, vec3s point);
