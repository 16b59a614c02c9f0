/* The light model for both CPU renderers, a vector of pixels at a time. It is the twin of
 * shaders/light.glsl and the terrain and sky shaders, and keeps their names. */
#pragma once

#include "render/cpu/raster.h"
#include "render/cpu/wide_vec3.inl"
#include "scene/light.h"
#include "scene/surface_voxels.h"

/* Rays from the eye. */
typedef struct view_rays {
    wide_vec3 ray;       /* as in raster_camera */
    wide_vec3 direction; /* of unit length */
    floats length;       /* of `ray` */
} view_rays;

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

ALWAYS_INLINE wide_vec3 bytes_of(words rgb) {
    return WIDE_VEC3(to_floats((ints)(rgb >> 16 & 255)), to_floats((ints)(rgb >> 8 & 255)),
                     to_floats((ints)(rgb & 255)));
}

/* A voxel's linear colour. Only the low bits of `grain` count. */
ALWAYS_INLINE wide_vec3 albedo_of(words rgb, words grain) {
    wide_vec3 bytes = bytes_of(rgb);
    floats scale = to_floats((ints)(grain & ((1 << GRAIN_BITS) - 1))) * (GRAIN_STEP / (255 * 255)) +
                   GRAIN_DARKEST / (255 * 255);
    return scale3(mul3(bytes, bytes), scale);
}

ALWAYS_INLINE floats encode_one(floats value) {
    return value * approx_rsqrt(value + 1e-9f);
}

/* From linear colour to the display's, between 0 and 1, as colour_encode(). */
ALWAYS_INLINE wide_vec3 encode(wide_vec3 colour) {
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        floats root = vmin(encode_one(colour.axis[i]), splat(2 - SHOULDER));
        floats over = vmax(root - SHOULDER, splat(0));
        colour.axis[i] = root - over * over * (1 / (4 - 4 * SHOULDER));
    }
    return colour;
}

/* It may be below 0 by a rounding error, but no more. */
ALWAYS_INLINE words to_byte(floats encoded) {
    return (words)to_ints(vmin(encoded * 255 + 0.5f, splat(255)));
}

ALWAYS_INLINE words pack_colour(wide_vec3 encoded) {
    return to_byte(encoded.x) << 16 | to_byte(encoded.y) << 8 | to_byte(encoded.z);
}

ALWAYS_INLINE words pack_opaque(wide_vec3 encoded) {
    return 0xff000000u | pack_colour(encoded);
}

ALWAYS_INLINE wide_vec3 unpack_colour(words rgb) {
    return scale3(bytes_of(rgb), splat(1.0f / 255));
}

/* ---- Sky and fog ---- */

/* 1 where two directions agree, falling off faster the higher the tightness. */
ALWAYS_INLINE floats lobe(floats cosine, float tightness) {
    floats falloff = approx_reciprocal(1 + tightness - tightness * cosine);
    return falloff * falloff;
}

/* How much of the glow round the sun the air has in a direction. */
ALWAYS_INLINE floats glow_toward(const light *lighting, wide_vec3 direction) {
    return lobe(dot3(direction, splat3(lighting->sun_direction)), 3);
}

ALWAYS_INLINE wide_vec3 haze_with(const light *lighting, floats glow) {
    return muladd3(splat3(lighting->horizon), splat3(lighting->glow), glow);
}

ALWAYS_INLINE wide_vec3 haze(const light *lighting, wide_vec3 direction) {
    return haze_with(lighting, glow_toward(lighting, direction));
}

ALWAYS_INLINE wide_vec3 sky_gradient(const light *lighting, wide_vec3 direction,
                                     wide_vec3 haze_colour) {
    return mix3(splat3(lighting->zenith), haze_colour, lobe(1 - vabs(direction.y), 4));
}

/* Two parabolas: close to a sine, with a period of 1. */
ALWAYS_INLINE floats fast_sine(floats phase) {
    floats t = vfract(phase) * 2 - 1;
    return t * (4 - 4 * vabs(t));
}

