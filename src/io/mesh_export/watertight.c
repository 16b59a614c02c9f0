/* Streams the watertight mesh through a sliding window of three slabs, a slab being the chunks
 * of one Z. Repairing a chunk needs the triangles of all its neighbours, so meshing runs one
 * slab ahead. */
#include "io/mesh_export/watertight.h"

#include "mesh/smooth_mesh.h"

#include <assert.h>

enum { SLABS = 3 };

typedef struct slab_window {
    const islet_world *world;
    allocator *memory;
    smooth_mesher *mesher; /* NULL for blocks */
    triangle_soup *soups;  /* of the last SLABS slabs, as meshed */
    triangle_soup near;    /* one chunk's triangles, then those that may touch them */
    triangle_soup repaired;
    bool merge;
    float offset;
    soup_sink *sink;
    void *context;
    bool stopped;
    progress_span progress;
    uint64_t steps_done; /* two for each chunk: meshing it, and sending it */
} slab_window;

static int soup_count(const islet_world *world) {
    return SLABS * world->grid.y * world->grid.x;
}

static triangle_soup *soup_at(const slab_window *self, cell position) {
    cell chunks = self->world->grid;
    return &self->soups[(position.z % SLABS * chunks.y + position.y) * chunks.x + position.x];
}

/* Empty past the world's end. */
static region slab_at(const islet_world *world, int z) {
    region slab = {CELL(0, 0, z), CELL(world->grid.x, world->grid.y, z + 1)};
    return region_overlap(slab, world_chunk_grid(world));
}

static bool report_step(slab_window *self) {
    return progress_report(self->progress, ++self->steps_done,
                           2 * (uint64_t)world_chunk_count(self->world));
}

/* ---- Meshing ---- */

static soup_triangle triangle_of(const smooth_chunk *mesh, triangle indices) {
    soup_triangle found;
    for (int i = 0; i < 3; i++)
        found.corners[i] = vec3_from(mesh->vertices[indices.corners[i]].position);
    return found;
}

static bool smooth_triangles(slab_window *self, cell position, triangle_soup *out) {
    smooth_chunk mesh;
    if (!smooth_mesher_run(self->mesher, position, &mesh))
        return false;
    for (uint32_t i = 0; i < mesh.triangle_count; i++)
        if (!APPEND(self->memory, *out, triangle_of(&mesh, mesh.triangles[i])))
            return false;
    return true;
}

static bool mesh_slab(slab_window *self, int z) {
    region slab = slab_at(self->world, z);
    FOR_EACH_CELL (position, slab) {
        triangle_soup *soup = soup_at(self, position);
        memory_free(soup->items);
        *soup = (triangle_soup){0};
        bool meshed = self->mesher ? smooth_triangles(self, position, soup)
                                   : watertight_blocks(self->world, position, self->merge, soup);
        if (!meshed || !report_step(self))
            return false;
    }
    return true;
}

/* ---- Repairing ---- */

typedef struct soup_bounds {
    vec3s min, max;
} soup_bounds;

static soup_bounds bounds_of(const triangle_soup *triangles) {
    assert(triangles->count > 0);
    soup_bounds box = {triangles->items[0].corners[0], triangles->items[0].corners[0]};
    for (size_t i = 0; i < triangles->count; i++)
        for (int corner = 0; corner < 3; corner++) {
            box.min = glms_vec3_minv(box.min, triangles->items[i].corners[corner]);
            box.max = glms_vec3_maxv(box.max, triangles->items[i].corners[corner]);
        }
    return box;
}

static bool bounds_hold(const soup_bounds *box, vec3s at) {
    return at.x >= box->min.x && at.x <= box->max.x && at.z >= box->min.z && at.z <= box->max.z &&
           at.y >= box->min.y && at.y <= box->max.y;
}

/* Adds to `near` each triangle that has an edge in the box. */
static bool gather_near(slab_window *self, const triangle_soup *soup, const soup_bounds *box) {
    for (size_t i = 0; i < soup->count; i++) {
        int inside = 0;
        for (int corner = 0; corner < 3; corner++)
            inside += bounds_hold(box, soup->items[i].corners[corner]);
        if (inside >= 2 && !APPEND(self->memory, self->near, soup->items[i]))
            return false;
    }
    return true;
}

static bool repair_chunk(slab_window *self, cell position) {
    const triangle_soup *own = soup_at(self, position);
    soup_bounds box = bounds_of(own);
    self->near.count = self->repaired.count = 0;
    if (!gather_near(self, own, &box))
        return false;
    region around =
        region_overlap(region_grow(region_of_cell(position), 1), world_chunk_grid(self->world));
    FOR_EACH_CELL (other, around)
        if (soup_at(self, other) != own && !gather_near(self, soup_at(self, other), &box))
            return false;
    assert(self->near.count >= own->count);
    return watertight_repair(&self->near, own->count, self->offset, self->memory, &self->repaired);
}

static bool send_slab(slab_window *self, int z) {
    region slab = slab_at(self->world, z);
    FOR_EACH_CELL (position, slab) {
        if (!report_step(self))
            return false;
        if (self->stopped || soup_at(self, position)->count == 0)
            continue;
        if (!repair_chunk(self, position))
            return false;
        self->stopped = !self->sink(self->context, &self->repaired);
    }
    return true;
}

static void window_free(slab_window *self) {
    for (int i = 0; self->soups && i < soup_count(self->world); i++)
        memory_free(self->soups[i].items);
    memory_free(self->soups);
    memory_free(self->near.items);
    memory_free(self->repaired.items);
    smooth_mesher_destroy(self->mesher);
}

bool watertight_stream(const islet_world *world, const islet_export_desc *desc, float offset,
                       progress_span progress, soup_sink *sink, void *context) {
    slab_window self = {
        world,        &world->engine->memory, .merge = desc->merge, .offset = offset,
        .sink = sink, .context = context,     .progress = progress};
    islet_surface surface = desc->surface;
    self.soups = NEW_ARRAY(self.memory, triangle_soup, soup_count(world));
    if (surface != ISLET_SURFACE_BLOCKS)
        self.mesher = smooth_mesher_create(world, surface);
    bool done =
        self.soups && (self.mesher || surface == ISLET_SURFACE_BLOCKS) && mesh_slab(&self, 0);
    for (int z = 0; done && !self.stopped && z < world->grid.z; z++)
        done = mesh_slab(&self, z + 1) && send_slab(&self, z);
    window_free(&self);
    return done;
}
