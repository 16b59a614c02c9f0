/* A mesh lies at the same offset in the buffer as in the pool, so the device needs no allocator of
 * its own. It is uploaded when it is first drawn, and again only when its version changes. */
#include "render/gl/terrain.h"

#include "base/error.h"
#include "base/os/system.h"

#include <string.h>

enum { QUEUED_BYTES_PER_TRIANGLE = 200 }; /* about what llvmpipe needs to draw a terrain */

void gl_terrain_free(gl_api gl, gl_terrain *terrain) {
    gl->DeleteVertexArrays(1, &terrain->vertex_array);
    gl->DeleteBuffers(1, &terrain->buffer);
    gl_draw_list_free(gl, &terrain->list);
    memory_free(terrain->versions);
    *terrain = (gl_terrain){.on_gpu = terrain->on_gpu, .uploaded = terrain->uploaded};
}

static void describe_vertices(gl_api gl, const mesh_cache *cache) {
    GLsizei stride = (GLsizei)vertex_size(cache->surface, cache->with_levels);
    gl->EnableVertexAttribArray(0);
    if (cache->surface == ISLET_SURFACE_BLOCKS) {
        gl->VertexAttribIPointer(0, stride / 4, GL_UNSIGNED_INT, stride, NULL);
        return;
    }
    gl->EnableVertexAttribArray(1);
    gl->VertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride, NULL);
    gl->VertexAttribIPointer(1, 2, GL_UNSIGNED_INT, stride,
                             gl_offset(offsetof(smooth_vertex, normal)));
}

bool gl_terrain_open(gl_api gl, gl_terrain *terrain, const mesh_cache *cache, islet_error *error) {
    gl_terrain_free(gl, terrain);
    terrain->cache = cache;
    terrain->versions = NEW_ARRAY(cache->pool.memory, uint64_t, cache->tree.count);
    gl->GenVertexArrays(1, &terrain->vertex_array);
    gl->GenBuffers(1, &terrain->buffer);
    gl->BindVertexArray(terrain->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, terrain->buffer);
    describe_vertices(gl, cache);
    return (terrain->versions && gl_draw_list_init(gl, &terrain->list, cache, terrain->buffer)) ||
           fail_memory(error, "the terrain's ranges");
}

static bool fail_for_room(islet_error *error) {
    return fail_memory(error, "software OpenGL: try a smaller world, or Voxel Space");
}

/* A pool that streams will fill up. One that holds every chunk needs only room for edits. */
static bool resize_buffer(gl_api gl, gl_terrain *terrain, islet_error *error) {
    const range_pool *pool = &terrain->cache->pool;
    size_t units = (size_t)pool->reach + pool->reach / 4 + pool_units(1 << 19);
    if (!terrain->cache->keeps_chunks || units > pool->capacity)
        units = pool->capacity;
    terrain->capacity = 0;
    memset(terrain->versions, 0, (size_t)terrain->cache->tree.count * sizeof *terrain->versions);
    if (units > INT32_MAX / POOL_UNIT * (sizeof(size_t) > 4 ? sizeof(block_vertex) : 1))
        return fail(error, ISLET_ERROR_LIMIT, "the mesh has too many faces for OpenGL");
    if (!terrain->on_gpu && !system_has_room(DRAWING_ROOM + units * POOL_UNIT))
        return fail_for_room(error);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(units * POOL_UNIT), NULL, GL_STATIC_DRAW);
    if (!gl_check(gl, "the terrain", error))
        return false;
    terrain->capacity = (uint32_t)units;
    return true;
}

static void upload(gl_api gl, gl_terrain *terrain, octree_node node) {
    const mesh_cache *cache = terrain->cache;
    int index = octree_index(&cache->tree, node);
    if (cache->meshes[index].range.count == 0 ||
        terrain->versions[index] == cache->meshes[index].version)
        return;
    terrain->versions[index] = cache->meshes[index].version;
    node_mesh mesh = mesh_cache_get(cache, node);
    size_t bytes = mesh.vertex_count * vertex_size(cache->surface, cache->with_levels);
    if (mesh.triangles && has_multi_draw(gl))
        bytes += mesh.first[MESH_GROUPS] * sizeof(triangle);
    gl->BufferSubData(GL_ARRAY_BUFFER, (const uint8_t *)mesh.vertices - cache->pool.bytes,
                      (GLsizeiptr)bytes, mesh.vertices);
    terrain->uploaded += bytes;
}

bool gl_terrain_stage(gl_api gl, gl_terrain *terrain, const node_list *nodes, gl_draw_kind kind,
                      islet_error *error) {
    gl->BindVertexArray(terrain->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, terrain->buffer);
    if ((terrain->capacity == 0 || terrain->cache->pool.reach > terrain->capacity) &&
        !resize_buffer(gl, terrain, error))
        return false;
    for (int i = 0; i < nodes->count; i++)
        upload(gl, terrain, nodes->items[i].node);
    if (!gl_draw_list_fill(gl, &terrain->list, terrain->cache, nodes, kind, error))
        return false;
    size_t queued = terrain->list.index_count / 3 * QUEUED_BYTES_PER_TRIANGLE;
    return terrain->on_gpu || queued < DRAWING_ROOM || system_has_room(queued) ||
           fail_for_room(error);
}

void gl_terrain_draw(gl_api gl, const gl_terrain *terrain, render_stats *stats) {
    gl->BindVertexArray(terrain->vertex_array);
    gl_draw_list_draw(gl, &terrain->list, terrain->on_gpu, stats);
}
