/* Saves a picture in memory as PNG, by way of its rows. It stands apart from png.c, which the
 * browser's build replaces. */
#include "io/png.h"

static bool is_opaque(const image *picture) {
    uint32_t all = UINT32_MAX;
    for (size_t i = 0; i < image_area(picture); i++)
        all &= picture->pixels[i];
    return all >> 24 == 255;
}

static const void *row_of_image(const void *picture, int y) {
    return image_row(picture, y);
}

png_rows png_rows_of(const image *picture) {
    return (png_rows){picture->width, picture->height,
                      is_opaque(picture) ? PNG_OPAQUE : PNG_TRANSLUCENT, row_of_image, picture};
}

bool png_save(const image *picture, const char *path, islet_error *error) {
    png_rows rows = png_rows_of(picture);
    output_file file;
    return output_open(&file, path, error) &&
           output_close(&file, png_write(&rows, &file, progress_of(NULL), error), error);
}
