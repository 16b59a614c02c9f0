/* All of a frame's instances in one draw, whatever their models. The models' vertices lie in a
 * texture, and each of OpenGL's own instances is a batch of a few quads, with its transform. */
#pragma once

#include "render/gl/device.h"
#include "scene/cascades.h"

/* The inputs of shaders/terrain.vert. */
typedef struct quad_batch {
    vec3s axes[3];  /* of the model, in the world */
    vec3s from_eye; /* to its origin */
    float cell;     /* the width of one at its level of detail, in the world */
    float cascade;  /* of the terrain's shadows */
    vec3s grain_origin;
    float has_grain;
    float first_row, first_column, quads; /* in the texture */
} quad_batch;

typedef LIST(quad_batch) batch_list;

/* A zeroed one has no objects yet. */
typedef struct gl_instances {
    gl_stream stream;
    GLuint indices, texture;
    int rows;         /* that the texture has */
    uint64_t updates; /* of the cache, when it was last followed */
    instance_sprites sprites;
    batch_list seen, reflected;
    float finest_grain; /* the least width of a pixel in voxels that have grain */
} gl_instances;

void gl_instances_free(gl_api gl, gl_instances *self);

/* Uploads what has changed among the models, and lists the batches of the picture and of its
 * reflection. With shadows, `cascades` have been aimed, and learn of what they must fall on. */
bool gl_instances_prepare(gl_api gl, gl_instances *self, const frame_data *current,
                          cascade_set *cascades, islet_error *error);

void gl_instances_draw(gl_api gl, gl_instances *self, const batch_list *batches, GLuint program,
                       render_stats *stats);
