/* Blocks on the device. An item is a quad, and all quads share one pattern of indices. */
#include "render/gl/terrain_ops.h"

#include "base/error.h"

#include <assert.h>

enum { INDICES_PER_QUAD = 6, STAGING_QUADS = 1024 };

/* A larger mesh is not worth holding twice: another renderer then meshes it again. */
enum { MOST_QUADS_KEPT = 50000 };

/* All runs of a multi-draw share the first few; a plain draw needs them for the whole buffer. */
static bool write_indices(gl_api gl, gl_terrain *terrain, islet_error *error) {
    static const uint32_t pattern[INDICES_PER_QUAD] = {0, 1, 2, 0, 2, 3};
    uint32_t staging[STAGING_QUADS][INDICES_PER_QUAD], quads = terrain->vertices.capacity;
    if (has_multi_draw(gl) && quads > MAX_CHUNK_QUADS)
        quads = MAX_CHUNK_QUADS;
    if (!gl_arena_resize(gl, &terrain->indices, quads + -quads % STAGING_QUADS, error))
        return false;
    for (uint32_t first = 0; first < quads; first += STAGING_QUADS) {
        for (uint32_t quad = 0; quad < STAGING_QUADS; quad++)
            for (int i = 0; i < INDICES_PER_QUAD; i++)
                staging[quad][i] = 4 * (first + quad) + pattern[i];
        gl_arena_write(gl, &terrain->indices, first, STAGING_QUADS, staging);
    }
    terrain->capacity = terrain->vertices.capacity;
    return true;
}

static bool attach(gl_api gl, gl_terrain *terrain, islet_error *error) {
    gl->EnableVertexAttribArray(0);
    gl->VertexAttribIPointer(0, 2, GL_UNSIGNED_INT, sizeof(block_vertex), NULL);
    terrain->index_count = terrain->vertices.used * INDICES_PER_QUAD;
    return terrain->capacity == terrain->vertices.capacity || write_indices(gl, terrain, error);
}

static void write_quads(gl_api gl, gl_terrain *terrain, int index) {
    chunk_range range = terrain->vertices.ranges[index];
    assert(range.count == 0 || terrain->scene->mesh->chunks[index].quads);
    gl_arena_write(gl, &terrain->vertices, range.start, range.count,
                   terrain->scene->mesh->chunks[index].quads);
}

static bool load(gl_api gl, gl_terrain *terrain, islet_error *error) {
    block_mesh *mesh = terrain->scene->mesh;
    if (!block_mesh_restore_quads(mesh))
        return fail_memory(error, "the mesh");
    if (!gl_arena_clear(gl, &terrain->vertices, mesh->quad_count, error))
        return false;
    for (int i = 0; i < mesh->changes.count; i++) {
        terrain->revisions[i] = mesh->chunks[i].revision;
        gl_arena_append(&terrain->vertices, i, chunk_quad_count(&mesh->chunks[i]));
        write_quads(gl, terrain, i);
    }
    if (mesh->quad_count > MOST_QUADS_KEPT)
        block_mesh_free_quads(mesh);
    return attach(gl, terrain, error);
}

static bool update(gl_api gl, gl_terrain *terrain, islet_error *error) {
    const block_mesh *mesh = terrain->scene->mesh;
    bool was_freed = false; /* by another renderer of the same scene */
    for (int i = 0; i < mesh->changes.count; i++) {
        const chunk_mesh *part = &mesh->chunks[i];
        if (!gl_terrain_take_change(terrain, i, part->revision))
            continue;
        was_freed |= chunk_quad_count(part) > 0 && !part->quads;
        if (was_freed)
            continue;
        if (!gl_arena_place(gl, &terrain->vertices, i, chunk_quad_count(part), error))
            return false;
        write_quads(gl, terrain, i);
    }
    if (was_freed)
        return load(gl, terrain, error);
    return gl_arena_trim(gl, &terrain->vertices, error) && attach(gl, terrain, error);
}

/* A chunk's quads are grouped by face. Groups that follow one another share a run. */
static void list_runs(gl_terrain *terrain, int index, region box, vec4s viewer) {
    const uint32_t *first = terrain->scene->mesh->chunks[index].first;
    uint32_t start = terrain->vertices.ranges[index].start, from = 0;
    for (int face = 0; face <= FACE_COUNT; face++) {
        bool is_last = face == FACE_COUNT;
        if (!is_last && (first[face] == first[face + 1] || may_face(viewer, box, face)))
            continue;
        gl_terrain_add_run(terrain, 0, (first[face] - from) * INDICES_PER_QUAD, 4 * (start + from));
        from = first[face + !is_last];
    }
}

const gl_terrain_ops block_terrain_ops = {
    .vertex_item_size = sizeof(block_quad),
    .index_item_size = INDICES_PER_QUAD * sizeof(uint32_t),
    .load = load,
    .update = update,
    .list_runs = list_runs,
};
