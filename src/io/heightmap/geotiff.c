/* TIFF and GeoTIFF heightmaps. Only the blocks in the window are read. They go in rounds, in which
 * a few are decoded and sampled in parallel. */
#include "io/heightmap/encoding.h"
#include "io/heightmap/geotiff_pixels.h"

enum { MAX_READERS = 16, READERS_PER_THREAD = 4, READERS_BUDGET = 96 << 20 };
enum { SMALLEST_PARALLEL_BLOCK = 16 << 10 }; /* in bytes */

/* Reads one block in each round. */
typedef struct block_reader {
    tiff_cursor cursor;
    sampler samples;    /* a fork of the file's */
    sample_window part; /* of the block that is in the window, as the file is laid out */
    uint64_t coloured;  /* pixels so far */
    bool was_read;
    islet_error error;
    pixel_run run;
} block_reader;

typedef struct tiff_state {
    tiff_image image;
    bool is_in_colour;
    block_reader *readers;
    int reader_count;
} tiff_state;

bool geotiff_recognises(reader in) {
    uint64_t start = read_big_endian(&in, 4);
    return start == 0x49492a00 || start == 0x49492b00 || start == 0x4d4d002a || start == 0x4d4d002b;
}

/* ---- From pixels to heights ---- */

/* As in GDAL, a colour has no data if all three of its bands have that value. */
static void heights_from_colours(block_reader *self, islet_encoding encoding, int count) {
    const tiff_image *tiff = self->cursor.image;
    double no_data = tiff->palette[0] ? (double)NAN : tiff->geo.no_data;
    double *red = self->run[0], *green = self->run[1], *blue = self->run[2];
    bool is_wide = tiff->layout.bits > 8;
    for (int i = 0; i < count; i++) {
        if (isnan(red[i]) || (red[i] == no_data && green[i] == no_data && blue[i] == no_data)) {
            red[i] = NAN;
            continue;
        }
        const unsigned rgb[3] = {(unsigned)red[i], (unsigned)green[i], (unsigned)blue[i]};
        red[i] = encoding_height(rgb, encoding, is_wide);
        self->coloured += is_coloured(rgb, is_wide);
    }
}

/* A half float cannot hold -9999, and programs round it either way. */
static void void_rounded_no_data(double *heights, int count, double no_data) {
    for (int i = 0; fabs(no_data) > 2048 && i < count; i++)
        if (fabs(heights[i] - no_data) < fabs(no_data) / 1024)
            heights[i] = NAN;
}

static void reverse(double *values, int count) {
    for (int i = 0; i < count / 2; i++) {
        double kept = values[i];
        values[i] = values[count - 1 - i];
        values[count - 1 - i] = kept;
    }
}

/* From how the file is laid out to having north-west first, or back. */
static sample_window flipped(const tiff_image *tiff, sample_window window) {
    if (tiff->flips.x)
        window.x = tiff->layout.width - window.x - window.width;
    if (tiff->flips.z)
        window.z = tiff->layout.depth - window.z - window.depth;
    return window;
}

static void sample_run(const height_file *file, block_reader *self, int x, int z, int count) {
    const tiff_state *state = file->state;
    const tiff_image *tiff = &state->image;
    double *heights = self->run[CHANNEL_FIRST];
    if (state->is_in_colour)
        heights_from_colours(self, file->desc->encoding, count);
    if (tiff->layout.format == SAMPLEFORMAT_IEEEFP && tiff->layout.bits == 16)
        void_rounded_no_data(heights, count, self->samples.no_data[0]);
    if (tiff->flips.x)
        reverse(heights, count);
    sample_window place = flipped(tiff, (sample_window){x, z, count, 1});
    sampler_add(&self->samples, place.x, place.z, heights, count);
}

static bool sample_part(const height_file *file, block_reader *self) {
    sample_window part = self->part;
    sampler_start_block(&self->samples, flipped(self->cursor.image, part));
    for (int z = part.z; z < part.z + part.depth; z++)
        for (int x = part.x; x < part.x + part.width; x += SAMPLE_RUN) {
            int count = min_int(SAMPLE_RUN, part.x + part.width - x);
            if (!tiff_cursor_read(&self->cursor, x, z, count, self->run, &self->error))
                return false;
            sample_run(file, self, x, z, count);
        }
    return true;
}

