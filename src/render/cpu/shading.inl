/* The light model for both CPU renderers, a vector of pixels at a time. It is the twin of
 * shaders/light.glsl and the terrain and sky shaders, and keeps their names. */
#pragma once

#include "render/cpu/raster.h"
#include "render/cpu/wide_vec3.inl"
#include "scene/baked_face.h"
#include "scene/light.h"

/* Rays from the eye. */
typedef struct view_rays {
    wide_vec3 ray;       /* as in raster_camera */
    wide_vec3 direction; /* of unit length */
    floats length;       /* of `ray` */
} view_rays;

/* Where they meet the terrain. */
typedef struct surface_hits {
    ints hit;
    ints along_x, along_y; /* the face's normal; along Z if neither */
    floats depth;
    wide_vec3 position;
    wide_vec3 within; /* the position less the voxel's low corner */
    words baked;      /* a baked_face in each lane */
} surface_hits;

ALWAYS_INLINE wide_vec3 raster_rays(const raster_camera *camera, floats x, floats y) {
    return muladd3(muladd3(splat3(camera->corner), splat3(camera->down), y), splat3(camera->across),
                   x);
}

ALWAYS_INLINE view_rays view_rays_along(wide_vec3 ray) {
    floats square = dot3(ray, ray), to_unit = approx_rsqrt(square);
    to_unit *= 1.5f - 0.5f * square * to_unit * to_unit; /* the sun's glint needs every bit */
    return (view_rays){ray, scale3(ray, to_unit), square * to_unit};
}

/* ---- Colours ---- */

/* From encoded bytes to linear colour; encode() goes back, to between 0 and 1. */
ALWAYS_INLINE wide_vec3 decode(words rgb) {
    wide_vec3 encoded = WIDE_VEC3(to_floats((ints)(rgb >> 16 & 255)),
                                  to_floats((ints)(rgb >> 8 & 255)), to_floats((ints)(rgb & 255)));
    return scale3(mul3(encoded, encoded), splat(1.0f / (255 * 255)));
}

ALWAYS_INLINE floats encode_one(floats value) {
    return value * approx_rsqrt(value + 1e-9f);
}

ALWAYS_INLINE wide_vec3 encode(wide_vec3 colour) {
    return WIDE_VEC3(encode_one(colour.x), encode_one(colour.y), encode_one(colour.z));
}

/* It may be below 0 by a rounding error, but no more. */
ALWAYS_INLINE words to_byte(floats encoded) {
    return (words)to_ints(vmin(encoded * 255 + 0.5f, splat(255)));
}

ALWAYS_INLINE words pack_opaque(wide_vec3 encoded) {
    return 0xff000000u | to_byte(encoded.x) << 16 | to_byte(encoded.y) << 8 | to_byte(encoded.z);
}

/* ---- Sky and fog ---- */

/* 1 where two directions agree, falling off faster the higher the tightness. */
ALWAYS_INLINE floats lobe(floats cosine, float tightness) {
    floats falloff = approx_reciprocal(1 + tightness - tightness * cosine);
    return falloff * falloff;
}

ALWAYS_INLINE wide_vec3 haze(const light *lighting, wide_vec3 direction) {
    return muladd3(splat3(lighting->horizon), splat3(lighting->glow),
                   lobe(dot3(direction, splat3(lighting->sun_direction)), 3));
}

ALWAYS_INLINE wide_vec3 sky_gradient(const light *lighting, wide_vec3 direction,
                                     wide_vec3 haze_colour) {
    return mix3(splat3(lighting->zenith), haze_colour, lobe(1 - vabs(direction.y), 5));
}

