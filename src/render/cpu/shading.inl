/* The light model for both CPU renderers, a vector of pixels at a time. It is the twin of
 * shaders/light.glsl and the terrain and sky shaders, and keeps their names. */
#pragma once

#include "render/cpu/raster.h"
#include "render/cpu/wide_vec3.inl"
#include "scene/baked_face.h"
#include "scene/light.h"

/* Rays from the eye. */
typedef struct sight {
    triples ray;       /* as in `screen` */
    triples direction; /* of unit length */
    floats length;     /* of `ray` */
} sight;

/* Where they meet the terrain. */
typedef struct surface {
    ints hit;
    ints along_x, along_y; /* the face's normal; along Z if neither */
    floats depth;
    triples position;
    triples within; /* the position less the voxel's low corner */
    words look;     /* a face_look */
} surface;

ALWAYS_INLINE triples screen_rays(const screen *view, floats x, floats y) {
    return step3(step3(splat3(view->corner), splat3(view->down), y), splat3(view->across), x);
}

ALWAYS_INLINE sight sight_along(triples ray) {
    floats square = dot3(ray, ray), to_unit = rough_inverse_root(square);
    to_unit *= 1.5f - 0.5f * square * to_unit * to_unit; /* the sun's glint needs every bit */
    return (sight){ray, scale3(ray, to_unit), square * to_unit};
}

/* ---- Colours ---- */

ALWAYS_INLINE triples decode(words rgb) {
    triples shown = TRIPLES(to_floats((ints)(rgb >> 16 & 255)), to_floats((ints)(rgb >> 8 & 255)),
                            to_floats((ints)(rgb & 255)));
    return scale3(times3(shown, shown), splat(1.0f / (255 * 255)));
}

ALWAYS_INLINE floats encode_one(floats value) {
    return value * rough_inverse_root(value + 1e-9f);
}

ALWAYS_INLINE triples encode(triples colour) {
    return TRIPLES(encode_one(colour.x), encode_one(colour.y), encode_one(colour.z));
}

/* It may be below 0 by a rounding error, but no more. */
ALWAYS_INLINE words to_byte(floats shown) {
    return (words)to_ints(vmin(shown * 255 + 0.5f, splat(255)));
}

ALWAYS_INLINE words pack_opaque(triples shown) {
    return 0xff000000u | to_byte(shown.x) << 16 | to_byte(shown.y) << 8 | to_byte(shown.z);
}

/* ---- Air ---- */

ALWAYS_INLINE floats lobe(floats cosine, float tightness) {
    floats falloff = rough_inverse(1 + tightness - tightness * cosine);
    return falloff * falloff;
}

ALWAYS_INLINE triples haze(const light *sky, triples direction) {
    return step3(splat3(sky->horizon), splat3(sky->glow),
                 lobe(dot3(direction, splat3(sky->sun_direction)), 3));
}

ALWAYS_INLINE triples sky_gradient(const light *sky, triples direction, triples its_haze) {
    return mix3(splat3(sky->zenith), its_haze, lobe(1 - vabs(direction.y), 5));
}

ALWAYS_INLINE triples sky_colour(const light *sky, triples direction) {
    floats sun = dot3(direction, splat3(sky->sun_direction)),
           moon = dot3(direction, splat3(sky->moon_direction));
    floats above_haze = vclamp(direction.y * 60, 0, 1);
    floats sun_disc = vsmoothstep(0.99945f, 0.99955f, sun) * 4 + lobe(sun, 160);
    floats moon_disc =
        sky->darkness * (vsmoothstep(0.99962f, 0.99968f, moon) + 0.1f * lobe(moon, 120));
    triples colour = sky_gradient(sky, direction, haze(sky, direction));
    colour = step3(colour, splat3(glms_vec3_adds(sky->glow, 0.25f)), sun_disc * above_haze);
    return step3(colour, splat3(VEC3(0.8f, 0.85f, 0.95f)), moon_disc * above_haze);
}

ALWAYS_INLINE triples under_water(const light *sky, triples colour, floats height) {
    floats depth = (sky->sea_height - height) * sky->murk;
    if (!any_lane(depth > 0))
        return colour;
    triples lagoon = splat3(glms_vec3_mul(sky->deep_water, VEC3(8, 3.6f, 1.45f)));
    triples shallows = mix3(TRIPLES(colour.x * 0.5f, colour.y * 0.95f, colour.z), lagoon,
                            vmin(0.2f + 1.3f * depth, splat(0.78f)));
    return pick3(depth > 0, mix3(shallows, splat3(sky->deep_water), vsmoothstep(0.15f, 1, depth)),
                 colour);
}

/* What reaches the screen of a colour at this distance. */
ALWAYS_INLINE triples as_seen_through(const light *sky, triples its_haze, triples colour,
                                      floats distance, floats height) {
    return encode(
        under_water(sky, mix3(its_haze, colour, rough_decay(sky->fog_density * distance)), height));
}
ALWAYS_INLINE triples as_seen(const light *sky, const sight *look, triples colour, floats depth,
                              floats height) {
    return as_seen_through(sky, haze(sky, look->direction), colour, depth * look->length, height);
}

/* ---- Terrain ---- */

/* A face always looks back along its ray. */
ALWAYS_INLINE triples normal_of(ints along_x, ints along_y, triples ray) {
    triples back;
    for (int i = 0; i < 3; i++)
        back.axis[i] = (floats)((~(ints)ray.axis[i] & INT32_MIN) | (ints)splat(1));
    return TRIPLES(only(along_x, back.x), only(along_y, back.y),
                   only(~(along_x | along_y), back.z));
}

ALWAYS_INLINE triples ambient(const light *sky, triples normal) {
    triples tone = mix3(splat3(sky->ground_light), splat3(sky->sky_light), 0.5f + 0.5f * normal.y);
    return scale3(tone, 1 - 0.14f * vabs(normal.x));
}

ALWAYS_INLINE floats facing_key(const light *sky, triples normal) {
    return vmax(dot3(normal, splat3(sky->key_direction)), splat(0));
}

/* From 0 to 1, between the four corners. */
ALWAYS_INLINE floats openness_of(const surface *face) {
    floats u = vselect(face->along_x, face->within.z, face->within.x);
    floats v = vselect(face->along_y, face->within.z, face->within.y);
    floats corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = to_floats((ints)(face->look >> (LOOK_LIGHT_SHIFT + 2 * i) & 3));
    return vmix(vmix(corners[0], corners[1], u), vmix(corners[2], corners[3], u), v) * (1.0f / 3);
}

/* `sun` is facing_key() times the share of the key light that arrives. */
ALWAYS_INLINE triples terrain_colour(const light *sky, words look, floats openness, triples normal,
                                     floats sun) {
    triples arriving = scale3(ambient(sky, normal), 0.25f + 0.75f * openness);
    return times3(decode(look),
                  step3(arriving, splat3(sky->key_colour), sun * (0.7f + 0.3f * openness)));
}
