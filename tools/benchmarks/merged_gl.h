/* "Merged GL": bare GL with what any voxel engine adds first. Faces of one colour are merged
 * greedily, and those outside the frustum or turned away are not sent. */
#pragma once

#include "bare_gl.h"

/* The faces that start in one tile of the map and look one way. */
typedef struct face_batch {
    region bounds;
    size_t first, count;
} face_batch;

typedef struct merged_gl {
    bare_gl bare;
    face_batch *batches; /* FACE_COUNT for each tile */
    int batch_count;
    GLsizei *index_counts; /* these two are the arguments of the multi-draw */
    const void **offsets;
    uint64_t triangles; /* sent in the last frame */
} merged_gl;

merged_gl merged_gl_create(gl_api gl, const islet_world *world);

/* It may be zeroed. */
void merged_gl_free(merged_gl *peer);

/* As bare_gl_draw(). */
void merged_gl_draw(merged_gl *peer, const islet_camera *camera);
