/* Heightmaps in .gz and .zip files. */
#include "heightmap_fuzzer.h"

static islet_world *parse(islet_engine *engine, const uint8_t *bytes, size_t size,
                          islet_error *error) {
    return parse_heightmap(engine, bytes, size, "input.raw.gz", (islet_load_desc){0}, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    try_parser(parse, bytes, size);
    return 0;
}
