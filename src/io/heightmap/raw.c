/* Heightmaps that are bare 16-bit samples: SRTM's .hgt tiles, and .r16 or .raw files. */
#include "io/heightmap/height_file.h"

static bool read_rows(height_file *file, task *work) {
    item_range rows = height_file_rows(file, work);
    for (int z = rows.first; z < rows.end; z++) {
        reader in = file->in;
        reader_skip(&in, 2 * (uint64_t)z * (uint64_t)file->width);
        for (int x = 0; x < file->width; x += SAMPLE_RUN) {
            double run[SAMPLE_RUN];
            int count = min_int(SAMPLE_RUN, (int)file->width - x);
            for (int i = 0; i < count; i++)
                run[i] = file->is_16_bit ? read_u16le(&in) : (int16_t)read_big_endian(&in, 2);
            sampler_add(&file->samples, x, z, run, count);
        }
    }
    return true;
}

static bool set_size(height_file *file, int64_t width, int64_t depth) {
    file->width = width;
    file->depth = depth;
    file->read = read_rows;
    return true;
}

bool hgt_open(height_file *file, islet_error *error) {
    static const int64_t sizes[][2] = {{1201, 1201}, {3601, 3601}, {1801, 3601}};
    file->units = UNITS_METRES;
    file->no_data = INT16_MIN;
    for (int i = 0; i < COUNT_OF(sizes); i++)
        if (2 * sizes[i][0] * sizes[i][1] == (int64_t)file->in.end)
            return set_size(file, sizes[i][0], sizes[i][1]);
    return fail(error, ISLET_ERROR_CORRUPT,
                "%zu bytes are not an SRTM tile of 1201x1201 or 3601x3601: it may be cut short",
                file->in.end);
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
    return set_size(file, width, depth);
}
