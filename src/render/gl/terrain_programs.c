/* Puts together the definitions that pick a variant of terrain.vert or shadow.vert. */
#include "render/gl/terrain_programs.h"

#include <stdio.h>

#define DEFINE(name) "#define " #name "\n"

static const struct {
    const char *vertex, *fragment, *defines;
} sources[TERRAIN_PASSES] = {
    [TERRAIN_UNSHADOWED] = {"terrain.vert", "terrain.frag", DEFINE(GRAIN)},
    [TERRAIN_UNSHADOWED_FAR] = {"terrain.vert", "terrain.frag", ""},
    [TERRAIN_SHADOWED] = {"terrain.vert", "terrain.frag", DEFINE(GRAIN) DEFINE(SHADOWS)},
    [TERRAIN_SHADOWED_FAR] = {"terrain.vert", "terrain.frag", DEFINE(SHADOWS)},
    [TERRAIN_SHADOWED_NEAR] = {"terrain.vert", "terrain.frag",
                               DEFINE(GRAIN) DEFINE(SHADOWS) DEFINE(NEAR_CASCADE)},
    [TERRAIN_SHADOWED_NEAREST] = {"terrain.vert", "terrain.frag",
                                  DEFINE(GRAIN) DEFINE(SHADOWS) DEFINE(NEAR_CASCADE)
                                      DEFINE(NEAREST_CASCADE)},
    [TERRAIN_DEPTH] = {"terrain.vert", "depth.frag", DEFINE(DEPTH_PASS)},
    [TERRAIN_SHADOW_MAP] = {"shadow.vert", "shadow.frag", DEFINE(UNLIT)},
};

GLuint terrain_program(gl_api gl, terrain_programs *programs, const mesh_cache *cache,
                       terrain_pass pass, islet_error *error) {
    bool is_smooth = cache->surface != ISLET_SURFACE_BLOCKS;
    GLuint *program = &programs->built[is_smooth][cache->with_levels][pass];
    if (*program)
        return *program;
    char defines[160];
    snprintf(defines, sizeof defines, "%s%s%s", is_smooth ? DEFINE(SMOOTH) : "",
             cache->with_levels ? DEFINE(LEVELS) : "", sources[pass].defines);
    *program = gl_program(gl, embedded_shaders, sources[pass].vertex, sources[pass].fragment,
                          defines, error);
    return *program;
}

void terrain_programs_free(gl_api gl, const terrain_programs *programs) {
    for (int i = 0; i < 2 * 2; i++)
        for (int pass = 0; pass < TERRAIN_PASSES; pass++)
            gl->DeleteProgram(programs->built[i / 2][i % 2][pass]);
}
