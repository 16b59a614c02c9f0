/* Measures a tile by climbing its layers until one has a gap. */
#include "scene/ground_map.h"

enum { TILES_PER_CHUNK = CHUNK_SIDE / GROUND_TILE };

bool ground_init(ground_map *ground, const islet_world *world) {
    *ground = (ground_map){.world = world, .width = world->grid.x * TILES_PER_CHUNK};
    ground->heights = NEW_ARRAY(&world->engine->memory, uint16_t,
                                ground->width * world->grid.z * TILES_PER_CHUNK);
    return ground->heights != NULL;
}

void ground_free(ground_map *ground) {
    memory_free(ground->heights);
}

/* How many of a chunk's layers, from the bottom, are solid all over the tile at column (x, z). */
static int full_layers(const chunk *part, int x, int z) {
    if (!part->cells)
        return part->fill == AIR ? 0 : CHUNK_SIDE;
    for (int y = 0; y < CHUNK_SIDE; y++) {
        uint32_t gaps = 0;
        for (int row = z; row < z + GROUND_TILE; row++)
            gaps |= ~part->cells->solid[y][row];
        if (gaps & bit_run(x, GROUND_TILE))
            return y;
    }
    return CHUNK_SIDE;
}

void ground_measure_chunk(ground_map *ground, cell position) {
    for (int i = 0; i < TILES_PER_CHUNK * TILES_PER_CHUNK; i++) {
        int x = i % TILES_PER_CHUNK, z = i / TILES_PER_CHUNK;
        uint16_t *kept = &ground->heights[(position.z * TILES_PER_CHUNK + z) * ground->width +
                                          position.x * TILES_PER_CHUNK + x];
        int height = position.y * CHUNK_SIDE;
        if (*kept < height)
            continue; /* there is a gap lower down */
        for (cell at = position; height == at.y * CHUNK_SIDE && at.y < ground->world->grid.y;
             at.y++)
            height += full_layers(world_chunk(ground->world, at), x * GROUND_TILE, z * GROUND_TILE);
        *kept = (uint16_t)height;
    }
}

int ground_lowest(const ground_map *ground, region columns) {
    int lowest = ground->world->size.y;
    for (int z = columns.min.z / GROUND_TILE; z * GROUND_TILE < columns.max.z; z++)
        for (int x = columns.min.x / GROUND_TILE; x * GROUND_TILE < columns.max.x; x++)
            lowest = min_int(lowest, ground->heights[z * ground->width + x]);
    return lowest;
}
