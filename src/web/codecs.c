/* In place of the readers whose libraries no package has for WebAssembly. A page knows such a file
 * only to say what to do with it. */
#include "io/heightmap/readers.h"
#include "io/image/webp.h"

static bool refuse(const char *format, const char *advice, islet_error *error) {
    return fail(error, ISLET_ERROR_LIMIT, "this page cannot open %s. %s", format, advice);
}

bool webp_decode(allocator *memory, reader in, decoded_image *result, islet_error *error) {
    (void)memory, (void)in, (void)result;
    return refuse("WebP", "Open it in the desktop program, or convert it to PNG", error);
}

bool exr_open(height_file *file, islet_error *error) {
    (void)file;
    return refuse("EXR", "Open it in the desktop program, or convert it to a 16-bit PNG", error);
}

bool gzip_unpack(height_file *file, islet_error *error) {
    (void)file;
    return refuse("a .gz file", "Unpack it first, or open it in the desktop program", error);
}

bool zip_unpack(height_file *file, islet_error *error) {
    (void)file;
    return refuse("a .zip file", "Unpack it first, or open it in the desktop program", error);
}

/* It starts with its byte order, and then 42 in that order, or 43 for BigTIFF. */
bool geotiff_recognises(reader in) {
    uint16_t order = read_u16le(&in);
    uint64_t version = order == 0x4d4d ? read_big_endian(&in, 2) : read_u16le(&in);
    return (order == 0x4949 || order == 0x4d4d) && (version == 42 || version == 43);
}

static bool refuse_tiff(islet_error *error) {
    return refuse(
        "TIFF",
        "Open it in the desktop program and save it as .islet, or convert it to a 16-bit PNG",
        error);
}

bool geotiff_open(height_file *file, islet_error *error) {
    (void)file;
    return refuse_tiff(error);
}

bool tiff_read_colours(allocator *memory, reader in, image *picture, islet_error *error) {
    (void)memory, (void)in, (void)picture;
    return refuse_tiff(error);
}
