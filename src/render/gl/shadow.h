/* The shadow atlas on the device. scene/cascades.h says what is in it. */
#pragma once

#include "render/gl/terrain.h"
#include "scene/cascades.h"

typedef struct gl_shadow {
    GLuint program; /* borrowed */
    GLuint framebuffer, texture;
    GLint to_light_location, windows_location;
    int side;
    cascade_set cascades;
} gl_shadow;

void gl_shadow_init(gl_api gl, gl_shadow *shadow);
void gl_shadow_free(gl_api gl, gl_shadow *shadow);

/* Sizes the atlas for a cache's world, and forgets what it held. `program` is for its meshes. */
bool gl_shadow_open(gl_api gl, gl_shadow *shadow, const mesh_cache *cache, GLuint program,
                    islet_error *error);

/* Draws what the cascades lack, once they are aimed. May leave its own framebuffer bound. */
bool gl_shadow_update(gl_api gl, gl_shadow *shadow, gl_terrain *terrain, mesh_cache *cache,
                      render_stats *stats, islet_error *error);

/* From the world to light space. */
mat4s gl_shadow_to_light(const gl_shadow *shadow);

/* From light space to a cascade's texture coordinates: a scale, then an offset. */
vec4s gl_shadow_window(const gl_shadow *shadow, int which);
