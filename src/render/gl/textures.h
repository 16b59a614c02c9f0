/* The palette and the shore map on the device. */
#pragma once

#include "render/gl/device.h"

typedef struct gl_textures {
    GLuint palette, shore;
    uint64_t palette_revision, shore_changes;
} gl_textures;

void gl_textures_init(gl_api gl, gl_textures *textures);
void gl_textures_free(gl_api gl, gl_textures *textures);

/* Binds both, and uploads what has changed: everything, if the scene `is_new`. */
void gl_textures_update(gl_api gl, gl_textures *textures, const islet_scene *scene, bool is_new);
