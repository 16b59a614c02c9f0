#include "render/gl/terrain.h"

#include "base/error.h"

#include <cglm/struct/box.h>
#include <cglm/struct/frustum.h>

enum { INDICES_PER_QUAD = 6, STAGING_QUADS = 1024, RUNS_PER_CHUNK = FACE_COUNT / 2 };

/* A larger mesh is not worth holding twice: another renderer then meshes it again. */
enum { MOST_QUADS_KEPT = 50000 };

enum { MOST_QUADS_QUEUED = 500000 };

/* So that a count of indices fits a GLsizei. */
enum { MAX_QUADS = INT32_MAX / INDICES_PER_QUAD };

static void attach_vertices(gl_api gl, const gl_terrain *terrain) {
    gl->BindBuffer(GL_ARRAY_BUFFER, terrain->vertices);
    gl->VertexAttribIPointer(0, 2, GL_UNSIGNED_INT, sizeof(block_vertex), NULL);
}

void gl_terrain_init(gl_api gl, gl_terrain *terrain) {
    gl->GenVertexArrays(1, &terrain->layout);
    gl->GenBuffers(1, &terrain->vertices);
    gl->GenBuffers(1, &terrain->indices);
    gl->BindVertexArray(terrain->layout);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, terrain->indices);
    gl->EnableVertexAttribArray(0);
    attach_vertices(gl, terrain);
}

static void free_lists(gl_terrain *terrain) {
    memory_free(terrain->ranges);
    memory_free(terrain->run_counts);
    memory_free(terrain->run_offsets);
    memory_free(terrain->run_bases);
}

void gl_terrain_free(gl_api gl, gl_terrain *terrain) {
    gl->DeleteVertexArrays(1, &terrain->layout);
    gl->DeleteBuffers(1, &terrain->vertices);
    gl->DeleteBuffers(1, &terrain->indices);
    free_lists(terrain);
}

/* ---- Uploading ---- */

static void write_quads(gl_api gl, uint32_t start, uint32_t count, const block_quad *quads) {
    if (count > 0)
        gl->BufferSubData(GL_ARRAY_BUFFER, (GLintptr)(start * sizeof *quads),
                          (GLsizeiptr)(count * sizeof *quads), quads);
}

static void erase_quads(gl_api gl, uint32_t start, uint32_t end) {
    static const block_quad zeros[STAGING_QUADS];
    for (; start < end; start += STAGING_QUADS)
        write_quads(gl, start, (uint32_t)min_int((int)(end - start), STAGING_QUADS), zeros);
}

static void write_chunk(gl_api gl, gl_terrain *terrain, int index) {
    const chunk_mesh *part = &terrain->mesh->parts[index];
    chunk_range *range = &terrain->ranges[index];
    uint32_t count = chunk_quad_count(part);
    write_quads(gl, range->start, count, part->quads);
    erase_quads(gl, range->start + count, range->start + range->count);
    range->count = count;
    range->revision = part->revision;
    terrain->uploaded_quads += count;
}

static void append_chunk(gl_api gl, gl_terrain *terrain, int index, uint32_t capacity) {
    /* Counted as full, so that what the chunk leaves over is erased. */
    terrain->ranges[index] = (chunk_range){terrain->used, .count = capacity, .capacity = capacity};
    terrain->used += capacity;
    write_chunk(gl, terrain, index);
}

/* Every quad has the same pattern of indices, so all runs of a multi-draw share the first few. */
static void write_indices(gl_api gl, uint32_t quads) {
    static const uint32_t pattern[INDICES_PER_QUAD] = {0, 1, 2, 0, 2, 3};
    uint32_t staging[STAGING_QUADS][INDICES_PER_QUAD];
    for (uint32_t first = 0; first < quads; first += STAGING_QUADS) {
        for (uint32_t quad = 0; quad < STAGING_QUADS; quad++)
            for (int i = 0; i < INDICES_PER_QUAD; i++)
                staging[quad][i] = 4 * (first + quad) + pattern[i];
        gl->BufferSubData(GL_ELEMENT_ARRAY_BUFFER, (GLintptr)(first * sizeof staging[0]),
                          sizeof staging, staging);
    }
}

