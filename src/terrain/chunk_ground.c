/* Fills chunks from layered ground, a row of bytes at a time. */
#include "terrain/chunk_ground.h"

#include "base/simd.h"

/* Written without branches, so that the compiler makes vectors of it. */
static void fill_row(uint8_t *restrict row, const chunk_ground *area, int16_t y, int z) {
    uint8_t rock = area->strata[y], bedrock = area->bedrock_entry;
    for (int x = 0; x < CHUNK_SIDE; x++) {
        uint8_t surface = area->surface[z][x], beneath = area->beneath[z][x];
        uint8_t value = (int16_t)(y + 1) == area->top[z][x] ? surface : beneath;
        value = ((value == BANDED_ROCK) | (y < area->subsoil[z][x])) ? rock : value;
        value = y < area->bedrock[z][x] ? bedrock : value;
        row[x] = y < area->top[z][x] ? value : AIR;
    }
}

static void fill_layer(const chunk_ground *area, chunk_cells *cells, int y) {
    uint8_t(*rows)[CHUNK_SIDE] = cells_cubes(cells)->at[y & CHUNK_MASK];
    uint32_t *solid = cells->solid[y & CHUNK_MASK];
    if (y < area->lowest_bedrock || y >= area->highest_top) {
        bool is_air = y >= area->highest_top;
        memset(rows, is_air ? AIR : area->bedrock_entry, CHUNK_SIDE * sizeof *rows);
        memset(solid, is_air ? 0 : 0xff, CHUNK_SIDE * sizeof *solid);
        return;
    }
    for (int z = 0; z < CHUNK_SIDE; z++) {
        fill_row(rows[z], area, (int16_t)y, z);
        solid[z] = ~bytes_equal_to(rows[z], AIR);
    }
}

static bool fill_chunk(const chunk_ground *area, allocator *memory, chunk *part, int bottom) {
    if (bottom + CHUNK_SIDE <= area->lowest_bedrock) {
        chunk_fill(part, area->bedrock_entry);
        return true;
    }
    part->cells = cells_create(memory, false);
    for (int y = bottom; part->cells && y < bottom + CHUNK_SIDE; y++)
        fill_layer(area, part->cells, y);
    return part->cells != NULL;
}

bool chunk_ground_fill(const chunk_ground *area, islet_world *world, int chunk_x, int chunk_z) {
    for (int y = 0; y * CHUNK_SIDE < area->highest_top; y++) {
        chunk *part = &world->chunks[world_chunk_index(world, CELL(chunk_x, y, chunk_z))];
        if (!fill_chunk(area, &world->engine->memory, part, y * CHUNK_SIDE))
            return false;
    }
    return true;
}