/* One curtain of the aurora, as shaders/light.glsl explains. */
ALWAYS_INLINE wide_vec3 curtain(floats east, floats south, floats above_hem, float phase) {
    floats fold = fast_sine(0.9f * east + 0.5f * south + phase) +
                  0.45f * fast_sine(1.1f * south - 2.7f * east + 2 * phase);
    floats up = above_hem - 0.15f * fold;
    floats rays = fast_sine(19 * east + 11 * south + 1.5f * fold + 6 * phase) *
                  fast_sine(5 * east - 8 * south - 4 * phase);
    floats left = vclamp(1 - up, 0, 1);
    floats strength = vsmoothstep(0, 0.12f, up) * left * left *
                      (0.8f + rays * (0.4f - 0.25f * left)) *
                      (0.7f + 0.3f * fast_sine(1.7f * east + 1.3f * south - 3 * phase));
    return scale3(mix3(splat3(VEC3(0.02f, 0.62f, 0.2f)), splat3(VEC3(0.55f, 0.04f, 0.6f)),
                       vsmoothstep(0.2f, 0.75f, up)),
                  strength);
}

static __attribute__((noinline, unused)) void
add_aurora(const light *lighting, const wide_vec3 *direction, wide_vec3 *sky) {
    floats to_level = 1 / vsqrt(direction->x * direction->x + direction->z * direction->z + 1e-6f);
    floats east = direction->x * to_level, south = direction->z * to_level,
           height = vabs(direction->y);
    wide_vec3 low = curtain(east, south, (height - 0.03f) * 8, lighting->aurora_phase),
              high = curtain(south, east, (height - 0.24f) * 2.2f, -lighting->aurora_phase);
    *sky = muladd3(*sky, add3(low, high), splat(lighting->aurora));
}

ALWAYS_INLINE wide_vec3 with_aurora(const light *lighting, wide_vec3 direction, wide_vec3 sky) {
    if (lighting->aurora == 0)
        return sky;
    wide_vec3 own_direction = direction, own_sky = sky; /* so that the others stay in registers */
    add_aurora(lighting, &own_direction, &own_sky);
    return own_sky;
}

ALWAYS_INLINE wide_vec3 sky_colour(const light *lighting, wide_vec3 direction) {
    floats sun = dot3(direction, splat3(lighting->sun_direction)),
           moon = dot3(direction, splat3(lighting->moon_direction));
    floats above_haze = vclamp(direction.y * 60, 0, 1);
    floats sun_disc = vsmoothstep(0.99945f, 0.99955f, sun) * 4 + lobe(sun, 160);
    floats moon_disc =
        lighting->darkness * (vsmoothstep(0.99962f, 0.99968f, moon) + 0.1f * lobe(moon, 120));
    wide_vec3 colour = sky_gradient(lighting, direction, haze(lighting, direction));
    colour = with_aurora(lighting, direction, colour);
    colour = muladd3(colour, splat3(glms_vec3_adds(lighting->glow, 0.25f)), sun_disc * above_haze);
    return muladd3(colour, splat3(VEC3(0.8f, 0.85f, 0.95f)), moon_disc * above_haze);
}

ALWAYS_INLINE wide_vec3 under_water(const light *lighting, wide_vec3 colour, floats height) {
    floats depth = (lighting->sea_height - height) * lighting->turbidity;
    if (!any_lane(depth > 0))
        return colour;
    wide_vec3 shallows =
        mix3(WIDE_VEC3(colour.x * 0.5f, colour.y * 0.95f, colour.z), splat3(lighting->shallows),
             vmin(0.2f + 1.3f * depth, splat(0.78f)) * lighting->murk);
    return select3(depth > 0,
                   mix3(shallows, splat3(lighting->deep_water), vsmoothstep(0.15f, 1, depth)),
                   colour);
}

/* The share of light that gets through a distance of air. */
ALWAYS_INLINE floats clearness(const light *lighting, floats distance) {
    return approx_exp_negative(lighting->fog_density * distance);
}

/* Exponential fog, then the tint of the water, then the display curve. */
ALWAYS_INLINE wide_vec3 apply_fog(const light *lighting, const view_rays *view, wide_vec3 colour,
                                  floats depth, floats height) {
    floats clear = clearness(lighting, depth * view->length);
    return encode(
        under_water(lighting, mix3(haze(lighting, view->direction), colour, clear), height));
}

/* ---- Surfaces ---- */

