/* The MagicaVoxel reader. */
#include "fuzzer.h"

#include "io/vox.h"

static islet_world *parse(islet_engine *engine, const uint8_t *bytes, size_t size,
                          islet_error *error) {
    note remarks = {0};
    return vox_parse(engine, bytes, size, &remarks, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    try_parser(parse, bytes, size);
    return 0;
}
