/* Runs marching cubes or dual contouring on one chunk, and keeps the results for a whole world. */
#include "mesh/smooth_mesh.h"

#include "mesh/isosurface.h"

#include <assert.h>
#include <string.h>

/* ---- One chunk ---- */

struct smooth_mesher {
    islet_surface surface;
    hermite_data hermite;
    cube_cases cases;
    dual_quad_list quads;
    indexed_mesh made;
};

smooth_mesher *smooth_mesher_create(const islet_world *world, islet_surface surface) {
    assert(surface != ISLET_SURFACE_BLOCKS);
    smooth_mesher *self = NEW(&world->engine->memory, smooth_mesher);
    if (!self)
        return NULL;
    self->surface = surface;
    self->hermite.world = world;
    hemisphere_table_init(&self->hermite.hemispheres);
    cube_cases_init(&self->cases);
    return self;
}

void smooth_mesher_destroy(smooth_mesher *self) {
    if (!self)
        return;
    memory_free(self->hermite.list.items);
    memory_free(self->quads.items);
    memory_free(self->made.vertices.items);
    memory_free(self->made.triangles.items);
    memory_free(self);
}

void smooth_mesher_set_world(smooth_mesher *self, const islet_world *world) {
    self->hermite.world = world;
}

/* A chunk meshes what lies between its voxels and the next ones up, or the world's near sides. */
bool may_have_surface(const islet_world *world, cell position) {
    bool solid = chunk_is_filled(world_chunk(world, position));
    FOR_EACH_CELL (step, ((region){.max = CELL(2, 2, 2)})) {
        const chunk *part = world_chunk(world, cell_add(position, step));
        if (solid ? !chunk_is_filled(part) : !chunk_is_air(part))
            return true;
    }
    return solid && min_int(position.x, min_int(position.y, position.z)) == 0;
}

/* Moves the triangles on the world's floor to the end, and returns how many there are. */
static uint32_t move_floor_to_end(indexed_mesh *made) {
    triangle *all = made->triangles.items;
    size_t end = made->triangles.count;
    for (size_t i = end; i-- > 0;) {
        triangle face = all[i];
        float heights = 0;
        for (int k = 0; k < 3; k++)
            heights += made->vertices.items[face.corners[k]].position[1];
        if (heights == 0) {
            all[i] = all[--end];
            all[end] = face;
        }
    }
    return (uint32_t)(made->triangles.count - end);
}

static bool extract_surface(smooth_mesher *self, cell position) {
    bool dual = self->surface == ISLET_SURFACE_DUAL_CONTOURING;
    hermite_gatherer *gather = KERNEL_FOR(self->hermite.world->engine->cpu, hermite_gather);
    if (!gather(&self->hermite, position, dual))
        return false;
    if (dual)
        return dual_contour(&self->hermite, &self->cases, &self->quads, &self->made);
    return march_cubes(&self->hermite, &self->cases, &self->made);
}

bool smooth_mesher_run(smooth_mesher *self, cell position, smooth_chunk *out) {
    const islet_world *world = self->hermite.world;
    indexed_mesh *made = &self->made;

    made->vertices.count = made->triangles.count = 0;
    if (may_have_surface(world, position) && !extract_surface(self, position))
        return false;
    uint32_t floor_count = position.y == 0 ? move_floor_to_end(made) : 0;
    *out =
        (smooth_chunk){made->vertices.items, made->triangles.items, (uint32_t)made->vertices.count,
                       (uint32_t)made->triangles.count, floor_count};
    return true;
}

/* ---- The whole world ---- */

smooth_mesh *smooth_mesh_create(const islet_world *world, islet_surface surface) {
    smooth_mesh *mesh = NEW(&world->engine->memory, smooth_mesh);
    if (!mesh)
        return NULL;
    mesh->surface = surface;
    mesh->chunks = NEW_ARRAY(&world->engine->memory, smooth_chunk, world_chunk_count(world));
    if (dirty_list_init(&mesh->changes, world, DIRTY_CHUNKS_AND_CROSSINGS) && mesh->chunks)
        return mesh;
    smooth_mesh_destroy(mesh);
    return NULL;
}

void smooth_mesh_destroy(smooth_mesh *mesh) {
    if (!mesh)
        return;
    for (int i = 0; mesh->chunks && i < mesh->changes.count; i++)
        memory_free(mesh->chunks[i].vertices);
    for (int i = 0; i < ISLET_MAX_THREADS; i++)
        smooth_mesher_destroy(mesh->meshers[i]);
    dirty_list_free(&mesh->changes);
    memory_free(mesh->chunks);
    memory_free(mesh);
}

static size_t vertex_bytes(const smooth_chunk *own) {
    return own->vertex_count * sizeof(smooth_vertex);
}

static size_t triangle_bytes(const smooth_chunk *own) {
    return own->triangle_count * sizeof(triangle);
}

/* Replaces the mesher's arrays with a copy: one block, of the vertices and then the triangles. */
static bool copy_arrays(smooth_chunk *own, allocator *memory) {
    smooth_chunk borrowed = *own;
    own->vertices = NULL;
    own->triangles = NULL;
    if (own->triangle_count == 0)
        return true;
    own->vertices = memory_alloc(memory, 1, vertex_bytes(own) + triangle_bytes(own));
    if (!own->vertices)
        return false;
    memcpy(own->vertices, borrowed.vertices, vertex_bytes(own));
    own->triangles =
        memcpy(own->vertices + own->vertex_count, borrowed.triangles, triangle_bytes(own));
    return true;
}

static bool mesh_chunk(void *context, cell position, int worker) {
    smooth_mesh *mesh = context;
    const islet_world *world = mesh->changes.world;
    smooth_mesher **mesher = &mesh->meshers[worker];
    smooth_chunk *own = &mesh->chunks[world_chunk_index(world, position)], fresh;
    if (!*mesher)
        *mesher = smooth_mesher_create(world, mesh->surface);
    if (!*mesher || !smooth_mesher_run(*mesher, position, &fresh))
        return false;
    if (mesh->counts_only) {
        fresh.vertices = NULL;
        fresh.triangles = NULL;
    } else if (!copy_arrays(&fresh, &world->engine->memory)) {
        return false;
    }
    mesh->triangle_count += (size_t)fresh.triangle_count - own->triangle_count;
    memory_free(own->vertices);
    *own = fresh;
    return true;
}

bool smooth_mesh_step(smooth_mesh *mesh, int limit) {
    return dirty_list_rebuild(&mesh->changes, limit, mesh_chunk, mesh);
}
