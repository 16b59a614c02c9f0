/* Bare samples, and the guesses at their layout. The first bytes also pick the options. */
#include "heightmap_fuzzer.h"

static islet_world *parse(islet_engine *engine, const uint8_t *bytes, size_t size,
                          islet_error *error) {
    if (size < 2)
        return parse_heightmap(engine, bytes, size, "N00E000.hgt", (islet_load_desc){0}, error);
    int width = bytes[1] % 16, sample_bytes = 1 << bytes[1] / 16 % 3;
    islet_load_desc desc = {.raw_type = (islet_raw_type)(bytes[0] % 5),
                            .byte_order = (islet_byte_order)(bytes[0] / 5 % 3),
                            .raw_width = width,
                            .raw_depth = width ? (int)size / width / sample_bytes : 0};
    return parse_heightmap(engine, bytes, size, "input.raw", desc, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    try_parser(parse, bytes, size);
    return 0;
}
