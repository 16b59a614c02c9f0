/* The heightmap readers and all that follows them. A signature picks the format, or else the size.
 */
#include "fuzzer.h"

#include "io/heightmap/heightmap.h"

#include <math.h>

static islet_world *parse(islet_engine *engine, const uint8_t *bytes, size_t size,
                          islet_error *error) {
    engine->memory.byte_limit = 16 << 20;
    islet_load_desc desc = {.size = 24, .encoding = ISLET_ENCODING_GREY, .sea_level = NAN};
    load_result result = {0};
    const char *name = size % 8 ? "input.tga" : "input.r16";
    task_finish(heightmap_task(engine, bytes, size, name, &desc, &result), error);
    return result.world;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    try_parser(parse, bytes, size);
    return 0;
}
