/* The terrain's shaders. Software OpenGL runs both sides of a branch, so each kind of mesh and each
 * pass has a program of its own, which is built when it is first needed. */
#pragma once

#include "render/gl/device.h"
#include "scene/mesh_cache.h"

typedef enum terrain_pass {
    TERRAIN_UNSHADOWED,
    TERRAIN_UNSHADOWED_FAR, /* where no grain shows */
    TERRAIN_SHADOWED,
    TERRAIN_SHADOWED_FAR,
    TERRAIN_SHADOWED_NEAR,    /* with the near cascade too */
    TERRAIN_SHADOWED_NEAREST, /* and the nearest */
    TERRAIN_DEPTH,
    TERRAIN_SHADOW_MAP,
    TERRAIN_PASSES,
} terrain_pass;

/* A zeroed one has none. */
typedef struct terrain_programs {
    GLuint built[2][2][TERRAIN_PASSES]; /* by whether it is smooth, and whether it has levels */
} terrain_programs;

/* 0 on failure. */
GLuint terrain_program(gl_api gl, terrain_programs *programs, const mesh_cache *cache,
                       terrain_pass pass, islet_error *error);
void terrain_programs_free(gl_api gl, const terrain_programs *programs);
