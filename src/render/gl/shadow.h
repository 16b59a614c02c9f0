/* The shadow map, redrawn only when the light or the terrain has moved. */
#pragma once

#include "render/gl/terrain.h"
#include "render/sun_view.h"

typedef struct gl_shadow {
    GLuint program, framebuffer, texture;
    GLint transform_location;
    int side;

    sun_view view;
    uint32_t revision; /* of the terrain in the map; 0 for none */
} gl_shadow;

bool gl_shadow_init(gl_api gl, gl_shadow *shadow, islet_error *error);
void gl_shadow_free(gl_api gl, gl_shadow *shadow);

/* Sizes the map for a world, and forgets what it held. */
void gl_shadow_reset(gl_api gl, gl_shadow *shadow, const islet_world *world);

/* May leave its own framebuffer bound. */
void gl_shadow_update(gl_api gl, gl_shadow *shadow, gl_terrain *terrain, vec3s direction,
                      render_stats *stats);

/* From the world to the map's coordinates and depth. */
mat4s gl_shadow_lookup(const gl_shadow *shadow);