static bool resize_buffers(gl_api gl, gl_terrain *terrain, size_t quads, islet_error *error) {
    terrain->capacity = 0;
    if (quads > MAX_QUADS - STAGING_QUADS)
        return fail(error, ISLET_ERROR_LIMIT, "the mesh has too many faces for OpenGL");
    quads += -quads % STAGING_QUADS;
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(quads * sizeof(block_quad)), NULL, GL_STATIC_DRAW);
    size_t indexed =
        gl->MultiDrawElementsBaseVertex && quads > MAX_CHUNK_QUADS ? MAX_CHUNK_QUADS : quads;
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(indexed * INDICES_PER_QUAD * 4), NULL,
                   GL_STATIC_DRAW);
    if (!gl_check(gl, "the terrain", error))
        return false;
    terrain->capacity = (uint32_t)quads;
    write_indices(gl, (uint32_t)indexed);
    return true;
}

/* A buffer has room at its end for the chunks that outgrow their ranges. */
static size_t buffer_for(size_t quads) {
    return quads + quads / 8 + (size_t)16 * STAGING_QUADS;
}

static uint32_t range_for(uint32_t quads) {
    return quads + quads / 4 + (uint32_t)min_int((int)quads, 64);
}

/* Lays every chunk out afresh from the mesh, with no gaps. */
static bool pack(gl_api gl, gl_terrain *terrain, islet_error *error) {
    world_mesh *mesh = terrain->mesh;
    if (!mesh_restore(mesh))
        return fail_memory(error, "the mesh");
    size_t needed = buffer_for(mesh->quad_count);
    bool fits = needed <= terrain->capacity && terrain->capacity <= 2 * needed;
    if (!fits && !resize_buffers(gl, terrain, needed + needed / 16, error))
        return false;
    terrain->used = 0;
    for (int i = 0; i < mesh->changes.count; i++)
        append_chunk(gl, terrain, i, chunk_quad_count(&mesh->parts[i]));
    if (mesh->quad_count > MOST_QUADS_KEPT)
        mesh_shed(mesh);
    return true;
}

static void bind_buffers(gl_api gl, const gl_terrain *terrain) {
    gl->BindVertexArray(terrain->layout);
    gl->BindBuffer(GL_ARRAY_BUFFER, terrain->vertices);
}

bool gl_terrain_load(gl_api gl, gl_terrain *terrain, world_mesh *mesh, islet_error *error) {
    allocator *memory = &mesh->changes.world->engine->memory;
    int chunks = mesh->changes.count;
    free_lists(terrain);
    terrain->mesh = mesh;
    terrain->revision = mesh->changes.revision;
    terrain->ranges = NEW_ARRAY(memory, chunk_range, chunks);
    terrain->run_counts = NEW_ARRAY(memory, GLsizei, chunks * RUNS_PER_CHUNK);
    terrain->run_offsets = NEW_ARRAY(memory, const void *, chunks *RUNS_PER_CHUNK);
    terrain->run_bases = NEW_ARRAY(memory, GLint, chunks * RUNS_PER_CHUNK);
    if (!terrain->ranges || !terrain->run_bases || !terrain->run_counts || !terrain->run_offsets)
        return fail_memory(error, "the terrain's ranges");
    bind_buffers(gl, terrain);
    return pack(gl, terrain, error);
}

static bool is_stale(const gl_terrain *terrain, int index) {
    return terrain->ranges[index].revision != terrain->mesh->parts[index].revision;
}

static void copy_quads(gl_api gl, uint32_t from, uint32_t to, uint32_t count) {
    const GLintptr size = sizeof(block_quad);
    if (count > 0)
        gl->CopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, from * size, to * size,
                              count * size);
}

