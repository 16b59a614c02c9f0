/* GeoTIFF's metadata as text, which a mutated TIFF file seldom reaches, and TIFF colour maps. The
 * heightmap target has the rest. */
#include "fuzzer.h"

#include "io/heightmap/geotiff_metadata.h"

static void try_text(span text) {
    geo_metadata geo = {.ground = SPACING_OTHER, .ground_unit = 1, .scale = 1};
    geo_parse_no_data(text, &geo);
    geo_parse_world_file(text, &geo);
    geo_parse_wkt(text, &geo);
    geo_parse_xml(text, &geo);
    require(geo.ground_unit > 0 && geo.height_unit >= 0);
    height_file file = {.width = 30, .depth = 20, .scale = 1};
    geo_describe_ground(&geo, &file);
    geo_describe_heights(&geo, &file);
}

static void try_colour_map(reader in) {
    allocator memory;
    image picture = {0};
    islet_error error = {0};
    allocator_init(&memory, 4 << 20);
    require(tiff_read_colours(&memory, in, &picture, &error) || error.message[0]);
    image_free(&picture);
    require(memory.bytes == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (geotiff_recognises(reader_of(bytes, size)))
        try_colour_map(reader_of(bytes, size));
    else
        try_text((span){(const char *)bytes, (const char *)bytes + size});
    return 0;
}
