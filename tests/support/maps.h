/* What the heightmap tests share. */
#pragma once

#include "support.h"

#include "io/heightmap/heightmap.h"

typedef struct opened_map {
    islet_world *world; /* NULL on failure */
    elevation range;
    note remarks;
    islet_error error;
} opened_map;

/* With the sea left to its default. */
islet_load_desc map_desc(int height);

opened_map open_map_bytes(islet_engine *engine, const void *bytes, size_t size, const char *name,
                          islet_load_desc desc);
opened_map open_map_file(islet_engine *engine, const char *path, islet_load_desc desc);

/* The height of a column without its plants. */
int ground_top(const islet_world *world, int x, int z);
