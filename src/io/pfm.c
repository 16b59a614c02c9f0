/* A Portable Float Map is a line of text and then raw floats. `islet render` writes depth in it. */
#include "io/pfm.h"

#include "base/os/file.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "Islet needs a little-endian machine");

bool pfm_save(const float *values, int width, int height, const char *path, islet_error *error) {
    output_file file;
    if (!output_open(&file, path, error))
        return false;
    fprintf(file.stream, "Pf\n%d %d\n-1.0\n", width, height); /* negative means little-endian */
    for (int y = height - 1; y >= 0; y--)
        fwrite(values + (size_t)y * (size_t)width, sizeof *values, (size_t)width, file.stream);
    return output_commit(&file, error);
}