ALWAYS_INLINE wide_vec3 sky_colour(const light *lighting, wide_vec3 direction) {
    floats sun = dot3(direction, splat3(lighting->sun_direction)),
           moon = dot3(direction, splat3(lighting->moon_direction));
    floats above_haze = vclamp(direction.y * 60, 0, 1);
    floats sun_disc = vsmoothstep(0.99945f, 0.99955f, sun) * 4 + lobe(sun, 160);
    floats moon_disc =
        lighting->darkness * (vsmoothstep(0.99962f, 0.99968f, moon) + 0.1f * lobe(moon, 120));
    wide_vec3 colour = sky_gradient(lighting, direction, haze(lighting, direction));
    colour = muladd3(colour, splat3(glms_vec3_adds(lighting->glow, 0.25f)), sun_disc * above_haze);
    return muladd3(colour, splat3(VEC3(0.8f, 0.85f, 0.95f)), moon_disc * above_haze);
}

ALWAYS_INLINE wide_vec3 under_water(const light *lighting, wide_vec3 colour, floats height) {
    floats depth = (lighting->sea_height - height) * lighting->turbidity;
    if (!any_lane(depth > 0))
        return colour;
    wide_vec3 lagoon = splat3(glms_vec3_mul(lighting->deep_water, VEC3(8, 3.6f, 1.45f)));
    wide_vec3 shallows = mix3(WIDE_VEC3(colour.x * 0.5f, colour.y * 0.95f, colour.z), lagoon,
                              vmin(0.2f + 1.3f * depth, splat(0.78f)));
    return select3(depth > 0,
                   mix3(shallows, splat3(lighting->deep_water), vsmoothstep(0.15f, 1, depth)),
                   colour);
}

/* Exponential fog, then the tint of the water, then the display curve. */
ALWAYS_INLINE wide_vec3 apply_fog_with(const light *lighting, wide_vec3 haze_colour,
                                       wide_vec3 colour, floats distance, floats height) {
    return encode(under_water(
        lighting, mix3(haze_colour, colour, approx_exp_negative(lighting->fog_density * distance)),
        height));
}
ALWAYS_INLINE wide_vec3 apply_fog(const light *lighting, const view_rays *view, wide_vec3 colour,
                                  floats depth, floats height) {
    return apply_fog_with(lighting, haze(lighting, view->direction), colour, depth * view->length,
                          height);
}

/* ---- Terrain ---- */

/* A visible face is always turned toward its ray. */
ALWAYS_INLINE wide_vec3 normal_of(ints along_x, ints along_y, wide_vec3 ray) {
    wide_vec3 back;
    for (int i = 0; i < 3; i++)
        back.axis[i] = (floats)((~(ints)ray.axis[i] & INT32_MIN) | (ints)splat(1));
    return WIDE_VEC3(zero_unless(along_x, back.x), zero_unless(along_y, back.y),
                     zero_unless(~(along_x | along_y), back.z));
}

ALWAYS_INLINE wide_vec3 ambient(const light *lighting, wide_vec3 normal) {
    wide_vec3 tone =
        mix3(splat3(lighting->ground_light), splat3(lighting->sky_light), 0.5f + 0.5f * normal.y);
    return scale3(tone, 1 - 0.14f * vabs(normal.x));
}

ALWAYS_INLINE floats facing_key(const light *lighting, wide_vec3 normal) {
    return vmax(dot3(normal, splat3(lighting->key_direction)), splat(0));
}

/* Bilinear between the four corners: 0 is darkest, and 1 is open. */
ALWAYS_INLINE floats interpolate_ao(const surface_hits *face) {
    floats u = vselect(face->along_x, face->within.z, face->within.x);
    floats v = vselect(face->along_y, face->within.z, face->within.y);
    floats corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = to_floats((ints)(face->baked >> (BAKED_AO_SHIFT + 2 * i) & 3));
    return vmix(vmix(corners[0], corners[1], u), vmix(corners[2], corners[3], u), v) * (1.0f / 3);
}

/* `sun` is facing_key() times the share of the key light that arrives. */
ALWAYS_INLINE wide_vec3 terrain_colour(const light *lighting, words baked, floats ao,
                                       wide_vec3 normal, floats sun) {
    wide_vec3 arriving = scale3(ambient(lighting, normal), 0.25f + 0.75f * ao);
    return mul3(decode(baked),
                muladd3(arriving, splat3(lighting->key_colour), sun * (0.7f + 0.3f * ao)));
}