/* A visible face is always turned toward its ray. */
ALWAYS_INLINE wide_vec3 normal_of(ints along_x, ints along_y, wide_vec3 ray) {
    wide_vec3 back;
    for (int i = 0; i < 3; i++)
        back.axis[i] = (floats)((~(ints)ray.axis[i] & INT32_MIN) | (ints)splat(1));
    return WIDE_VEC3(zero_unless(along_x, back.x), zero_unless(along_y, back.y),
                     zero_unless(~(along_x | along_y), back.z));
}

/* Bilinear between a face's corners, as ring_ao() packs them: 0 is darkest, and 1 is open. */
ALWAYS_INLINE floats interpolate_ao(words corners, floats u, floats v) {
    floats at[4];
    for (int i = 0; i < 4; i++)
        at[i] = to_floats((ints)(corners >> 2 * i & 3));
    return vmix(vmix(at[0], at[1], u), vmix(at[2], at[3], u), v) * (1.0f / 3);
}

/* Ambient light: the sky's, the ground's, and the glow round the sun. Faces along X and Z differ a
 * little, so that cubes read even in shade. */
ALWAYS_INLINE wide_vec3 sky_light_on(const light *lighting, wide_vec3 normal, floats ao) {
    vec3s middle = vec3_muladd(glms_vec3_center(lighting->ground_light, lighting->sky_light),
                               lighting->glow, 0.25f);
    vec3s upward = vec3_muladd(
        glms_vec3_scale(glms_vec3_sub(lighting->sky_light, lighting->ground_light), 0.5f),
        lighting->glow, 0.2f);
    floats sunward =
        0.17f * lighting->sun_direction.x * normal.x + 0.17f * lighting->sun_direction.z * normal.z;
    wide_vec3 tone =
        muladd3(muladd3(splat3(middle), splat3(upward), normal.y), splat3(lighting->glow), sunward);
    return scale3(tone, (1 - 0.14f * vabs(normal.x)) * (0.2f + 0.8f * ao));
}

/* As shaders/terrain.frag: a factor for a face's colour, by cells finer than its voxel. They fade
 * in as they grow past a few pixels. `pixel` is the width of one there, in voxels. */
ALWAYS_INLINE floats fine_grain(wide_vec3 point, wide_vec3 normal, floats pixel) {
    floats strength = vclamp(2 - pixel * (2 / FINE_GRAIN_PIXEL), 0, 1);
    words at[3];
    for (int i = 0; i < 3; i++)
        at[i] = (words)to_ints((point.axis[i] - 0.5f * normal.axis[i]) * FINE_GRAINS +
                               0.5f * normal.axis[i]);
    floats grain = to_floats((ints)GRAIN_OF(at[0], at[1], at[2]));
    return 1 + (grain * GRAIN_STEP + (GRAIN_DARKEST - 1)) * (0.6f * strength);
}

/* The share of the key light that falls on a face; or on several, whose mean normal this is. */
ALWAYS_INLINE floats faces_facing(const light *lighting, wide_vec3 normal) {
    wide_vec3 each = mul3(normal, splat3(lighting->key_direction));
    return vmax(each.x, splat(0)) + vmax(each.y, splat(0)) + vmax(each.z, splat(0));
}

/* Every surface is lit here: the light from all round, plus Lambert. `facing` is the share of the
 * key light that falls on it, less its shadow. With a `softness` of 1, light passes through as it
 * does a cloud, so that its far side glows too. */
ALWAYS_INLINE wide_vec3 shade(const light *lighting, wide_vec3 albedo, wide_vec3 sky, floats ao,
                              floats facing, float softness) {
    floats sun = vmax(facing, splat(0)) * (0.7f + 0.3f * ao);
    if (softness > 0) {
        vec3s scattered = glms_vec3_scale(
            glms_vec3_add(glms_vec3_add(lighting->horizon, lighting->ground_light), lighting->glow),
            0.3f);
        wide_vec3 within = muladd3(splat3(scattered), sky, splat(0.55f));
        sky = mix3(sky, within, splat(softness));
        sun = vmix(sun, 0.2f + 0.2f * facing, splat(softness));
    }
    return mul3(albedo, muladd3(sky, splat3(lighting->key_colour), sun));
}
