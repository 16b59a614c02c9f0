/* Makes assets/valley-height.png and assets/valley-colour.png, which tile without a seam. */
#include "valley.h"

#include "base/os/file.h"

#include <png.h>

/* Heights are kept to half a voxel or so, as finer steps would only make the file larger. */
enum { LEVELS = 511 };

/* Not by libpng's simple writer, which would mark 16 bits as linear light, for readers to bend. It
 * has no handler for errors, so one ends the program with libpng's message. */
static void encode(FILE *stream, int bits, int colour_type, const uint8_t *bytes) {
    png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop header = png_create_info_struct(writer);
    png_init_io(writer, stream);
    png_set_compression_level(writer, 9);
    png_set_IHDR(writer, header, SIDE, SIDE, bits, colour_type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(writer, header);
    for (size_t row = 0; row < SIDE; row++)
        png_write_row(writer, bytes + row * png_get_rowbytes(writer, header));
    png_write_end(writer, header);
    png_destroy_write_struct(&writer, &header);
}

static bool write_png(const char *path, int bits, int colour_type, const void *bytes) {
    islet_error error;
    output_file file;
    if (output_open(&file, path, &error)) {
        encode(file.stream, bits, colour_type, bytes);
        if (output_commit(&file, &error))
            return true;
    }
    fprintf(stderr, "%s\n", error.message);
    return false;
}

int main(int argc, char **argv) {
    static valley land;
    static uint8_t greys[AREA][2], colours[AREA][3];
    if (argc != 3) {
        fputs("usage: make-valley HEIGHT.png COLOUR.png\n", stderr);
        return 2;
    }
    raise_land(&land);
    paint_land(&land);
    for (int cell = 0; cell < AREA; cell++) {
        float share = clamp(land.height[cell] / HIGHEST, 0, 1);
        int grey = (int)(share * LEVELS + 0.5f) * (65536 / (LEVELS + 1));
        greys[cell][0] = (uint8_t)(grey >> 8), greys[cell][1] = (uint8_t)grey;
        for (int channel = 0; channel < 3; channel++)
            colours[cell][channel] = (uint8_t)(land.colour[cell] >> (16 - 8 * channel));
    }
    return !(write_png(argv[1], 16, PNG_COLOR_TYPE_GRAY, greys) &&
             write_png(argv[2], 8, PNG_COLOR_TYPE_RGB, colours));
}
