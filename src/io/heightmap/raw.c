/* Heightmaps that are bare 16-bit samples: SRTM's .hgt tiles, and .r16 or .raw files. */
#include "io/heightmap/height_file.h"

static bool read_hgt_rows(height_file *file, task *work) {
    item_range rows = height_file_rows(file, work);
    for (float *at = raster_row(&file->map, rows.first); at < raster_row(&file->map, rows.end);
         at++) {
        int16_t metres = (int16_t)read_big_endian(&file->in, 2);
        *at = elevation_add(&file->range, metres == INT16_MIN ? (double)NAN : metres);
    }
    return true;
}

bool hgt_open(height_file *file, islet_error *error) {
    static const int64_t sizes[][2] = {{1201, 1201}, {3601, 3601}, {1801, 3601}};
    file->units = UNITS_METRES;
    file->read = read_hgt_rows;
    for (int i = 0; i < COUNT_OF(sizes); i++)
        if (2 * sizes[i][0] * sizes[i][1] == (int64_t)file->in.end)
            return height_file_size(file, sizes[i][0], sizes[i][1], error);
    return fail(error, ISLET_ERROR_CORRUPT,
                "%zu bytes are not an SRTM tile of 1201x1201 or 3601x3601: it may be cut short",
                file->in.end);
}

static bool read_r16_rows(height_file *file, task *work) {
    item_range rows = height_file_rows(file, work);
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
                    "it has %lld bytes, but " RAW_SIZE_FIELDS " %dx%d needs %lld", (long long)size,
                    (int)width, (int)depth, 2 * (long long)(width * depth));
    if (width == 0)
        width = depth = (int64_t)sqrt((double)size / 2);
    if (2 * width * depth != size)
        return fail(error, ISLET_ERROR_CORRUPT,
                    "%lld bytes are not a square of 16-bit samples: it is cut short, or "
                    "needs " RAW_SIZE_FIELDS,
                    (long long)size);
    file->is_16_bit = true;
    file->read = read_r16_rows;
    return height_file_size(file, width, depth, error);
}
