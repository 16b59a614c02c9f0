/* Puts together the definitions that pick a variant of a shader. */
#include "render/gl/programs.h"

#include <stdio.h>

#define DEFINE(name) "#define " #name "\n"

static const char *const feature_defines[FEATURE_COUNT] = {
    DEFINE(SMOOTH),  DEFINE(LEVELS),       DEFINE(GRAIN),           DEFINE(FINE_GRAIN),
    DEFINE(SHADOWS), DEFINE(NEAR_CASCADE), DEFINE(NEAREST_CASCADE), DEFINE(CLOUD_SHADOWS),
    DEFINE(MOVERS),  DEFINE(LAMPS),        DEFINE(METAL),           DEFINE(MIRROR),
    DEFINE(CLIPMAP), DEFINE(CLIMATE)};

static const struct {
    const char *vertex, *fragment, *defines;
    unsigned reads_uniforms; /* the features with which its fragment shader must */
} sources[SHADER_KINDS] = {
    [SHADER_TERRAIN] = {"terrain.vert", "terrain.frag", DEFINE(SURFACE), WITH_MOVERS | WITH_METAL},
    [SHADER_MIRROR] = {"terrain.vert", "terrain.frag", DEFINE(SURFACE) DEFINE(MIRROR), 0},
    [SHADER_DEPTH] = {"terrain.vert", "depth.frag", DEFINE(DEPTH_PASS), 0},
    [SHADER_INSTANCE] = {"terrain.vert", "terrain.frag", DEFINE(INSTANCE) DEFINE(SURFACE),
                         WITH_MOVERS | WITH_METAL},
    [SHADER_INSTANCE_MIRROR] = {"terrain.vert", "terrain.frag",
                                DEFINE(INSTANCE) DEFINE(SURFACE) DEFINE(MIRROR), 0},
    [SHADER_INSTANCE_DEPTH] = {"terrain.vert", "depth.frag", DEFINE(INSTANCE) DEFINE(DEPTH_PASS),
                               0},
    [SHADER_SHADOW] = {"shadow.vert", "shadow.frag", DEFINE(UNLIT), 0},
    [SHADER_BOX] = {"box.vert", "box.frag", DEFINE(SURFACE), WITH_MOVERS},
    [SHADER_SKY] = {"sky.vert", "sky.frag", DEFINE(LIGHT_AS_VARYING), 0},
    [SHADER_NO_SKY] = {"sky.vert", "no_sky.frag", "", 0},
    [SHADER_DEEP_WATER] = {"sky.vert", "deep_water.frag", DEFINE(LIGHT_AS_VARYING), 0},
    [SHADER_SEA] = {"sea.vert", "sea.frag", DEFINE(LIGHT_AS_VARYING),
                    WITH_CLOUD_SHADOWS | WITH_MOVERS | WITH_MIRROR | WITH_CLIPMAP},
    [SHADER_PANE_TINT] = {"pane.vert", "pane.frag", DEFINE(READS_UNIFORMS) DEFINE(TINT), 0},
    [SHADER_PANE] = {"pane.vert", "pane.frag", DEFINE(READS_UNIFORMS), 0},
    [SHADER_POINT] = {"point.vert", "point.frag", "", 0},
};

GLuint gl_programs_get(gl_api gl, gl_programs *programs, shader_kind kind, unsigned features,
                       islet_error *error) {
    GLuint *program = &programs->built[kind][features];
    if (*program)
        return *program;
    char defines[512];
    int length = snprintf(defines, sizeof defines, "%s%s", sources[kind].defines,
                          features & sources[kind].reads_uniforms ? DEFINE(READS_UNIFORMS) : "");
    FOR_EACH_BIT (feature, features)
        length += snprintf(defines + length, sizeof defines - (size_t)length, "%s",
                           feature_defines[feature]);
    *program = gl_program(gl, embedded_shaders, sources[kind].vertex, sources[kind].fragment,
                          defines, error);
    return *program;
}

void gl_programs_free(gl_api gl, const gl_programs *programs) {
    for (shader_kind kind = 0; kind < SHADER_KINDS; kind++)
        for (int features = 0; features < 1 << FEATURE_COUNT; features++)
            if (programs->built[kind][features])
                gl->DeleteProgram(programs->built[kind][features]);
}
