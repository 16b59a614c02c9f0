/* Merges faces across the whole world, sorts them into batches, and culls those each frame. */
#include "merged_gl.h"

#include "bench.h"

#include "mesh/blocks.h"
#include "scene/frustum.h"

enum { TILE_SIDE = 64 };

static int tiles_along(const islet_world *world, int axis) {
    return divide_up(world->size.axis[axis], TILE_SIDE);
}

static int batch_of(const islet_world *world, const merged_face *side) {
    cell first = side->voxels.min;
    int tile = first.z / TILE_SIDE * tiles_along(world, 0) + first.x / TILE_SIDE;
    return tile * FACE_COUNT + side->face;
}

/* A counting sort, which also finds each batch's bounds. */
static face_list sort_into_batches(merged_gl *peer, const islet_world *world,
                                   merged_face_list merged) {
    face_list sorted = {take(4 * merged.count, sizeof(face_vertex)), merged.count};
    for (size_t i = 0; i < merged.count; i++)
        peer->batches[batch_of(world, &merged.items[i])].count++;
    size_t first = 0;
    for (int i = 0; i < peer->batch_count; i++) {
        size_t count = peer->batches[i].count;
        peer->batches[i] = (face_batch){.first = first};
        first += count;
    }
    for (size_t i = 0; i < merged.count; i++) {
        const merged_face *each = &merged.items[i];
        face_batch *batch = &peer->batches[batch_of(world, each)];
        write_face(sorted.vertices + 4 * (batch->first + batch->count++), each->voxels, each->face,
                   world->palette.colours[each->entry]);
        batch->bounds = region_union(batch->bounds, each->voxels);
    }
    return sorted;
}

merged_gl merged_gl_create(gl_api gl, const islet_world *world) {
    merged_gl peer = {.batch_count = tiles_along(world, 0) * tiles_along(world, 2) * FACE_COUNT};
    peer.batches = take((size_t)peer.batch_count, sizeof *peer.batches);
    peer.index_counts = take((size_t)peer.batch_count, sizeof *peer.index_counts);
    peer.offsets = take((size_t)peer.batch_count, sizeof *peer.offsets);
    merged_face_list merged = merge_faces(world);
    face_list sorted = sort_into_batches(&peer, world, merged);
    memory_free(merged.items);
    peer.bare = bare_gl_create(gl, world, sorted);
    return peer;
}

void merged_gl_free(merged_gl *peer) {
    bare_gl_free(&peer->bare);
    memory_free(peer->batches);
    memory_free(peer->index_counts);
    memory_free(peer->offsets);
}

static bool may_show(const face_batch *batch, int face, const frustum *view) {
    vec3s inward = glms_vec3_negate(cell_to_vec3(face_normal(face)));
    return batch->count > 0 && region_reach(batch->bounds, view->eye, inward) > 0 &&
           frustum_meets(view, batch->bounds, VEC3(0, 0, 0), 0);
}

void merged_gl_draw(merged_gl *peer, const islet_camera *camera) {
    pinhole lens = pinhole_for(camera, BENCH_WIDTH, BENCH_HEIGHT);
    frustum view = frustum_of(&lens, 1);
    int draws = 0;
    peer->triangles = 0;
    for (int i = 0; i < peer->batch_count; i++) {
        const face_batch *batch = &peer->batches[i];
        if (!may_show(batch, i % FACE_COUNT, &view))
            continue;
        peer->index_counts[draws] = (GLsizei)(6 * batch->count);
        peer->offsets[draws++] = gl_offset(6 * batch->first * sizeof(uint32_t));
        peer->triangles += 2 * batch->count;
    }
    gl_api gl = peer->bare.gl;
    bare_gl_begin(&peer->bare, camera);
    gl->MultiDrawElements(GL_TRIANGLES, peer->index_counts, GL_UNSIGNED_INT, peer->offsets, draws);
    gl->Finish();
}
