/* One chunk's smooth mesh. */
#include "mesh/dual_contouring.h"
#include "mesh/marching_cubes.h"

struct smooth_mesher {
    islet_surface surface;
    cuts found;
    cube_cases cases;
    quad_list quads;
    mesh_lists made;
};

smooth_mesher *smooth_mesher_create(const islet_world *world, islet_surface surface) {
    smooth_mesher *self = NEW(&world->engine->memory, smooth_mesher);
    if (!self)
        return NULL;
    self->surface = surface;
    self->found.world = world;
    horizons_init(&self->found.horizons);
    cube_cases_init(&self->cases);
    return self;
}

void smooth_mesher_destroy(smooth_mesher *self) {
    if (!self)
        return;
    memory_free(self->found.list.items);
    memory_free(self->quads.items);
    memory_free(self->made.vertices.items);
    memory_free(self->made.triangles.items);
    memory_free(self);
}

/* A chunk meshes what lies between its voxels and the next ones up, or the world's near sides. */
static bool may_have_surface(const islet_world *world, cell position) {
    bool solid = chunk_is_filled(world_chunk(world, position));
    FOR_EACH_CELL (step, ((region){.max = CELL(2, 2, 2)})) {
        const chunk *part = world_chunk(world, cell_add(position, step));
        if (solid ? !chunk_is_filled(part) : !chunk_is_air(part))
            return true;
    }
    return solid && min_int(position.x, min_int(position.y, position.z)) == 0;
}

/* Moves them to the end, and returns how many there are. */
static uint32_t part_floor(mesh_lists *made) {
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

bool smooth_mesher_run(smooth_mesher *self, cell position, smooth_chunk *out) {
    const islet_world *world = self->found.world;
    mesh_lists *made = &self->made;
    bool dual = self->surface == ISLET_SURFACE_DUAL_CONTOURING;
    made->vertices.count = made->triangles.count = 0;
    if (may_have_surface(world, position) &&
        !(KERNEL_FOR(world->engine->cpu, cuts_gather)(&self->found, position, dual) &&
          (dual ? contour_dually(&self->found, &self->cases, &self->quads, made)
                : march_cubes(&self->found, &self->cases, made))))
        return false;
    uint32_t floor_count = position.y == 0 ? part_floor(made) : 0;
    *out = (smooth_chunk){made->vertices.items,
                          made->triangles.items,
                          (uint32_t)made->vertices.count,
                          (uint32_t)made->triangles.count,
                          floor_count,
                          world_chunk(world, position)->revision};
    return true;
}
