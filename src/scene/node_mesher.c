/* Picks the mesher for a node, and puts what it makes into the one form that all levels share. */
#include "scene/node_mesher.h"

bool node_mesher_init(node_mesher *self, const islet_world *world, islet_surface surface,
                      const pyramid *levels, const quad_patterns *patterns) {
    allocator *memory = &world->engine->memory;
    *self = (node_mesher){world, levels, .patterns = patterns};
    if (surface == ISLET_SURFACE_BLOCKS)
        self->quads = memory_alloc(memory, MAX_CHUNK_QUADS, sizeof *self->quads);
    else
        self->smooth = smooth_mesher_create(world, surface);
    if (!levels || (!self->quads && !self->smooth))
        return self->quads || self->smooth;
    if (self->quads)
        self->lod_vertices = memory_alloc(memory, MAX_NODE_QUADS, sizeof(lod_vertex[4]));
    else
        self->coarse_arrays = memory_alloc(memory, 1, sizeof *self->coarse_arrays);
    self->hull = memory_alloc(memory, 1, sizeof *self->hull);
    return self->hull && (self->lod_vertices || self->coarse_arrays);
}

void node_mesher_free(node_mesher *self) {
    memory_free(self->quads);
    memory_free(self->lod_vertices);
    smooth_mesher_destroy(self->smooth);
    memory_free(self->coarse_arrays);
    memory_free(self->hull);
    *self = (node_mesher){0};
}

static void mesh_chunk_as_blocks(node_mesher *self, cell position, node_mesh *out) {
    block_mesher *mesher = KERNEL_FOR(self->world->engine->cpu, mesh_blocks);
    *out = (node_mesh){.vertices = self->quads};
    mesher(self->world, position, self->patterns, self->quads, out->first);
    for (int group = FACE_COUNT; group < MESH_GROUPS; group++)
        out->first[group + 1] = out->first[FACE_COUNT];
    out->vertex_count = 4 * out->first[FACE_COUNT];
    if (!self->levels)
        return;
    out->vertices = self->lod_vertices;
    const uint32_t *colours = self->world->palette.colours;
    for (uint32_t i = 0; i < out->vertex_count; i++) {
        block_vertex vertex = self->quads[i / 4].corners[i % 4];
        uint32_t rgb = colours[vertex >> VERTEX_COLOUR] & 0xffffff;
        self->lod_vertices[i] = (lod_vertex){(uint32_t)vertex, (uint32_t)(vertex >> 32), rgb};
    }
}

static bool mesh_chunk_as_smooth(node_mesher *self, cell position, node_mesh *out) {
    smooth_chunk made;
    if (!smooth_mesher_run(self->smooth, position, &made))
        return false;
    *out = (node_mesh){{0}, made.vertex_count, made.vertices, made.triangles};
    out->first[GROUP_FLOOR] = made.triangle_count - made.floor_count;
    for (int group = GROUP_FLOOR; group < MESH_GROUPS; group++)
        out->first[group + 1] = made.triangle_count;
    return true;
}

bool node_mesher_run(node_mesher *self, octree_node node, int worker, node_mesh *out) {
    if (node.level == 0 && self->smooth)
        return mesh_chunk_as_smooth(self, node.position, out);
    if (node.level == 0) {
        mesh_chunk_as_blocks(self, node.position, out);
        return true;
    }
    pyramid_gather(self->levels, node, self->hull, worker);
    hull_wrap(self->hull);
    if (self->smooth)
        coarse_smooth(self->hull, self->world, self->coarse_arrays, out);
    else
        coarse_blocks(self->hull, self->world, self->lod_vertices, out);
    return true;
}
