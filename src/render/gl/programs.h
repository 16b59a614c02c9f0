/* The renderer's shaders. Software OpenGL runs both sides of a branch, so each set of features has
 * a program of its own, which is built when it is first needed. */
#pragma once

#include "render/gl/device.h"

typedef enum shader_kind {
    SHADER_TERRAIN,
    SHADER_MIRROR, /* the terrain, as the sea reflects it */
    SHADER_DEPTH,
    SHADER_INSTANCE, /* these three are those above, for instances */
    SHADER_INSTANCE_MIRROR,
    SHADER_INSTANCE_DEPTH,
    SHADER_SHADOW,
    SHADER_BOX,
    SHADER_SKY,
    SHADER_NO_SKY,
    SHADER_DEEP_WATER, /* in place of clearing to its colour */
    SHADER_SEA,
    SHADER_PANE_TINT,
    SHADER_PANE,
    SHADER_POINT,
    SHADER_KINDS,
} shader_kind;

/* Each is a definition in the shaders, without its WITH_. */
enum {
    WITH_SMOOTH = 1 << 0,
    WITH_LEVELS = 1 << 1,
    WITH_GRAIN = 1 << 2,
    WITH_FINE_GRAIN = 1 << 3,
    WITH_SHADOWS = 1 << 4,
    WITH_NEAR_CASCADE = 1 << 5,
    WITH_NEAREST_CASCADE = 1 << 6,
    WITH_CLOUD_SHADOWS = 1 << 7,
    WITH_MOVERS = 1 << 8, /* point lights, and the shadows of boxes */
    WITH_LAMPS = 1 << 9,
    WITH_METAL = 1 << 10,
    WITH_MIRROR = 1 << 11,
    WITH_CLIPMAP = 1 << 12, /* the shadows of instances */
    WITH_CLIMATE = 1 << 13, /* a biome's: its own water on the land; an aurora in the sky and sea */
    FEATURE_COUNT = 14,
};

/* A zeroed one has none. */
typedef struct gl_programs {
    GLuint built[SHADER_KINDS][1 << FEATURE_COUNT];
} gl_programs;

/* 0 on failure. */
GLuint gl_programs_get(gl_api gl, gl_programs *programs, shader_kind kind, unsigned features,
                       islet_error *error);
void gl_programs_free(gl_api gl, const gl_programs *programs);
