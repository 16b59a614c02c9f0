/* Groups that follow one another in a mesh make a run, and all the runs go in one multi-draw. Where
 * there is none, their indices are gathered into a buffer whenever the list changes. */
#include "render/gl/draw_list.h"

#include "base/error.h"
#include "base/hash.h"

enum {
    INDICES_PER_QUAD = 6,
    RUNS_PER_NODE = (MESH_GROUPS + 1) / 2,
    STAGING_INDICES = INDICES_PER_QUAD << 14,
    MAX_INDICES = 30 * 1000 * 1000, /* that Firefox takes in one draw */
};

/* Indices on their way to the bound buffer. */
typedef struct index_writer {
    gl_api gl;
    uint32_t *staging;
    size_t written, held;
} index_writer;

static void flush(index_writer *out) {
    if (out->held > 0)
        out->gl->BufferSubData(GL_ELEMENT_ARRAY_BUFFER, (GLintptr)(out->written * sizeof(uint32_t)),
                               (GLsizeiptr)(out->held * sizeof(uint32_t)), out->staging);
    out->written += out->held;
    out->held = 0;
}

static void write_quads(index_writer *out, uint32_t base, size_t indices) {
    static const uint32_t pattern[INDICES_PER_QUAD] = {0, 1, 2, 0, 2, 3};
    for (size_t done = 0; done < indices; done += INDICES_PER_QUAD, base += 4) {
        if (out->held == STAGING_INDICES)
            flush(out);
        for (size_t i = 0; i < INDICES_PER_QUAD; i++)
            out->staging[out->held + i] = base + pattern[i];
        out->held += INDICES_PER_QUAD;
    }
}

static void write_rebased(index_writer *out, uint32_t base, const uint32_t *from, size_t indices) {
    for (size_t i = 0; i < indices; i++) {
        if (out->held == STAGING_INDICES)
            flush(out);
        out->staging[out->held++] = base + from[i];
    }
}

static void make_room(gl_api gl, size_t indices, GLenum usage) {
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(indices * sizeof(uint32_t)), NULL, usage);
}

bool gl_draw_list_init(gl_api gl, gl_draw_list *list, const mesh_cache *cache, GLuint pool_buffer) {
    allocator *memory = cache->pool.memory;
    size_t runs = (size_t)cache->tree.count * RUNS_PER_NODE;
    list->counts = memory_alloc(memory, runs, sizeof *list->counts);
    list->bases = memory_alloc(memory, runs, sizeof *list->bases);
    list->offsets = memory_alloc(memory, runs, sizeof *list->offsets);
    list->staging = memory_alloc(memory, STAGING_INDICES, sizeof *list->staging);
    if (!list->counts || !list->bases || !list->offsets || !list->staging)
        return false;
    if (!has_multi_draw(gl)) {
        for (int kind = 0; kind < DRAW_KINDS; kind++)
            gl->GenBuffers(1, &list->gathered[kind].buffer);
    } else if (cache->surface != ISLET_SURFACE_BLOCKS) {
        gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, pool_buffer);
    } else {
        index_writer out = {gl, list->staging, 0, 0};
        gl->GenBuffers(1, &list->quad_indices);
        gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, list->quad_indices);
        make_room(gl, (size_t)MAX_NODE_QUADS * INDICES_PER_QUAD, GL_STATIC_DRAW);
        write_quads(&out, 0, (size_t)MAX_NODE_QUADS * INDICES_PER_QUAD);
        flush(&out);
    }
    return true;
}

void gl_draw_list_free(gl_api gl, gl_draw_list *list) {
    gl->DeleteBuffers(1, &list->quad_indices);
    for (int kind = 0; kind < DRAW_KINDS; kind++)
        gl->DeleteBuffers(1, &list->gathered[kind].buffer);
    memory_free(list->counts);
    memory_free(list->bases);
    memory_free(list->offsets);
    memory_free(list->staging);
}

/* ---- Listing ---- */

/* `from` and `to` are as in a mesh's `first`. */
static void add_run(gl_draw_list *list, const mesh_cache *cache, const node_mesh *mesh,
                    uint32_t from, uint32_t to) {
    if (from == to)
        return;
    const uint8_t *pool = cache->pool.bytes;
    size_t base = (size_t)((const uint8_t *)mesh->vertices - pool) /
                  vertex_size(cache->surface, cache->with_levels);
    GLsizei nth = list->runs++;
    if (mesh->triangles) {
        list->counts[nth] = (GLsizei)(3 * (to - from));
        list->bases[nth] = (GLint)base;
        list->offsets[nth] = gl_offset((size_t)((const uint8_t *)&mesh->triangles[from] - pool));
    } else {
        list->counts[nth] = (GLsizei)(INDICES_PER_QUAD * (to - from));
        list->bases[nth] = (GLint)(base + 4 * (size_t)from);
        list->offsets[nth] = NULL;
    }
    list->index_count += (size_t)list->counts[nth];
}

