/* ESRI's ASCII grids. The same text is also read as a .prj file. */
#include "heightmap_fuzzer.h"

#include "io/heightmap/projection.h"

static islet_world *parse(islet_engine *engine, const uint8_t *bytes, size_t size,
                          islet_error *error) {
    return parse_heightmap(engine, bytes, size, "input.asc", (islet_load_desc){0}, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    projection units = projection_parse((span){(const char *)bytes, (const char *)bytes + size});
    require(units.ground_unit >= 0 && units.height_unit >= 0);
    try_parser(parse, bytes, size);
    return 0;
}
