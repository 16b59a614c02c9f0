/* What the targets of the heightmap formats share. */
#pragma once

#include "fuzzer.h"

#include "io/heightmap/heightmap.h"

#include <math.h>

/* Into a small world, so that the time goes to the reader. */
static inline islet_world *parse_heightmap(islet_engine *engine, const uint8_t *bytes, size_t size,
                                           const char *name, islet_load_desc desc,
                                           islet_error *error) {
    engine->memory.byte_limit = 16 << 20;
    desc.size = 24;
    desc.sea_level = NAN;
    load_result result = {0};
    islet_task_finish(
        heightmap_task(engine, reader_of(bytes, size), (input){0}, name, &desc, &result), error);
    return result.world;
}
