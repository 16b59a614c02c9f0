/* The palette, the shore map, the light of lamps and the moving shadows on the device. */
#pragma once

#include "render/gl/device.h"

typedef struct gl_textures {
    GLuint palette, shore, clouds, boxes, lamp_slots, lamp_bricks;
    uint64_t palette_revision, shore_changes, lamp_changes;
    uint64_t lamps_id;
    int lamp_layers; /* of bricks, in their texture */
    GLuint clipmap;  /* 0 until an instance casts a shadow */
    pixel_rectangle clipmap_drawn[CLIP_LEVELS];
} gl_textures;

void gl_textures_init(gl_api gl, gl_textures *textures);
void gl_textures_free(gl_api gl, gl_textures *textures);

/* Binds them, and uploads what has changed: everything, if the scene `is_new`. */
void gl_textures_update(gl_api gl, gl_textures *textures, const frame_data *current, bool is_new);
