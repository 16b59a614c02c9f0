/* How surfaces scatter light. An opaque one is either matt or metal for any one path. Both lobes
 * are sampled exactly, so a lobe's BRDF times the cosine is just its tint times its density, and
 * neither loses nor gains any light. */
#pragma once

#include "render/photo/sampler.inl"

typedef struct scattering_lobe {
    wide_vec3 normal, view; /* both point away from the surface */
    wide_vec3 tint;
    ints is_metal;
    floats roughness; /* GGX's alpha */
} scattering_lobe;

/* GGX's distribution of visible normals, as a density of reflected directions. */
ALWAYS_INLINE floats ggx_density(const scattering_lobe *lobe, wide_vec3 toward, floats roughness) {
    floats square = roughness * roughness, facing = dot3(lobe->normal, lobe->view);
    floats tilt = dot3(lobe->normal, normalise3(add3(lobe->view, toward)));
    floats spread = vmax(1 - tilt * tilt, splat(0)) + tilt * tilt * square;
    floats masking = facing + vsqrt(square + (1 - square) * facing * facing);
    return zero_unless(tilt > 0, square / (2 * PI * spread * spread * masking));
}

/* For each unit of solid angle. What a facet would reflect into the surface comes back out as its
 * mirror image, which stands for the bounces between facets. */
ALWAYS_INLINE floats lobe_density(const scattering_lobe *lobe, wide_vec3 toward,
                                  float least_roughness) {
    floats cosine = dot3(lobe->normal, toward), density = cosine * (1 / PI);
    if (any_lane(lobe->is_metal)) {
        floats roughness = vmax(lobe->roughness, splat(least_roughness));
        floats metal = ggx_density(lobe, toward, roughness) +
                       ggx_density(lobe, reflect3(toward, lobe->normal), roughness);
        density = vselect(lobe->is_metal, metal, density);
    }
    return zero_unless(cosine > 0, density);
}

/* Dupuy and Benyoub's sampling of visible normals by a spherical cap. Z is the surface's normal. */
ALWAYS_INLINE wide_vec3 ggx_reflection(wide_vec3 view, floats roughness, random_point random) {
    wide_vec3 stretched = normalise3(WIDE_VEC3(view.x * roughness, view.y * roughness, view.z));
    floats height = (1 - random.u) * (1 + stretched.z) - stretched.z;
    wide_vec3 cap = scale3(on_circle(random.v), vsqrt(vmax(1 - height * height, splat(0))));
    cap.z = height;
    cap = add3(cap, stretched);
    wide_vec3 facet = normalise3(WIDE_VEC3(cap.x * roughness, cap.y * roughness, cap.z));
    wide_vec3 reflected = reflect3(scale3(view, splat(-1)), facet);
    reflected.z = vabs(reflected.z);
    return reflected;
}

/* A matt lobe is sampled by Malley's method: a point of the disc, lifted to the hemisphere. */
ALWAYS_INLINE wide_vec3 sample_lobe(const scattering_lobe *lobe, random_point random) {
    wide_basis axes = basis_round(lobe->normal);
    wide_vec3 local = in_disc(random);
    local.z = vsqrt(1 - random.u);
    if (any_lane(lobe->is_metal))
        local =
            select3(lobe->is_metal,
                    ggx_reflection(to_basis(&axes, lobe->view), lobe->roughness, random), local);
    return from_basis(&axes, local);
}

typedef struct refraction {
    wide_vec3 direction;
    floats reflectance; /* 1 beyond the critical angle */
} refraction;

/* Snell's law and Fresnel's equations. `ratio` is the index that the ray leaves over that which it
 * enters, and `normal` is turned toward it. */
ALWAYS_INLINE refraction refract3(wide_vec3 direction, wide_vec3 normal, floats ratio) {
    floats in = vmax(-dot3(direction, normal), splat(1e-6f));
    floats out = vsqrt(vmax(1 - ratio * ratio * (1 - in * in), splat(0)));
    floats across = (ratio * in - out) / (ratio * in + out);
    floats along = (in - ratio * out) / (in + ratio * out);
    return (refraction){muladd3(scale3(direction, ratio), normal, ratio * in - out),
                        0.5f * (across * across + along * along)};
}
