/* The rasteriser's list of meshes. The work is in rasteriser_kernel.c. */
#include "render/cpu/rasteriser.h"

raster_projection perspective_projection(const raster_camera *camera) {
    raster_projection made = {.origin = camera->eye};
    for (int axis = 0; axis < 3; axis++) {
        vec3s to = raster_project(camera, VEC3(axis == 0, axis == 1, axis == 2));
        for (int part = 0; part < POINT_PARTS; part++)
            made.rows[part].raw[axis] = to.raw[min_int(part, PART_W)];
    }
    return made;
}

void rasteriser_begin(rasteriser *self, islet_engine *engine, const raster_projection *projection,
                      pixel_box window) {
    self->engine = engine;
    self->projection = *projection;
    self->window = window;
    self->meshes.count = self->clusters.count = 0;
}

void rasteriser_free(rasteriser *self) {
    memory_free(self->meshes.items);
    memory_free(self->clusters.items);
}

bool rasteriser_reserve(rasteriser *self, size_t meshes, size_t triangles) {
    allocator *memory = &self->engine->memory;
    return LIST_RESERVE(memory, self->meshes, meshes) &&
           LIST_RESERVE(memory, self->clusters, meshes + triangles / CLUSTER_TRIANGLES);
}

bool rasteriser_add(rasteriser *self, const smooth_vertex *vertices, const triangle *triangles,
                    uint32_t count) {
    if (count == 0)
        return true;
    if (!rasteriser_reserve(self, 1, count))
        return false;
    self->meshes.items[self->meshes.count++] =
        (raster_mesh){vertices, triangles, count, .first_cluster = self->clusters.count};
    self->clusters.count += (count + CLUSTER_TRIANGLES - 1) / CLUSTER_TRIANGLES;
    return true;
}

static void bin_one(void *context, int item, int worker) {
    (void)worker;
    rasteriser *self = context;
    KERNEL_FOR(self->engine->cpu, bin_mesh)(self, &self->meshes.items[item]);
}

void rasteriser_bin(rasteriser *self) {
    parallel_for(self->engine->jobs, (int)self->meshes.count, bin_one, self);
}
