/* Merges faces across the whole world, sorts them into batches, and culls those each frame. */
#include "merged_gl.h"

#include "bench.h"

#include "io/mesh_export/greedy_slice.h"
#include "mesh/blocks.h"
#include "scene/frustum.h"

enum { TILE_SIDE = 64 };

typedef struct merged_face {
    region voxels; /* that it covers one side of */
    int batch;
    voxel entry;
} merged_face;

typedef LIST(merged_face) merged_face_list;

static int tiles_along(const islet_world *world, int axis) {
    return divide_up(world->size.axis[axis], TILE_SIDE);
}

static merged_face place_rectangle(const islet_world *world, const greedy_slice *slice,
                                   face_rectangle area) {
    int u = face_u_axis(slice->face), v = face_v_axis(slice->face);
    cell first = CELL(slice->layer, slice->layer, slice->layer);
    first.axis[u] = area.u;
    first.axis[v] = area.v;
    region voxels = region_of_cell(first);
    voxels.max.axis[u] = area.u + area.width;
    voxels.max.axis[v] = area.v + area.height;
    int tile = first.z / TILE_SIDE * tiles_along(world, 0) + first.x / TILE_SIDE;
    return (merged_face){voxels, tile * FACE_COUNT + slice->face, area.entry};
}

static merged_face_list merge_faces(const islet_world *world) {
    merged_face_list list = {0};
    greedy_slice slice = {0};
    for (int number = 0; number < greedy_slice_count(world); number++) {
        greedy_slice_start(&slice, world, number);
        do {
            if (!greedy_slice_step(&slice, world) ||
                !LIST_RESERVE(&world->engine->memory, list, slice.closed.count))
                give_up("not enough memory");
            for (size_t i = 0; i < slice.closed.count; i++)
                list.items[list.count++] = place_rectangle(world, &slice, slice.closed.items[i]);
        } while (!greedy_slice_is_done(&slice, world));
    }
    greedy_slice_free(&slice);
    return list;
}

/* A counting sort, which also finds each batch's bounds. */
static face_list sort_into_batches(merged_gl *peer, const islet_world *world,
                                   merged_face_list merged) {
    face_list sorted = {take(4 * merged.count, sizeof(face_vertex)), merged.count};
    for (size_t i = 0; i < merged.count; i++)
        peer->batches[merged.items[i].batch].count++;
    size_t first = 0;
    for (int i = 0; i < peer->batch_count; i++) {
        size_t count = peer->batches[i].count;
        peer->batches[i] = (face_batch){.first = first};
        first += count;
    }
    for (size_t i = 0; i < merged.count; i++) {
        const merged_face *each = &merged.items[i];
        face_batch *batch = &peer->batches[each->batch];
        write_face(sorted.vertices + 4 * (batch->first + batch->count++), each->voxels,
                   each->batch % FACE_COUNT, world->palette.colours[each->entry]);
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