static void add_node(gl_draw_list *list, const mesh_cache *cache, drawn_node drawn) {
    node_mesh mesh = mesh_cache_get(cache, drawn.node);
    uint32_t from = 0;
    for (int group = 0; group < MESH_GROUPS; group++) {
        if (drawn.groups >> group & 1 || mesh.first[group] == mesh.first[group + 1])
            continue;
        add_run(list, cache, &mesh, from, mesh.first[group]);
        from = mesh.first[group + 1];
    }
    add_run(list, cache, &mesh, from, mesh.first[MESH_GROUPS]);
}

static uint64_t hash_of(const mesh_cache *cache, const node_list *nodes) {
    uint64_t hash = 1;
    for (const drawn_node *drawn = nodes->items; drawn < nodes->items + nodes->count; drawn++) {
        uint64_t version = cache->meshes[octree_index(&cache->tree, drawn->node)].version;
        hash = hash_add(hash, version << MESH_GROUPS | drawn->groups);
    }
    return hash;
}

static bool gather(gl_api gl, const gl_draw_list *list, const mesh_cache *cache,
                   gl_index_buffer *into, islet_error *error) {
    if (list->index_count > into->capacity) {
        size_t capacity = round_up_capacity(list->index_count + list->index_count / 8);
        if (capacity > INT32_MAX / sizeof(uint32_t))
            return fail(error, ISLET_ERROR_LIMIT, "the mesh has too many faces for OpenGL");
        into->capacity = 0;
        make_room(gl, capacity, GL_DYNAMIC_DRAW);
        if (!gl_check(gl, "the terrain", error))
            return false;
        into->capacity = capacity;
    }
    index_writer out = {gl, list->staging, 0, 0};
    for (GLsizei i = 0; i < list->runs; i++) {
        const void *triangles = cache->pool.bytes + (uintptr_t)list->offsets[i];
        if (cache->surface == ISLET_SURFACE_BLOCKS)
            write_quads(&out, (uint32_t)list->bases[i], (size_t)list->counts[i]);
        else
            write_rebased(&out, (uint32_t)list->bases[i], triangles, (size_t)list->counts[i]);
    }
    flush(&out);
    return true;
}

bool gl_draw_list_fill(gl_api gl, gl_draw_list *list, const mesh_cache *cache,
                       const node_list *nodes, gl_draw_kind kind, islet_error *error) {
    list->runs = 0;
    list->index_count = 0;
    for (int i = 0; i < nodes->count; i++)
        add_node(list, cache, nodes->items[i]);
    if (has_multi_draw(gl))
        return true;
    gl_index_buffer *into = &list->gathered[kind];
    uint64_t hash = hash_of(cache, nodes), held = into->hash;
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, into->buffer);
    into->hash = 0;
    if (hash != held && !gather(gl, list, cache, into, error))
        return false;
    into->hash = hash;
    return true;
}

/* ---- Drawing ---- */

static void draw_runs(gl_api gl, const gl_draw_list *list, int parts, render_stats *stats) {
    size_t drawn = 0;
    GLsizei end = 0;
    for (int part = 1; end < list->runs; part++) {
        GLsizei first = end;
        do
            drawn += (size_t)list->counts[end++];
        while (end < list->runs && drawn * (size_t)parts < list->index_count * (size_t)part);
        if (first > 0)
            gl_wait(gl);
        gl->MultiDrawElementsBaseVertex(GL_TRIANGLES, list->counts + first, GL_UNSIGNED_INT,
                                        list->offsets + first, end - first, list->bases + first);
        stats->draw_calls++;
    }
}

static void draw_gathered(gl_api gl, const gl_draw_list *list, render_stats *stats) {
    for (size_t first = 0; first < list->index_count; first += MAX_INDICES) {
        size_t left = list->index_count - first;
        gl->DrawElements(GL_TRIANGLES, (GLsizei)(left < MAX_INDICES ? left : MAX_INDICES),
                         GL_UNSIGNED_INT, gl_offset(first * sizeof(uint32_t)));
        stats->draw_calls++;
    }
}

void gl_draw_list_draw(gl_api gl, const gl_draw_list *list, int parts, render_stats *stats) {
    stats->triangles += list->index_count / 3;
    if (has_multi_draw(gl))
        draw_runs(gl, list, parts, stats);
    else
        draw_gathered(gl, list, stats);
}
