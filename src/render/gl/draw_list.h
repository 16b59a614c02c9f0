/* A list of nodes as the arguments of one draw. */
#pragma once

#include "render/gl/device.h"
#include "scene/node_list.h"

/* The picture's list is often the same from frame to frame, and the others must not displace it. */
typedef enum gl_draw_kind { DRAW_PICTURE, DRAW_SHADOWS, DRAW_MIRROR, DRAW_KINDS } gl_draw_kind;

/* Every index of a list, for a device with no multi-draw. */
typedef struct gl_index_buffer {
    GLuint buffer;
    size_t capacity; /* in indices */
    uint64_t hash;   /* of the list that it holds */
} gl_index_buffer;

typedef struct gl_draw_list {
    GLsizei runs; /* a run is a range of indices, with a vertex to count them from */
    GLsizei *counts;
    GLint *bases;
    const void **offsets;
    size_t index_count;
    GLuint quad_indices; /* the one pattern that all runs of blocks share */
    gl_index_buffer gathered[DRAW_KINDS];
    uint32_t *staging;
} gl_draw_list;

/* WebGL 2 has no multi-draw, and no base vertex. */
static inline bool has_multi_draw(gl_api gl) {
    return gl->MultiDrawElementsBaseVertex != NULL;
}

/* All of these expect the terrain's vertex array bound. */

/* `list` is zeroed, and `pool_buffer` is the device's copy of the pool. False when out of memory.
 */
bool gl_draw_list_init(gl_api gl, gl_draw_list *list, const mesh_cache *cache, GLuint pool_buffer);
void gl_draw_list_free(gl_api gl, gl_draw_list *list);

bool gl_draw_list_fill(gl_api gl, gl_draw_list *list, const mesh_cache *cache,
                       const node_list *nodes, gl_draw_kind kind, islet_error *error);

/* With multi-draw, it goes in this many even parts, and each waits for the last to finish. */
void gl_draw_list_draw(gl_api gl, const gl_draw_list *list, int parts, render_stats *stats);