/* Ranges that were neighbours go in one copy. */
static void copy_ranges(gl_api gl, gl_terrain *terrain) {
    uint32_t from = 0, count = 0;
    terrain->used = 0;
    for (int i = 0; i < terrain->mesh->changes.count; i++) {
        chunk_range *range = &terrain->ranges[i];
        if (range->capacity > 0 && range->start != from + count) {
            copy_quads(gl, from, terrain->used - count, count);
            from = range->start;
            count = 0;
        }
        range->start = terrain->used;
        terrain->used += range->capacity;
        count += range->capacity;
    }
    copy_quads(gl, from, terrain->used - count, count);
}

/* Moves the ranges to a new buffer with no gaps, and room for every stale chunk. The device does
 * the copying, so nothing is meshed or uploaded again. */
static bool compact(gl_api gl, gl_terrain *terrain, islet_error *error) {
    size_t quads = 0;
    for (int i = 0; i < terrain->mesh->changes.count; i++) {
        chunk_range *range = &terrain->ranges[i];
        if (is_stale(terrain, i)) {
            range->count = 0;
            quads += range_for(chunk_quad_count(&terrain->mesh->parts[i]));
        }
        range->capacity = (uint32_t)min_int((int)range->capacity, (int)range_for(range->count));
        quads += range->capacity;
    }
    GLuint old = terrain->vertices;
    gl->BindBuffer(GL_COPY_READ_BUFFER, old);
    gl->GenBuffers(1, &terrain->vertices);
    attach_vertices(gl, terrain);
    bool resized = resize_buffers(gl, terrain, buffer_for(quads), error);
    if (resized)
        copy_ranges(gl, terrain);
    gl->DeleteBuffers(1, &old);
    return resized;
}

static bool rewrite_chunk(gl_api gl, gl_terrain *terrain, int index, islet_error *error) {
    const chunk_range *range = &terrain->ranges[index];
    uint32_t count = chunk_quad_count(&terrain->mesh->parts[index]);
    if (count <= range->capacity) {
        write_chunk(gl, terrain, index);
        return true;
    }
    if (range_for(count) > terrain->capacity - terrain->used && !compact(gl, terrain, error))
        return false;
    erase_quads(gl, range->start, range->start + range->count);
    append_chunk(gl, terrain, index, range_for(count));
    return true;
}

bool gl_terrain_update(gl_api gl, gl_terrain *terrain, islet_error *error) {
    const world_mesh *mesh = terrain->mesh;
    const islet_world *world = mesh->changes.world;
    if (terrain->revision == mesh->changes.revision)
        return true;
    terrain->revision = mesh->changes.revision;
    bind_buffers(gl, terrain);
    bool was_shed = false; /* by another renderer of the same scene */
    for (int i = 0; i < mesh->changes.count; i++) {
        if (!is_stale(terrain, i))
            continue;
        region voxels = chunk_region(world_chunk_position(world, i));
        change_log_add(&terrain->log, region_overlap(voxels, world_region(world)));
        was_shed |= chunk_quad_count(&mesh->parts[i]) > 0 && !mesh->parts[i].quads;
        if (!was_shed && !rewrite_chunk(gl, terrain, i, error))
            return false;
    }
    if (was_shed)
        return pack(gl, terrain, error);
    return terrain->capacity <= 3 * buffer_for(mesh->quad_count) || compact(gl, terrain, error);
}

/* ---- Drawing ---- */

typedef struct draw_list {
    gl_terrain *terrain;
    const gl_sight *sight;
    vec4s planes[6];
    GLsizei runs;
    uint32_t end; /* of the last run, if it is of this chunk */
    uint64_t quads;
} draw_list;

static void add_run(draw_list *list, uint32_t start, uint32_t count) {
    if (count == 0)
        return;
    if (start != list->end) {
        list->terrain->run_bases[list->runs] = (GLint)(4 * start);
        list->terrain->run_counts[list->runs++] = 0;
    }
    list->terrain->run_counts[list->runs - 1] += (GLsizei)(count * INDICES_PER_QUAD);
    list->end = start + count;
    list->quads += count;
}