/* ---- Blocks ---- */

/* The blocks that a window touches, counted in blocks. */
static sample_window blocks_under(const tiff_layout *layout, sample_window window) {
    int x = window.x / layout->block_width, z = window.z / layout->block_depth;
    return (sample_window){x, z, divide_up(window.x + window.width, layout->block_width) - x,
                           divide_up(window.z + window.depth, layout->block_depth) - z};
}

/* What the window has of one of those blocks. */
static sample_window part_of(const tiff_layout *layout, sample_window window, int index) {
    sample_window blocks = blocks_under(layout, window);
    int west = (blocks.x + index % blocks.width) * layout->block_width;
    int north = (blocks.z + index / blocks.width) * layout->block_depth;
    int x = max_int(west, window.x), z = max_int(north, window.z);
    return (sample_window){x, z, min_int(west + layout->block_width, window.x + window.width) - x,
                           min_int(north + layout->block_depth, window.z + window.depth) - z};
}

/* Scanlines can only be decoded in order. */
static int count_readers(const tiff_image *tiff, const sampler *samples, int threads) {
    const tiff_layout *layout = &tiff->layout;
    if (threads == 1 || layout->kind == BLOCK_SCANLINES || tiff->mask.kind == BLOCK_SCANLINES ||
        layout->row_bytes * (size_t)layout->block_depth < SMALLEST_PARALLEL_BLOCK)
        return 1;
    size_t planes = layout->is_planar ? (size_t)min_int(layout->bands, CHANNEL_MASK) : 1;
    size_t bytes = planes * layout->decoder_bytes + tiff->mask.decoder_bytes +
                   sampler_fork_bytes(samples, layout->block_width, layout->block_depth);
    int wanted = min_int(READERS_PER_THREAD * threads, MAX_READERS);
    return max_int(min_int(wanted, (int)(READERS_BUDGET / bytes)), 1);
}

static void close_readers(tiff_state *state) {
    for (int i = 0; state->readers && i < state->reader_count; i++) {
        tiff_cursor_close(&state->readers[i].cursor);
        sampler_free_fork(&state->readers[i].samples);
    }
    memory_free(state->readers);
    state->readers = NULL;
}

static bool open_readers(height_file *file, task *work, int blocks) {
    tiff_state *state = file->state;
    const tiff_layout *layout = &state->image.layout;
    int threads = jobs_thread_count(work->engine->jobs);
    state->reader_count = min_int(count_readers(&state->image, &file->samples, threads), blocks);
    state->readers = NEW_ARRAY(file->memory, block_reader, state->reader_count);
    if (!state->readers)
        return fail_memory(&work->error, "a TIFF file");
    for (block_reader *one = state->readers; one < state->readers + state->reader_count; one++) {
        if (!tiff_cursor_open(&one->cursor, file->memory, &state->image, &work->error))
            return false;
        if (!sampler_fork(&file->samples, &one->samples, file->memory, layout->block_width,
                          layout->block_depth))
            return fail_memory(&work->error, "a TIFF file");
    }
    return true;
}

static void read_part(void *context, int item, int worker) {
    (void)worker;
    const height_file *file = context;
    block_reader *self = &((tiff_state *)file->state)->readers[item];
    self->was_read = sample_part(file, self);
}

static bool read_round(height_file *file, task *work, sample_window window, int first, int count) {
    tiff_state *state = file->state;
    for (int i = 0; i < count; i++)
        state->readers[i].part = part_of(&state->image.layout, window, first + i);
    parallel_for(work->engine->jobs, count, read_part, file);
    for (int i = 0; i < count; i++) {
        if (!state->readers[i].was_read) {
            work->error = state->readers[i].error;
            return false;
        }
        sampler_join_block(&file->samples, &state->readers[i].samples);
    }
    return true;
}

static bool check_grey(const height_file *file, islet_error *error) {
    const tiff_state *state = file->state;
    const sampler *samples = &file->samples;
    uint64_t coloured = 0, area = (uint64_t)samples->window.width * (uint64_t)samples->window.depth;
    for (int i = 0; i < state->reader_count; i++)
        coloured += state->readers[i].coloured;
    return encoding_check_grey(file->desc->encoding, coloured, area - samples->range.voids, error);
}

