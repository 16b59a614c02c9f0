/* Where the block terrain and the smooth one differ, and what terrain.c does for both. */
#pragma once

#include "render/gl/terrain.h"

#include <assert.h>

enum { RUNS_PER_CHUNK = FACE_COUNT / 2 };

struct gl_terrain_ops {
    size_t vertex_item_size, index_item_size;
    int overhang; /* how far a chunk's mesh may reach out of the chunk, in voxels */
    /* Both find the vertex array and its buffers bound. */
    bool (*load)(gl_api gl, gl_terrain *terrain, islet_error *error);
    bool (*update)(gl_api gl, gl_terrain *terrain, islet_error *error);
    /* Adds the runs of a chunk that may face the viewer. */
    void (*list_runs)(gl_terrain *terrain, int index, region box, vec4s viewer);
};

extern const gl_terrain_ops block_terrain_ops, smooth_terrain_ops;

/* Whether a chunk's mesh, now of that revision, has to be uploaded. If so, logs the change. */
bool gl_terrain_take_change(gl_terrain *terrain, int index, uint64_t revision);

static inline void gl_terrain_add_run(gl_terrain *terrain, uint32_t first_index, uint32_t indices,
                                      uint32_t base_vertex) {
    assert(terrain->runs <= terrain->vertices.chunks * RUNS_PER_CHUNK);
    terrain->run_offsets[terrain->runs] = gl_offset(first_index * sizeof(uint32_t));
    terrain->run_bases[terrain->runs] = (GLint)base_vertex;
    terrain->run_counts[terrain->runs] = (GLsizei)indices;
    terrain->runs += indices > 0;
}

/* Back-face culling for a whole box: whether the viewer can be in front of any such face in it. */
static inline bool may_face(vec4s viewer, region box, int face) {
    int axis = face / 2;
    float along = viewer.raw[axis];
    return face % 2 ? along > viewer.w * (float)box.min.axis[axis]
                    : along < viewer.w * (float)box.max.axis[axis];
}

/* WebGL 2 has no multi-draw, and no base vertex. */
static inline bool has_multi_draw(gl_api gl) {
    return gl->MultiDrawElementsBaseVertex != NULL;
}
