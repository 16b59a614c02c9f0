/* A chunk as runs of like voxels up each column, which is what a .islet file compresses. */
#pragma once

#include "io/reader.h"
#include "world/chunk.h"

#include <islet/islet.h>

enum { MAX_RUNS_BYTES = 3 * sizeof(byte_cube) };

/* Returns their size, or 0 if every voxel is the same. */
size_t runs_encode(const chunk_cells *cells, uint8_t runs[MAX_RUNS_BYTES]);

/* What a file's palette indices are in the world's palette. */
typedef struct palette_map {
    voxel *entries;
    size_t count; /* air among them */
} palette_map;

bool palette_map_find(const palette_map *map, unsigned index, voxel *entry, islet_error *error);

/* Into a chunk of air. On failure it may be left with arrays, for its owner to free. */
bool runs_decode(reader runs, const palette_map *map, allocator *memory, chunk *part,
                 islet_error *error);