static bool read_blocks(height_file *file, task *work) {
    tiff_state *state = file->state;
    const tiff_layout *layout = &state->image.layout;
    sample_window window = flipped(&state->image, file->samples.window);
    sample_window blocks = blocks_under(layout, window);
    int64_t total = (int64_t)blocks.width * blocks.depth;
    if (total > INT32_MAX)
        return fail_tiff(&state->image.handle, &work->error);
    if (!state->readers && !open_readers(file, work, (int)total))
        return false;
    int round = state->reader_count;
    size_t cost = (size_t)layout->block_width * (size_t)layout->block_depth * (size_t)round;
    item_range batch = task_next_batch(work, (int)total, raster_batch_size(cost) * round);
    for (int first = batch.first; first < batch.end; first += round)
        if (!read_round(file, work, window, first, min_int(round, batch.end - first)))
            return false;
    if (!check_grey(file, &work->error))
        return false;
    if (batch.end == total) {
        for (int i = 0; i < round; i++)
            sampler_join_histogram(&file->samples, &state->readers[i].samples);
        close_readers(state);
    }
    return true;
}

/* ---- Opening ---- */

static bool is_placed(const geo_metadata *geo) {
    return geo->has_geotransform || geo->has_geo_keys;
}

/* A GIS keeps heights under a palette, and often leaves three bands of bytes unlabelled. */
static bool should_be_in_colour(const tiff_image *tiff, islet_encoding encoding) {
    const tiff_layout *layout = &tiff->layout;
    if (layout->format != SAMPLEFORMAT_UINT || layout->bits > 16)
        return false;
    if (encoding != ISLET_ENCODING_AUTO || layout->photometric == PHOTOMETRIC_RGB)
        return true;
    return layout->photometric == PHOTOMETRIC_PALETTE
               ? !is_placed(&tiff->geo)
               : layout->bits == 8 && tiff_image_bands(tiff) == 3;
}

static void describe_values(height_file *file, const tiff_image *tiff) {
    const tiff_layout *layout = &tiff->layout;
    const geo_metadata *geo = &tiff->geo;
    bool has_units = is_placed(geo) || geo->height_unit > 0 || geo->scale != 1 || geo->offset != 0;
    file->units = has_units || layout->format != SAMPLEFORMAT_UINT ? UNITS_METRES : UNITS_NONE;
    file->is_unitless_if_small = !has_units;
    file->is_float_32 = layout->format == SAMPLEFORMAT_IEEEFP && layout->bits == 32;
    file->no_data = geo->no_data;
    geo_describe_heights(geo, file);
    if (tiff_image_bands(tiff) > 1)
        note_add(file->remarks, "took the first of its %d bands (gdal_translate -b picks another)",
                 tiff_image_bands(tiff));
    if (layout->photometric == PHOTOMETRIC_PALETTE)
        note_add(file->remarks,
                 "took its values, and not its palette's colours (`encoding` grey takes those)");
}

static void close_tiff(void *context) {
    tiff_state *state = context;
    close_readers(state);
    tiff_image_close(&state->image);
}

bool geotiff_open(height_file *file, islet_error *error) {
    tiff_state *state = NEW(file->memory, tiff_state);
    if (!state)
        return fail_memory(error, "a TIFF file");
    file->state = state;
    file->read = read_blocks;
    file->close = close_tiff;
    tiff_image *tiff = &state->image;
    bool is_on_disk = input_is_file(&file->whole);
    input source = is_on_disk ? file->whole : input_of_bytes(file->in.bytes, file->in.end);
    if (!tiff_image_open(tiff, file->memory, source, is_on_disk ? file->path : NULL, file->remarks,
                         error))
        return false;
    file->width = tiff->layout.width;
    file->depth = tiff->layout.depth;
    geo_describe_ground(&tiff->geo, file);

    islet_encoding encoding = file->desc->encoding;
    state->is_in_colour = should_be_in_colour(tiff, encoding) && tiff_image_use_colour(tiff);
    if (encoding_is_packed(encoding) && !state->is_in_colour)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "that `encoding` needs RGB, but the TIFF file holds plain numbers");
    if (state->is_in_colour)
        file->units = encoding_is_packed(encoding) ? UNITS_METRES : UNITS_NONE;
    else
        describe_values(file, tiff);
    return true;
}
