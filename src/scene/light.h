/* The light, sky and sea of one moment. */
#pragma once

#include "base/vec.h"
#include "world/world.h"

#include <stddef.h>

/* Laid out as the std140 block in shaders/light.glsl. Colours are linear; directions are of unit
 * length and point toward the thing. */
typedef struct light {
    vec3s key_direction; /* the sun by day, the moon by night */
    float fog_density;   /* per voxel */
    vec3s key_colour;
    float sea_height; /* far below everything when there is no sea */
    vec3s sky_light;  /* ambient, on a face that looks up */
    float turbidity;  /* 1 / the depth at which the sea bed vanishes */
    vec3s ground_light;
    float wave_scale; /* wave units per voxel */
    vec3s zenith;
    float darkness; /* from 0 by day to 1 at night */
    vec3s horizon;
    float foam_phase;
    vec3s glow;          /* added to the sky round the sun */
    float shore_scale_x; /* texture units per voxel */
    vec3s sun_direction;
    float shore_scale_z;
    vec3s moon_direction;
    float exposure; /* a factor, which the colours here already have */
    vec3s deep_water;
    float sea_reach; /* the sea is fogged no more past this distance, as if the world curved */
    float wave_phases[4];
    vec3s shallows;             /* what the sea bed fades to, before it fades to deep water */
    float murk;                 /* how much of that it takes */
    float lamp_level;           /* 1, but that a biome puts its lamps out by day */
    float aurora, aurora_phase; /* its brightness, which is mostly 0, and its place in its cycle */
    float unused;
    float waves_east[4], waves_south[4]; /* past the block, for the CPU: cycles per wave unit */
} light;

_Static_assert(offsetof(light, waves_east) == 13 * sizeof(float[4]), "shaders read it as 13 vec4s");

/* Checks the fields of a frame that light_for() reads. */
bool light_check(const islet_frame *frame, islet_error *error);
light light_for(const islet_world *world, const islet_frame *frame);

/* From 0 to 1. */
static inline float phase_of(double seconds, double period) {
    return (float)(seconds / period - floor(seconds / period));
}

/* Turns the colour of a lit window to that of dark glass. */
#define UNLIT_WINDOW VEC3(0.06f, 0.19f, 1.3f)

/* The length that fog, clouds and waves are scaled to. */
static inline float world_span(const islet_world *world) {
    return (float)max_int(max_int(world->size.x, world->size.z), max_int(world->size.y, 64));
}

/* Colour is encoded for the display by its root. Above SHOULDER that bends over in a parabola, and
 * reaches white at 2 - SHOULDER, so that bright light rolls off and does not clip. */
#define SHOULDER 0.72f

static inline vec3s colour_encode(vec3s colour) {
    for (int i = 0; i < 3; i++) {
        float root = min_float(sqrtf(colour.raw[i]), 2 - SHOULDER),
              over = max_float(root - SHOULDER, 0);
        colour.raw[i] = root - over * over / (4 - 4 * SHOULDER);
    }
    return colour;
}

enum { MAX_EXPOSURE = 10 }; /* stops, either way */

#define DEFAULT_HOUR 16.0f
#define SECONDS_PER_HOUR 20.0f /* of a running day cycle */

/* Light is worked in linear colour. The display curve is taken as a plain square, which is close to
 * sRGB's and costs one square root to undo. */
static inline vec3s colour_to_linear(uint32_t rgb) {
    vec3s encoded = VEC3((float)(rgb >> 16 & 255), (float)(rgb >> 8 & 255), (float)(rgb & 255));
    return glms_vec3_scale(glms_vec3_mul(encoded, encoded), 1.0f / (255 * 255));
}
