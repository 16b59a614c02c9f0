/* A photograph's scattered rays: sky light, bounce, reflection and soft shadows. All but the last
 * are incoherent, so they are traced singly. */
#pragma once

#include "render/raytrace/band.h"

/* As trace_band(), for one sample of a photograph. */
typedef void sample_band_function(const trace_pass *pass, int sample, pixel_band rows);
DECLARE_KERNEL(sample_band_function, sample_band);

/* A low-discrepancy sequence from 0 to 1 for one pixel, shifted by a hash of the pixel
 * (Cranley-Patterson rotation) so that neighbours differ. */
typedef struct pixel_sampler {
    int x, y, sample;
} pixel_sampler;

float sampler_number(pixel_sampler sampler, int dimension);

/* Toward somewhere on the key light's disc. */
vec3s soft_key_direction(const light *lighting, pixel_sampler sampler);

/* A random direction in front of a diffuse face. */
vec3s diffuse_direction(vec3s normal, pixel_sampler sampler);

/* What a scattered ray brings back if it meets nothing. */
vec3s sky_radiance(const light *lighting, vec3s direction);

/* Where a scattered ray meets the terrain. */
typedef struct bounce {
    vec3s albedo;
    float facing; /* the share of the key light that falls there */
} bounce;

/* False, with `out` untouched, if it meets none. */
bool trace_bounce(const frame_data *current, vec3s origin, vec3s direction, bounce *out);

/* A shadow_query whose context is a frame_data. */
float cast_shadow_ray(const void *current, vec3s point);
