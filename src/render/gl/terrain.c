/* What the block terrain and the smooth one share: tracking uploads, and building the multi-draw.
 * Chunks are culled against the frustum and listed from front to back, so that the depth test
 * rejects hidden pixels before they are shaded. */
#include "render/gl/terrain_ops.h"

#include "base/error.h"

#include <assert.h>
#include <cglm/struct/box.h>
#include <cglm/struct/frustum.h>

enum { MOST_TRIANGLES_QUEUED = 1000000 };

static void free_lists(gl_api gl, gl_terrain *terrain) {
    gl->DeleteVertexArrays(1, &terrain->vertex_array);
    memory_free(terrain->revisions);
    memory_free(terrain->run_counts);
    memory_free(terrain->run_offsets);
    memory_free(terrain->run_bases);
}

void gl_terrain_free(gl_api gl, gl_terrain *terrain) {
    free_lists(gl, terrain);
    gl_arena_free(gl, &terrain->vertices);
    gl_arena_free(gl, &terrain->indices);
}

/* ---- Uploading ---- */

static bool make_lists(gl_api gl, gl_terrain *terrain) {
    allocator *memory = &terrain->scene->world->engine->memory;
    int chunks = world_chunk_count(terrain->scene->world);
    int runs = chunks * RUNS_PER_CHUNK + 1; /* an empty run is written, and then not counted */
    free_lists(gl, terrain);
    gl->GenVertexArrays(1, &terrain->vertex_array);
    gl->BindVertexArray(terrain->vertex_array);
    terrain->revisions = NEW_ARRAY(memory, uint64_t, chunks);
    terrain->run_counts = NEW_ARRAY(memory, GLsizei, runs);
    terrain->run_offsets = NEW_ARRAY(memory, const void *, runs);
    terrain->run_bases = NEW_ARRAY(memory, GLint, runs);
    if (!terrain->revisions || !terrain->run_counts || !terrain->run_offsets || !terrain->run_bases)
        return false;
    return gl_arena_open(gl, &terrain->vertices, GL_ARRAY_BUFFER, terrain->ops->vertex_item_size,
                         memory, chunks) &&
           gl_arena_open(gl, &terrain->indices, GL_ELEMENT_ARRAY_BUFFER,
                         terrain->ops->index_item_size, memory, chunks);
}

bool gl_terrain_load(gl_api gl, gl_terrain *terrain, const islet_scene *scene,
                     islet_surface surface, islet_error *error) {
    terrain->ops = surface == ISLET_SURFACE_BLOCKS ? &block_terrain_ops : &smooth_terrain_ops;
    terrain->scene = scene;
    terrain->surface = surface;
    terrain->revision = scene->world->revision;
    terrain->capacity = 0;
    if (!make_lists(gl, terrain))
        return fail_memory(error, "the terrain's ranges");
    return terrain->ops->load(gl, terrain, error);
}

bool gl_terrain_take_change(gl_terrain *terrain, int index, uint64_t revision) {
    if (terrain->revisions[index] == revision)
        return false;
    terrain->revisions[index] = revision;
    const islet_world *world = terrain->scene->world;
    region voxels =
        region_overlap(chunk_region(world_chunk_position(world, index)), world_region(world));
    change_log_add(&terrain->log, region_grow(voxels, terrain->ops->overhang));
    return true;
}

bool gl_terrain_update(gl_api gl, gl_terrain *terrain, islet_error *error) {
    if (terrain->revision == terrain->scene->world->revision)
        return true;
    terrain->revision = terrain->scene->world->revision;
    gl->BindVertexArray(terrain->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, terrain->vertices.buffer);
    return terrain->ops->update(gl, terrain, error);
}

/* ---- Drawing ---- */

static void list_chunk(gl_terrain *terrain, const gl_culling *culling, vec4s planes[6],
                       cell position) {
    int index = world_chunk_index(terrain->scene->world, position);
    if (terrain->vertices.ranges[index].count == 0)
        return;
    region box = region_grow(chunk_region(position), terrain->ops->overhang);
    vec3s corners[2] = {cell_to_vec3(box.min), cell_to_vec3(box.max)};
    if (glms_aabb_frustum(corners, planes) &&
        (!culling->wants || culling->wants(culling->context, box)))
        terrain->ops->list_runs(terrain, index, box, culling->viewer);
}

/* The nth of `count` chunks along an axis, going outward from the viewer: first one way, then the
 * other. Nested, that puts every chunk after all that can hide it, and hidden pixels cost less. */
static int outward(vec4s viewer, int axis, int count, int nth) {
    float along = viewer.w > 0 ? viewer.raw[axis] / CHUNK_SIDE : copysignf(1e9f, viewer.raw[axis]);
    int nearest = (int)clamp(along, 0, (float)count - 1);
    return nth <= nearest ? nearest - nth : nth;
}

static void list_visible(gl_terrain *terrain, const gl_culling *culling) {
    const islet_world *world = terrain->scene->world;
    vec4s planes[6];
    glms_frustum_planes(culling->transform, planes);
    planes[GLM_FAR] = planes[GLM_NEAR]; /* the camera has no far plane */
    terrain->runs = 0;
    FOR_EACH_CELL (nth, world_chunk_grid(world)) {
        cell position;
        for (int i = 0; i < 3; i++)
            position.axis[i] = outward(culling->viewer, i, world->grid.axis[i], nth.axis[i]);
        list_chunk(terrain, culling, planes, position);
    }
}

static void draw_runs(gl_api gl, const gl_terrain *terrain, GLsizei first, GLsizei count) {
    gl->MultiDrawElementsBaseVertex(GL_TRIANGLES, terrain->run_counts + first, GL_UNSIGNED_INT,
                                    terrain->run_offsets + first, count,
                                    terrain->run_bases + first);
}

/* llvmpipe queues some 350 bytes for each triangle of a draw, with no limit. There, and only there,
 * a very large terrain goes in two halves with a wait between. */
static void draw_listed(gl_api gl, const gl_terrain *terrain, render_stats *stats) {
    uint64_t indices = 0;
    for (GLsizei i = 0; i < terrain->runs; i++)
        indices += (uint64_t)terrain->run_counts[i];
    GLsizei half = !terrain->on_gpu && indices / 3 > MOST_TRIANGLES_QUEUED ? terrain->runs / 2 : 0;
    if (half > 0) {
        draw_runs(gl, terrain, 0, half);
        gl_wait(gl);
        stats->draw_calls++;
    }
    draw_runs(gl, terrain, half, terrain->runs - half);
    stats->triangles += indices / 3;
}

void gl_terrain_draw(gl_api gl, gl_terrain *terrain, const gl_culling *culling,
                     render_stats *stats) {
    assert(terrain->revision == terrain->scene->world->revision);
    gl->BindVertexArray(terrain->vertex_array);
    if (has_multi_draw(gl)) {
        list_visible(terrain, culling);
        draw_listed(gl, terrain, stats);
    } else {
        gl->DrawElements(GL_TRIANGLES, (GLsizei)terrain->index_count, GL_UNSIGNED_INT, NULL);
        stats->triangles += terrain->index_count / 3;
    }
    stats->draw_calls++;
}
