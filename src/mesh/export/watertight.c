#include "mesh/export/watertight.h"

#include "mesh/export/block_facets.h"
#include "mesh/export/mend.h"
#include "mesh/smooth_mesh.h"

/* A slab is the chunks of one Z. Mending one needs those on both sides of it. */
enum { SLABS = 3 };

typedef struct stream {
    const islet_world *world;
    allocator *memory;
    smooth_mesher *mesher; /* NULL for blocks */
    facet_list *parts;     /* of the last SLABS slabs, unmended */
    facet_list near, mended;
    bool merge;
    float reach;
    facet_sink *sink;
    void *context;
    bool stopped;
} stream;

static int part_count(const islet_world *world) {
    return SLABS * world->grid.y * world->grid.x;
}

static facet_list *part_at(const stream *self, cell position) {
    cell chunks = self->world->grid;
    return &self->parts[(position.z % SLABS * chunks.y + position.y) * chunks.x + position.x];
}

/* Empty past the world's end. */
static region slab_at(const islet_world *world, int z) {
    region slab = {CELL(0, 0, z), CELL(world->grid.x, world->grid.y, z + 1)};
    return region_overlap(slab, world_chunk_grid(world));
}

/* ---- Meshing ---- */

static facet facet_of(const smooth_chunk *mesh, triangle indices) {
    facet found;
    for (int i = 0; i < 3; i++) {
        const float *at = mesh->vertices[indices.corners[i]].position;
        found.corners[i] = (vec3s){{at[0], at[1], at[2]}};
    }
    return found;
}

static bool smooth_facets(stream *self, cell position, facet_list *out) {
    smooth_chunk mesh;
    if (!smooth_mesher_run(self->mesher, position, &mesh))
        return false;
    for (uint32_t i = 0; i < mesh.triangle_count; i++)
        if (!APPEND(self->memory, *out, facet_of(&mesh, mesh.triangles[i])))
            return false;
    return true;
}

static bool mesh_slab(stream *self, int z) {
    region slab = slab_at(self->world, z);
    FOR_EACH_CELL (position, slab) {
        facet_list *part = part_at(self, position);
        memory_free(part->items);
        *part = (facet_list){0};
        if (!(self->mesher ? smooth_facets(self, position, part)
                           : block_facets(self->world, position, self->merge, part)))
            return false;
    }
    return true;
}

/* ---- Mending ---- */

typedef struct extent {
    vec3s min, max;
} extent;

static extent extent_of(const facet_list *facets) {
    extent box = {facets->items[0].corners[0], facets->items[0].corners[0]};
    for (size_t i = 0; i < facets->count; i++)
        for (int corner = 0; corner < 3; corner++) {
            box.min = glms_vec3_minv(box.min, facets->items[i].corners[corner]);
            box.max = glms_vec3_maxv(box.max, facets->items[i].corners[corner]);
        }
    return box;
}

static bool extent_holds(const extent *box, vec3s at) {
    return at.x >= box->min.x && at.x <= box->max.x && at.z >= box->min.z && at.z <= box->max.z &&
           at.y >= box->min.y && at.y <= box->max.y;
}

/* Takes each facet that has a side in the box. */
static bool gather(stream *self, const facet_list *part, const extent *box) {
    for (size_t i = 0; i < part->count; i++) {
        int inside = 0;
        for (int corner = 0; corner < 3; corner++)
            inside += extent_holds(box, part->items[i].corners[corner]);
        if (inside >= 2 && !APPEND(self->memory, self->near, part->items[i]))
            return false;
    }
    return true;
}

static bool mend_part(stream *self, cell position) {
    const facet_list *own = part_at(self, position);
    extent box = extent_of(own);
    self->near.count = self->mended.count = 0;
    if (!gather(self, own, &box))
        return false;
    region around =
        region_overlap(region_grow(region_of_cell(position), 1), world_chunk_grid(self->world));
    FOR_EACH_CELL (other, around)
        if (part_at(self, other) != own && !gather(self, part_at(self, other), &box))
            return false;
    return mend_facets(&self->near, own->count, self->reach, self->memory, &self->mended);
}

static bool send_slab(stream *self, int z) {
    region slab = slab_at(self->world, z);
    FOR_EACH_CELL (position, slab) {
        if (self->stopped || part_at(self, position)->count == 0)
            continue;
        if (!mend_part(self, position))
            return false;
        self->stopped = !self->sink(self->context, &self->mended);
    }
    return true;
}

static void stream_free(stream *self) {
    for (int i = 0; self->parts && i < part_count(self->world); i++)
        memory_free(self->parts[i].items);
    memory_free(self->parts);
    memory_free(self->near.items);
    memory_free(self->mended.items);
    smooth_mesher_destroy(self->mesher);
}

bool watertight_stream(const islet_world *world, const islet_export_desc *desc, float reach,
                       facet_sink *sink, void *context) {
    stream self = {world,          &world->engine->memory, .merge = desc->merge,
                   .reach = reach, .sink = sink,           .context = context};
    islet_surface surface = desc->surface;
    self.parts = NEW_ARRAY(self.memory, facet_list, part_count(world));
    if (surface != ISLET_SURFACE_BLOCKS)
        self.mesher = smooth_mesher_create(world, surface);
    bool done =
        self.parts && (self.mesher || surface == ISLET_SURFACE_BLOCKS) && mesh_slab(&self, 0);
    for (int z = 0; done && !self.stopped && z < world->grid.z; z++)
        done = mesh_slab(&self, z + 1) && send_slab(&self, z);
    stream_free(&self);
    return done;
}