static bool may_face(vec4s viewer, region box, int face) {
    int axis = face / 2;
    float along = viewer.raw[axis];
    return face % 2 ? along > viewer.w * (float)box.min.axis[axis]
                    : along < viewer.w * (float)box.max.axis[axis];
}

static void add_chunk(draw_list *list, cell position) {
    int index = world_chunk_index(list->terrain->mesh->changes.world, position);
    const chunk_mesh *part = &list->terrain->mesh->parts[index];
    if (chunk_quad_count(part) == 0)
        return;
    region box = chunk_region(position);
    vec3s corners[2] = {cell_to_vec3(box.min), cell_to_vec3(box.max)};
    if (!glms_aabb_frustum(corners, list->planes) ||
        (list->sight->wants && !list->sight->wants(list->sight->context, box)))
        return;
    list->end = UINT32_MAX;
    for (int face = 0; face < FACE_COUNT; face++)
        if (may_face(list->sight->viewer, box, face))
            add_run(list, list->terrain->ranges[index].start + part->first[face],
                    part->first[face + 1] - part->first[face]);
}

/* The nth of `count` chunks along an axis, going outward from the viewer: first one way, then the
 * other. Nested, that puts every chunk after all that can hide it, and hidden pixels cost less. */
static int outward(vec4s viewer, int axis, int count, int nth) {
    float along = viewer.w > 0 ? viewer.raw[axis] / CHUNK_SIDE : copysignf(1e9f, viewer.raw[axis]);
    int nearest = (int)clamp(along, 0, (float)count - 1);
    return nth <= nearest ? nearest - nth : nth;
}

static void list_visible(draw_list *list) {
    const islet_world *world = list->terrain->mesh->changes.world;
    glms_frustum_planes(list->sight->transform, list->planes);
    list->planes[GLM_FAR] = list->planes[GLM_NEAR]; /* the camera has no far plane */
    FOR_EACH_CELL (nth, world_chunk_grid(world)) {
        cell position;
        for (int i = 0; i < 3; i++)
            position.axis[i] = outward(list->sight->viewer, i, world->chunks.axis[i], nth.axis[i]);
        add_chunk(list, position);
    }
}

static void draw_runs(gl_api gl, const gl_terrain *terrain, GLsizei first, GLsizei count) {
    gl->MultiDrawElementsBaseVertex(GL_TRIANGLES, terrain->run_counts + first, GL_UNSIGNED_INT,
                                    terrain->run_offsets, count, terrain->run_bases + first);
}

/* llvmpipe queues some 350 bytes for each triangle of a draw, with no limit. There, and only there,
 * a very large terrain goes in two halves with a wait between. */
static void draw_list_out(gl_api gl, const draw_list *list, render_stats *stats) {
    GLsizei half = !list->terrain->on_gpu && list->quads > MOST_QUADS_QUEUED ? list->runs / 2 : 0;
    if (half > 0) {
        draw_runs(gl, list->terrain, 0, half);
        gl->Finish();
        stats->draw_calls++;
    }
    draw_runs(gl, list->terrain, half, list->runs - half);
}

void gl_terrain_draw(gl_api gl, gl_terrain *terrain, const gl_sight *sight, render_stats *stats) {
    draw_list list = {.terrain = terrain, .sight = sight};
    gl->BindVertexArray(terrain->layout);
    if (gl->MultiDrawElementsBaseVertex) {
        list_visible(&list);
        draw_list_out(gl, &list, stats);
    } else {
        list.quads = terrain->used;
        gl->DrawElements(GL_TRIANGLES, (GLsizei)(terrain->used * INDICES_PER_QUAD), GL_UNSIGNED_INT,
                         NULL);
    }
    stats->draw_calls++;
    stats->triangles += 2 * list.quads;
}
