/* What the libFuzzer targets share. */
#pragma once

#include "world/world.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline void require(bool holds) {
    if (!holds)
        abort();
}

static inline void require_sound_surface(const crossing_list *surface) {
    for (uint32_t i = 0; i < surface->count; i++) {
        crossing item = surface->items[i];
        require(item.way < FACE_COUNT && item.exact > 0 && item.linear > 0);
        require(crossing_edge(item) < MAX_CROSSINGS);
        require(i == 0 || crossing_edge(item) > crossing_edge(surface->items[i - 1]));
    }
}

/* Its occupancy masks must agree with its voxels, and those must be in the palette. */
static inline void require_sound_chunk(const chunk *part, int colours) {
    region whole = chunk_region(CELL(0, 0, 0));
    require(chunk_get(part, 0, 0, 0) < colours);
    if (part->surface)
        require_sound_surface(part->surface);
    if (part->cells)
        FOR_EACH_CELL (at, whole) {
            voxel value = chunk_get(part, at.x, at.y, at.z);
            require(value < colours && (value != AIR) == (chunk_row(part, at.y, at.z) >> at.x & 1));
        }
}

typedef islet_world *world_parser(islet_engine *engine, const uint8_t *bytes, size_t size,
                                  islet_error *error);

/* A parser must give a sound world or a message, and leak nothing. */
static inline void try_parser(world_parser *parse, const uint8_t *bytes, size_t size) {
    islet_engine *engine = islet_engine_create(1, NULL);
    require(engine != NULL);
    engine->memory.byte_limit = 256 << 20;
    size_t held = engine->memory.bytes;
    islet_error error = {0};
    islet_world *world = parse(engine, bytes, size, &error);
    require(world || (error.status != ISLET_OK && error.message[0]));
    for (int i = 0; world && i < world_chunk_count(world); i++)
        require_sound_chunk(&world->chunks[i], world->palette.count);
    islet_world_destroy(world);
    require(engine->memory.bytes == held);
    islet_engine_destroy(engine);
}
