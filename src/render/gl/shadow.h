/* The shadow map, redrawn when the light has moved, and in part where the terrain has changed. */
#pragma once

#include "render/gl/terrain.h"
#include "scene/sun_view.h"

typedef struct gl_shadow {
    GLuint program; /* borrowed */
    GLuint framebuffer, texture;
    GLint transform_location;
    int side;

    sun_view view;
    bool is_drawn;
    uint64_t changes_seen; /* in the terrain's log */
} gl_shadow;

void gl_shadow_init(gl_api gl, gl_shadow *shadow);
void gl_shadow_free(gl_api gl, gl_shadow *shadow);

/* Sizes the map for a world, and forgets what it held. `program` is for its terrain. */
void gl_shadow_reset(gl_api gl, gl_shadow *shadow, const islet_world *world, GLuint program);

/* May leave its own framebuffer bound. */
void gl_shadow_update(gl_api gl, gl_shadow *shadow, gl_terrain *terrain, vec3s direction,
                      render_stats *stats);

/* From the world to the map's coordinates and depth. */
mat4s gl_shadow_lookup(const gl_shadow *shadow);
