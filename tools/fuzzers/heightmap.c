/* The readers of images and TIFF, and all that follows them. A signature picks the format. */
#include "heightmap_fuzzer.h"

static islet_world *parse(islet_engine *engine, const uint8_t *bytes, size_t size,
                          islet_error *error) {
    islet_load_desc desc = {.encoding = size % 2 ? ISLET_ENCODING_GREY : ISLET_ENCODING_AUTO};
    return parse_heightmap(engine, bytes, size, "input.tga", desc, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    try_parser(parse, bytes, size);
    return 0;
}
