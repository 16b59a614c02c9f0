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

bool glass_layers_init(glass_layers *self, const islet_world *world) {
    *self = (glass_layers){.world = world, .count = 1};
    if (world->palette.strongest.glass == 0)
        return true;
    self->view = *world;
    self->view.chunks = NEW_ARRAY(&world->engine->memory, chunk, world_chunk_count(world));
    self->clearest = NEW_ARRAY(&world->engine->memory, uint8_t, world_chunk_count(world));
    if (!self->view.chunks || !self->clearest)
        return false;
    bool in_use[256] = {0};
    for (int i = 0; i < world_chunk_count(world); i++)
        self->clearest[i] = survey_chunk(world, &world->chunks[i], in_use);
    for (int glass = 1; glass < COUNT_OF(in_use); glass++)
        if (in_use[glass]) {
            self->count = min_int(self->count + 1, MOST_GLASS_LAYERS);
            self->limits[self->count - 1] = (uint8_t)glass;
        }
    return true;
}

/* Leaves it all air. */
static void clear_view(glass_layers *self) {
    for (int i = 0; self->view.chunks && i < world_chunk_count(self->world); i++) {
        chunk *part = &self->view.chunks[i];
        if (part->cells != self->world->chunks[i].cells)
            memory_free(part->cells);
        *part = (chunk){0};
    }
}

void glass_layers_free(glass_layers *self) {
    clear_view(self);
    memory_free(self->view.chunks);
    memory_free(self->clearest);
}

static bool is_near_glass_over(const glass_layers *self, cell position, int limit) {
    region around =
        region_overlap(region_grow(region_of_cell(position), 1), world_chunk_grid(self->world));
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
    clear_view(self);
    FOR_EACH_CELL (position, world_chunk_grid(world)) {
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
