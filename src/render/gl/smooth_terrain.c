/* A smooth surface on the device. Each chunk owns a range of vertices and a range of triangles. */
#include "render/gl/terrain_ops.h"

enum { STAGING_TRIANGLES = 2048, OVERHANG = 2 };

static const smooth_chunk *mesh_of(const gl_terrain *terrain, int index) {
    return &terrain->scene->smooth->chunks[index];
}

/* With no base vertex to draw from, it is added to every index. */
static void write_rebased(gl_api gl, gl_terrain *terrain, int index) {
    const smooth_chunk *part = mesh_of(terrain, index);
    uint32_t base = terrain->vertices.ranges[index].start;
    triangle staging[STAGING_TRIANGLES];
    for (uint32_t first = 0; first < part->triangle_count; first += STAGING_TRIANGLES) {
        uint32_t count = (uint32_t)min_int((int)(part->triangle_count - first), STAGING_TRIANGLES);
        for (uint32_t i = 0; i < count; i++)
            for (int corner = 0; corner < 3; corner++)
                staging[i].corners[corner] = part->triangles[first + i].corners[corner] + base;
        gl_arena_write(gl, &terrain->indices, terrain->indices.ranges[index].start + first, count,
                       staging);
    }
}

static void write_chunk(gl_api gl, gl_terrain *terrain, int index) {
    const smooth_chunk *part = mesh_of(terrain, index);
    gl_arena_write(gl, &terrain->vertices, terrain->vertices.ranges[index].start,
                   part->vertex_count, part->vertices);
    if (has_multi_draw(gl))
        gl_arena_write(gl, &terrain->indices, terrain->indices.ranges[index].start,
                       part->triangle_count, part->triangles);
    else
        write_rebased(gl, terrain, index);
}

static void attach(gl_api gl, gl_terrain *terrain) {
    gl->EnableVertexAttribArray(0);
    gl->EnableVertexAttribArray(1);
    gl->VertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(smooth_vertex), NULL);
    gl->VertexAttribIPointer(1, 2, GL_UNSIGNED_INT, sizeof(smooth_vertex),
                             gl_offset(offsetof(smooth_vertex, normal)));
    terrain->index_count = 3 * terrain->indices.used;
}

static bool load(gl_api gl, gl_terrain *terrain, islet_error *error) {
    const smooth_mesh *mesh = terrain->scene->smooth;
    if (!gl_arena_clear(gl, &terrain->vertices, mesh->vertex_count, error) ||
        !gl_arena_clear(gl, &terrain->indices, mesh->triangle_count, error))
        return false;
    for (int i = 0; i < mesh->changes.count; i++) {
        terrain->revisions[i] = mesh->chunks[i].revision;
        gl_arena_append(&terrain->vertices, i, mesh->chunks[i].vertex_count);
        gl_arena_append(&terrain->indices, i, mesh->chunks[i].triangle_count);
        write_chunk(gl, terrain, i);
    }
    attach(gl, terrain);
    return true;
}

static bool update_chunk(gl_api gl, gl_terrain *terrain, int index, islet_error *error) {
    const smooth_chunk *part = mesh_of(terrain, index);
    if (!gl_terrain_take_change(terrain, index, part->revision))
        return true;
    if (!gl_arena_place(gl, &terrain->vertices, index, part->vertex_count, error) ||
        !gl_arena_place(gl, &terrain->indices, index, part->triangle_count, error))
        return false;
    write_chunk(gl, terrain, index);
    return true;
}

static bool update(gl_api gl, gl_terrain *terrain, islet_error *error) {
    uint32_t compactions = terrain->vertices.compactions;
    for (int i = 0; i < terrain->vertices.chunks; i++)
        if (!update_chunk(gl, terrain, i, error))
            return false;
    if (!gl_arena_trim(gl, &terrain->vertices, error) ||
        !gl_arena_trim(gl, &terrain->indices, error))
        return false;
    if (!has_multi_draw(gl) && terrain->vertices.compactions != compactions)
        for (int i = 0; i < terrain->vertices.chunks; i++)
            write_rebased(gl, terrain, i);
    attach(gl, terrain);
    return true;
}

/* A chunk's last triangles are the underside of the world, which only a viewer below it can see. */
static void list_runs(gl_terrain *terrain, int index, region box, vec4s viewer) {
    const smooth_chunk *part = mesh_of(terrain, index);
    box.max.y = 1;
    uint32_t hidden = may_face(viewer, box, FACE_DOWN) ? 0 : part->floor_count;
    gl_terrain_add_run(terrain, 3 * terrain->indices.ranges[index].start,
                       3 * (part->triangle_count - hidden), terrain->vertices.ranges[index].start);
}

const gl_terrain_ops smooth_terrain_ops = {
    .vertex_item_size = sizeof(smooth_vertex),
    .index_item_size = sizeof(triangle),
    .overhang = OVERHANG,
    .load = load,
    .update = update,
    .list_runs = list_runs,
};
