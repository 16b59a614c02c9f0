/* Monte Carlo path tracing with one diffuse bounce, and a shadow ray at that bounce. Samples come
 * from a Kronecker sequence, which converges faster than random numbers. */
#include "render/raytrace/path_tracing.h"

#include "base/hash.h"
#include "scene/occupancy_tree.h"
#include "world/ray.h"

#include <assert.h>

static const float KEY_RADIUS = 0.035f; /* radians; wider than the sun's, for a miniature's look */

/* Steps by irrational fractions, which keep any run of samples spread out. */
float sampler_number(pixel_sampler sampler, int dimension) {
    static const uint32_t steps[] = {0xc13fa9a9, 0x91e10da6, 0x6a09e668, 0xbb67ae86};
    assert(dimension >= 0 && dimension < COUNT_OF(steps));
    uint32_t shift = hash_at(0, (uint32_t)dimension, sampler.x, sampler.y);
    return hash_between(shift + (uint32_t)sampler.sample * steps[dimension], 0, 1);
}

/* A point of the unit disc across `axis`, which is of unit length and not along `other`. */
static vec3s on_disc(vec3s axis, vec3s other, pixel_sampler sampler, int dimension) {
    vec3s u = glms_vec3_normalize(glms_vec3_cross(axis, other)), v = glms_vec3_cross(axis, u);
    float radius = sqrtf(sampler_number(sampler, dimension)),
          angle = 2 * PI * sampler_number(sampler, dimension + 1);
    return vec3_muladd(glms_vec3_scale(u, radius * cosf(angle)), v, radius * sinf(angle));
}

vec3s soft_key_direction(const light *lighting, pixel_sampler sampler) {
    return vec3_muladd(lighting->key_direction,
                       on_disc(lighting->key_direction, VEC3(0, 1, 0), sampler, 2), KEY_RADIUS);
}

static bool cast(const frame_data *current, vec3s origin, vec3s direction, ray_hit *hit) {
    ray line = ray_from(origin.raw, direction.raw);
    return ray_walk(&line, current->scene->world->size, INFINITY, tree_empty_side,
                    current->scene->tree, hit);
}

float cast_shadow_ray(const void *current, vec3s point) {
    ray_hit blocker;
    return cast(current, point, ((const frame_data *)current)->light.key_direction, &blocker) ? 0
                                                                                              : 1;
}

bool trace_bounce(const frame_data *current, vec3s origin, vec3s direction, bounce *out) {
    ray_hit hit;
    if (!cast(current, origin, direction, &hit))
        return false;
    vec3s normal = VEC3(0, 0, 0);
    if (hit.axis != AXIS_INSIDE)
        normal.raw[hit.axis] = direction.raw[hit.axis] < 0 ? 1 : -1;
    vec3s point = vec3_muladd(vec3_muladd(origin, direction, hit.time), normal, 0.01f);
    float facing = glms_vec3_dot(normal, current->light.key_direction);
    out->facing = facing > 0 ? facing * cast_shadow_ray(current, point) : 0;
    out->albedo =
        colour_to_linear(islet_world_colour(current->scene->world, hit.at.x, hit.at.y, hit.at.z));
    return true;
}

/* Cosine-weighted sampling, as a diffuse face needs, by Malley's method: a uniform point of the
 * disc is projected up to the hemisphere. */
vec3s diffuse_direction(vec3s normal, pixel_sampler sampler) {
    vec3s flat = on_disc(normal, VEC3(normal.y, normal.z, normal.x), sampler, 0);
    return vec3_muladd(flat, normal, sqrtf(max_float(1 - glms_vec3_norm2(flat), 1e-4f)));
}

vec3s sky_radiance(const light *lighting, vec3s direction) {
    return glms_vec3_scale(direction.y > 0 ? lighting->sky_light : lighting->ground_light, 1.15f);
}
