/* Meshes the chunks that have changed, and builds their BVHs in parallel. */
#include "render/photo/triangles.h"

enum { CHUNKS_PER_STEP = 2, LEAF_TRIANGLES = 4 };

triangle_tree *triangles_create(const islet_world *world, islet_surface surface) {
    allocator *memory = &world->engine->memory;
    triangle_tree *self = NEW(memory, triangle_tree);
    if (!self)
        return NULL;
    self->mesh = smooth_mesh_create(world, surface);
    if (self->mesh)
        self->chunk_nodes = NEW_ARRAY(memory, bvh_box *, world_chunk_count(world));
    if (self->chunk_nodes)
        return self;
    triangles_destroy(self);
    return NULL;
}

void triangles_destroy(triangle_tree *self) {
    if (!self)
        return;
    for (int i = 0; self->chunk_nodes && i < self->mesh->changes.count; i++)
        memory_free(self->chunk_nodes[i]);
    for (int i = 0; i < ISLET_MAX_THREADS; i++)
        bvh_free(&self->scratch[i]);
    bvh_free(&self->chunks);
    memory_free(self->chunk_nodes);
    smooth_mesh_destroy(self->mesh);
    memory_free(self);
}

static bvh_box bounds_of(const smooth_chunk *part, uint32_t number) {
    vec3s corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = vec3_from(part->vertices[part->triangles[number].corners[i]].position);
    return (bvh_box){glms_vec3_minv(corners[0], glms_vec3_minv(corners[1], corners[2])),
                     glms_vec3_maxv(corners[0], glms_vec3_maxv(corners[1], corners[2])), number, 0};
}

/* Returns the chunk's nodes, or NULL when out of memory. */
static bvh_box *sort_triangles(smooth_chunk *part, bvh *tree, allocator *memory) {
    uint32_t count = part->triangle_count;
    if (!RESERVE(memory, tree->items.items, count))
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        tree->items.items[i] = bounds_of(part, i);
    tree->items.count = count;
    triangle *unsorted = memory_copy(memory, part->triangles, count * sizeof(triangle));
    bool is_built = unsorted && bvh_build(tree, memory, LEAF_TRIANGLES);
    for (uint32_t i = 0; is_built && i < count; i++)
        part->triangles[i] = unsorted[tree->items.items[i].link];
    memory_free(unsorted);
    return is_built ? memory_copy(memory, tree->nodes.items, tree->nodes.count * sizeof(bvh_box))
                    : NULL;
}

static void sort_chunk(void *context, int item, int worker) {
    triangle_tree *self = context;
    const dirty_list *changes = &self->mesh->changes;
    int index = changes->queue[changes->step_start + item];
    smooth_chunk *part = &self->mesh->chunks[index];
    memory_free(self->chunk_nodes[index]);
    self->chunk_nodes[index] = NULL;
    if (part->triangle_count == 0)
        return;
    self->chunk_nodes[index] =
        sort_triangles(part, &self->scratch[worker], &changes->world->engine->memory);
    if (!self->chunk_nodes[index])
        self->has_failed = true;
}

static bool sort_chunks(triangle_tree *self, allocator *memory) {
    bvh_clear(&self->chunks);
    for (int index = 0; index < self->mesh->changes.count; index++) {
        const bvh_box *root = self->chunk_nodes[index];
        if (root && !APPEND(memory, self->chunks.items,
                            (bvh_box){root->low, root->high, (uint32_t)index, 0}))
            return false;
    }
    self->is_sorted = bvh_build(&self->chunks, memory, 1);
    return self->is_sorted;
}

bool triangles_step(triangle_tree *self) {
    const dirty_list *changes = &self->mesh->changes;
    islet_engine *engine = changes->world->engine;
    if (dirty_list_is_empty(changes))
        return sort_chunks(self, &engine->memory);
    self->is_sorted = false;
    if (!smooth_mesh_step(self->mesh, CHUNKS_PER_STEP * jobs_thread_count(engine->jobs)))
        return false;
    parallel_for(engine->jobs, changes->done - changes->step_start, sort_chunk, self);
    return !self->has_failed;
}
