#include "io/heightmap/hgt.h"

static bool read_rows(height_file *file, islet_error *error) {
    (void)error;
    row_span rows = height_file_rows(file);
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
    file->read = read_rows;
    for (int i = 0; i < COUNT_OF(sizes); i++)
        if (2 * sizes[i][0] * sizes[i][1] == (int64_t)file->in.end)
            return height_file_size(file, sizes[i][0], sizes[i][1], error);
    return fail(error, ISLET_ERROR_CORRUPT,
                "%zu bytes are not an SRTM tile of 1201x1201 or 3601x3601: it may be cut short",
                file->in.end);
}
