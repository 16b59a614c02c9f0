/* Meshes a whole model chunk by chunk, twice: once to count, and once to sort the quads by face. */
#include "render/instances/model_mesh.h"

#include "mesh/block_mesh.h"

#include <string.h>

static void mesh_chunk(model_mesher *mesher, const islet_world *world, cell position,
                       uint32_t first[FACE_COUNT + 1]) {
    memset(first, 0, (FACE_COUNT + 1) * sizeof *first);
    block_mesher *mesh = KERNEL_FOR(world->engine->cpu, mesh_blocks);
    if (may_have_faces(world, position))
        mesh(world, position, &mesher->patterns, mesher->quads, first);
}

void model_mesh_count(model_mesher *mesher, const islet_world *world,
                      uint32_t first[FACE_COUNT + 1]) {
    uint32_t in_chunk[FACE_COUNT + 1];
    memset(first, 0, sizeof in_chunk);
    FOR_EACH_CELL (position, world_chunk_grid(world)) {
        mesh_chunk(mesher, world, position, in_chunk);
        for (int face = 0; face <= FACE_COUNT; face++)
            first[face] += in_chunk[face];
    }
}

static void write_quad(const palette *colours, const block_quad *quad, model_vertex vertices[4]) {
    voxel entry = (voxel)(quad->corners[0] >> VERTEX_COLOUR);
    for (int i = 0; i < 4; i++)
        vertices[i] = (model_vertex){quad->corners[i], colours->colours[entry],
                                     finish_in_model(colours->finishes[entry])};
}

void model_mesh_write(model_mesher *mesher, const islet_world *world,
                      const uint32_t first[FACE_COUNT + 1], model_vertex *vertices) {
    uint32_t in_chunk[FACE_COUNT + 1], next[FACE_COUNT];
    memcpy(next, first, sizeof next);
    FOR_EACH_CELL (position, world_chunk_grid(world)) {
        mesh_chunk(mesher, world, position, in_chunk);
        for (const block_quad *quad = mesher->quads; quad < mesher->quads + in_chunk[FACE_COUNT];
             quad++)
            write_quad(&world->palette, quad, vertices + 4 * (size_t)next[quad_face(quad)]++);
    }
}

/* Two rows at a time. The lower layer of a pair gives only what the upper one lacks. */
static bool halve_chunk(islet_world *half, const chunk *part, cell origin) {
    for (int row = 0; row < CHUNK_SIDE * CHUNK_SIDE; row += 2) {
        int y = row / CHUNK_SIDE, z = row % CHUNK_SIDE;
        uint32_t near = chunk_row(part, y, z), both = near | chunk_row(part, y, z + 1);
        uint32_t above = y % 2 ? 0 : chunk_row(part, y + 1, z) | chunk_row(part, y + 1, z + 1);
        FOR_EACH_BIT (pair, (both | both >> 1) & ~(above | above >> 1) & 0x55555555) {
            int x = pair + (int)(~both >> pair & 1);
            voxel entry = chunk_get(part, x, y, z + (int)(~near >> x & 1));
            if (!world_set(half, cell_add(origin, CELL(x / 2, y / 2, z / 2)), entry))
                return false;
        }
    }
    return true;
}

islet_world *model_halved(const islet_world *world) {
    cell size = CELL((world->size.x + 1) / 2, (world->size.y + 1) / 2, (world->size.z + 1) / 2);
    islet_world *half = world_create(world->engine, size, NULL);
    if (!half)
        return NULL;
    palette_free(&half->palette);
    bool is_made = palette_copy(&half->palette, &world->palette, &world->engine->memory);
    FOR_EACH_CELL (position, world_chunk_grid(world)) {
        const chunk *part = world_chunk(world, position);
        if (is_made && !chunk_is_air(part))
            is_made = halve_chunk(half, part, cell_scaled(position, CHUNK_SIDE / 2));
    }
    if (is_made)
        return half;
    islet_world_destroy(half);
    return NULL;
}
