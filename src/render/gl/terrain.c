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
    *terrain = (gl_terrain){.on_gpu = terrain->on_gpu,
                            .can_borrow = terrain->can_borrow,
                            .uploaded = terrain->uploaded};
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

/* A software device's buffer is ordinary memory, where a copy would hold every mesh twice. So a
 * large pool becomes the buffer itself, through GL_AMD_pinned_memory. That is safe to change
 * between draws, since such a device has read its vertices by the time that a draw returns. */
static bool borrow_pool(gl_api gl, gl_terrain *terrain) {
    enum { EXTERNAL_VIRTUAL_MEMORY_BUFFER = 0x9160, MIN_BYTES = 32 << 20 };
    const range_pool *pool = &terrain->cache->pool;
    size_t bytes = (size_t)pool->capacity * POOL_UNIT;
    if (terrain->borrowed == pool->bytes && terrain->capacity == pool->capacity)
        return true;
    if (terrain->borrowed)
        terrain->capacity = 0;
    terrain->borrowed = NULL;
    if (!terrain->can_borrow || bytes < MIN_BYTES || bytes > INT32_MAX)
        return false;
    gl->BindBuffer(EXTERNAL_VIRTUAL_MEMORY_BUFFER, terrain->buffer);
    gl->BufferData(EXTERNAL_VIRTUAL_MEMORY_BUFFER, (GLsizeiptr)bytes, pool->bytes, GL_STATIC_DRAW);
    gl->BindBuffer(EXTERNAL_VIRTUAL_MEMORY_BUFFER, 0);
    terrain->can_borrow = gl->GetError() == GL_NO_ERROR;
    terrain->borrowed = terrain->can_borrow ? pool->bytes : NULL;
    terrain->capacity = terrain->can_borrow ? pool->capacity : 0;
    return terrain->can_borrow;
}

/* Every mesh is then uploaded again. A pool that streams is likely to fill up, so its copy
 * doubles. One that holds every chunk needs only room for edits. */
static bool resize_buffer(gl_api gl, gl_terrain *terrain, islet_error *error) {
    const range_pool *pool = &terrain->cache->pool;
    size_t spare = terrain->cache->keeps_chunks ? pool->reach / 4 : pool->reach;
    size_t units = pool->reach + spare + pool_units(1 << 19);
    if (units > pool->capacity)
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

static bool upload_nodes(gl_api gl, gl_terrain *terrain, const node_list *nodes,
                         islet_error *error) {
    if ((terrain->capacity == 0 || terrain->cache->pool.reach > terrain->capacity) &&
        !resize_buffer(gl, terrain, error))
        return false;
    for (int i = 0; i < nodes->count; i++)
        upload(gl, terrain, nodes->items[i].node);
    return true;
}

bool gl_terrain_stage(gl_api gl, gl_terrain *terrain, const node_list *nodes, gl_draw_kind kind,
                      islet_error *error) {
    gl->BindVertexArray(terrain->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, terrain->buffer);
    terrain->staged = kind;
    if (!borrow_pool(gl, terrain) && !upload_nodes(gl, terrain, nodes, error))
        return false;
    if (!gl_draw_list_fill(gl, &terrain->list, terrain->cache, nodes, kind, error))
        return false;
    size_t queued = terrain->list.index_count / 3 * QUEUED_BYTES_PER_TRIANGLE;
    return terrain->on_gpu || queued < DRAWING_ROOM || system_has_room(queued) ||
           fail_for_room(error);
}

/* llvmpipe queues 200 to 300 bytes for each triangle of a draw, or half that for shadows, with no
 * limit. There a long list goes in parts, with a wait between. Waiting idles a core, so the parts
 * are short only where the world itself takes much memory. */
static int count_parts(const gl_terrain *terrain) {
    enum { LARGE_WORLD = 1 << 16 }; /* chunks */
    bool is_large = world_chunk_count(terrain->cache->tree.world) >= LARGE_WORLD;
    size_t most_triangles = is_large ? 500000 : 1000000;
    if (terrain->staged == DRAW_SHADOWS)
        most_triangles *= 2;
    return terrain->on_gpu ? 1 : (int)(terrain->list.index_count / 3 / most_triangles) + 1;
}

void gl_terrain_draw(gl_api gl, const gl_terrain *terrain, int most_draws, render_stats *stats) {
    assert(most_draws >= 1);
    gl->BindVertexArray(terrain->vertex_array);
    gl_draw_list_draw(gl, &terrain->list, min_int(count_parts(terrain), most_draws), stats);
}
