/* In place of io/heightmap/geotiff*.c. No package has libtiff for WebAssembly, so a page knows a
 * TIFF file only to say what to do with it. */
#include "io/heightmap/height_file.h"

/* It starts with its byte order, and then 42 in that order, or 43 for BigTIFF. */
bool geotiff_recognises(reader in) {
    uint16_t order = read_u16le(&in);
    uint64_t version = order == 0x4d4d ? read_big_endian(&in, 2) : read_u16le(&in);
    return (order == 0x4949 || order == 0x4d4d) && (version == 42 || version == 43);
}

static bool refuse(islet_error *error) {
    return fail(error, ISLET_ERROR_LIMIT,
                "a browser cannot open TIFF. Open it in the desktop program and save it as .islet, "
                "or convert it to a 16-bit PNG");
}

bool geotiff_open(height_file *file, islet_error *error) {
    (void)file;
    return refuse(error);
}

bool tiff_read_colours(allocator *memory, reader in, image *picture, islet_error *error) {
    (void)memory, (void)in, (void)picture;
    return refuse(error);
}
