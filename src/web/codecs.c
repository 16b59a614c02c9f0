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
