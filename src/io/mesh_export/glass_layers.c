/* Peels a world's glass. A view shares the world's chunks, and copies only those that lose voxels.
 */
#include "io/mesh_export/glass_layers.h"

static uint8_t glass_of(const islet_world *world, voxel entry) {
    return world->palette.finishes[entry].glass;
}

/* Marks each amount of glass in a chunk, and returns the greatest. */
static uint8_t survey_chunk(const islet_world *world, const chunk *part, bool in_use[256]) {
    const chunk_cells *cells = part->cells;
    uint8_t most = glass_of(world, chunk_get(part, 0, 0, 0));
    in_use[most] = true;
    for (int column = 0; cells && column < CHUNK_SIDE * CHUNK_SIDE; column++) {
        int x = column % CHUNK_SIDE, z = column / CHUNK_SIDE;
        for (int y = 0; !cells_column_repeats(cells, x, z) && y < CHUNK_SIDE; y++) {
            uint8_t glass = glass_of(world, chunk_get(part, x, y, z));
            in_use[glass] = true;
            most = glass > most ? glass : most;
        }
    }
    return most;
}

static bool allocate_arrays(glass_layers *self) {
    allocator *memory = &self->world->engine->memory;
    int count = world_chunk_count(self->world);
    if (!self->view.chunks)
        self->view.chunks = NEW_ARRAY(memory, chunk, count);
    if (!self->clearest)
        self->clearest = NEW_ARRAY(memory, uint8_t, count);
    if (!self->surveyed)
        self->surveyed = NEW_ARRAY(memory, uint64_t, count);
    return self->view.chunks && self->clearest && self->surveyed;
}

/* A chunk that had no glass, and has not changed, is not read again. */
static void survey(glass_layers *self, bool in_use[256]) {
    const islet_world *world = self->world;
    FOR_EACH_CELL (position, self->chunks) {
        int i = world_chunk_index(world, position);
        uint64_t revision = revision_tree_get(&world->chunk_revisions, i);
        if (self->clearest[i] > 0 || self->surveyed[i] != revision)
            self->clearest[i] = survey_chunk(world, &world->chunks[i], in_use);
        self->surveyed[i] = revision;
    }
}

bool glass_layers_find(glass_layers *self, const islet_world *world, region chunks) {
    self->world = world;
    self->chunks = region_overlap(chunks, world_chunk_grid(world));
    self->count = 1;
    if (world->palette.strongest.glass == 0)
        return true;
    if (!allocate_arrays(self))
        return false;
    chunk *own = self->view.chunks;
    self->view = *world;
    self->view.chunks = own;
    bool in_use[256] = {0};
    survey(self, in_use);
    for (int glass = 1; glass < COUNT_OF(in_use); glass++)
        if (in_use[glass]) {
            self->count = min_int(self->count + 1, MAX_GLASS_LAYERS);
            self->limits[self->count - 1] = (uint8_t)glass;
        }
    return true;
}

/* Leaves it all air. */
void glass_layers_drop_view(glass_layers *self) {
    if (self->count <= 1)
        return;
    FOR_EACH_CELL (position, self->chunks) {
        int i = world_chunk_index(self->world, position);
        chunk *part = &self->view.chunks[i];
        if (part->cells != self->world->chunks[i].cells)
            memory_free(part->cells);
        *part = (chunk){0};
    }
}

void glass_layers_free(glass_layers *self) {
    glass_layers_drop_view(self);
    memory_free(self->view.chunks);
    memory_free(self->clearest);
    memory_free(self->surveyed);
}

static bool is_near_glass_over(const glass_layers *self, cell position, int limit) {
    region around = region_overlap(region_grow(region_of_cell(position), 1), self->chunks);
    FOR_EACH_CELL (at, around)
        if (self->clearest[world_chunk_index(self->world, at)] > limit)
            return true;
    return false;
}

/* `part` shares the world's cells, and gets its own, without the voxels clearer than `limit`. */
static bool peel_chunk(const islet_world *world, chunk *part, int limit) {
    allocator *memory = &world->engine->memory;
    const chunk whole = *part;
    if (!whole.cells) {
        part->fill = AIR;
        return true;
    }
    part->cells = cells_unpacked(whole.cells, memory, whole.cells->is_wide);
    if (!part->cells)
        return false;
    for (int row = 0; row < CHUNK_SIDE * CHUNK_SIDE; row++) {
        int y = row / CHUNK_SIDE, z = row % CHUNK_SIDE;
        uint32_t clear = 0;
        FOR_EACH_BIT (x, chunk_row(&whole, y, z))
            clear |= (uint32_t)(glass_of(world, chunk_get(&whole, x, y, z)) > limit) << x;
        if (!chunk_set_row(part, memory, y, z, clear, AIR))
            return false;
    }
    chunk_compact(part, memory);
    return true;
}

/* After the first layer, chunks far from its glass are left as air: none of their faces is kept. */
const islet_world *glass_layers_view(glass_layers *self, int layer) {
    const islet_world *world = self->world;
    assert(layer < self->count);
    if (self->count == 1)
        return world;
    glass_layers_drop_view(self);
    FOR_EACH_CELL (position, self->chunks) {
        int index = world_chunk_index(world, position);
        if (layer > 0 && !is_near_glass_over(self, position, self->limits[layer - 1]))
            continue;
        self->view.chunks[index] = world->chunks[index];
        if (self->clearest[index] > self->limits[layer] &&
            !peel_chunk(world, &self->view.chunks[index], self->limits[layer]))
            return NULL;
    }
    return &self->view;
}
