/* A Portable Float Map is a line of text and then raw floats. `islet render` writes depth in it. */
#include "io/pfm.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "Islet needs a little-endian machine");

bool pfm_write(const float *values, int width, int height, output_file *file,
               progress_span progress) {
    fprintf(file->stream, "Pf\n%d %d\n-1.0\n", width, height); /* negative means little-endian */
    for (int y = height - 1; y >= 0; y--) {
        fwrite(values + (size_t)y * (size_t)width, sizeof *values, (size_t)width, file->stream);
        output_write_behind(file);
        if (!progress_report(progress, (uint64_t)(height - y), (uint64_t)height))
            return false;
    }
    return true;
}
