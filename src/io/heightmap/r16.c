#include "io/heightmap/r16.h"

static bool read_rows(height_file *file, islet_error *error) {
    (void)error;
    row_span rows = height_file_rows(file);
    for (float *at = raster_row(&file->map, rows.first); at < raster_row(&file->map, rows.end);
         at++)
        *at = elevation_add(&file->range, read_u16le(&file->in));
    return true;
}

bool r16_open(height_file *file, islet_error *error) {
    int64_t size = (int64_t)file->in.end, width = file->desc->raw_width,
            depth = file->desc->raw_depth;
    if (width > 0 && 2 * width * depth != size)
        return fail(error, ISLET_ERROR_CORRUPT,
                    "it has %lld bytes, but --raw-size %dx%d needs %lld", (long long)size,
                    (int)width, (int)depth, 2 * (long long)(width * depth));
    if (width == 0)
        width = depth = (int64_t)sqrt((double)size / 2);
    if (2 * width * depth != size)
        return fail(error, ISLET_ERROR_CORRUPT,
                    "%lld bytes are not a square of 16-bit samples: it is cut short, or needs "
                    "--raw-size WxH",
                    (long long)size);
    file->is_16_bit = true;
    file->read = read_rows;
    return height_file_size(file, width, depth, error);
}
