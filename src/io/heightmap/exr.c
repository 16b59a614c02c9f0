/* OpenEXR images, through that project's C library. A file is a grid of chunks that are compressed
 * apart: tiles, or bands of scanlines. One is held at a time. */
#include "io/heightmap/readers.h"

#include "base/os/text.h"

#include <OpenEXR/openexr.h>
#include <stdio.h>

/* As floats, with all its channels. */
#define LARGEST_CHUNK ((int64_t)256 << 20)

enum { FIRST_PART = 0 };

typedef struct exr_state {
    reader in;
    exr_context_t context;
    char complaint[200]; /* the library's latest */
    bool is_tiled;
    int top; /* the first scanline's number */
    int32_t chunk_width, chunk_depth;
    int channel;   /* that holds the heights */
    float *planes; /* a chunk, with one channel after another */
} exr_state;

/* ---- What the library calls ---- */

static int64_t read_at(exr_const_context_t context, void *state, void *to, uint64_t size,
                       uint64_t offset, exr_stream_error_func_ptr_t complain) {
    (void)context, (void)complain;
    reader in = ((exr_state *)state)->in;
    reader_skip(&in, offset);
    size_t count = size < reader_remaining(&in) ? (size_t)size : reader_remaining(&in);
    if (count > 0)
        memcpy(to, reader_rest(&in), count);
    return (int64_t)count;
}

static int64_t size_of(exr_const_context_t context, void *state) {
    (void)context;
    return (int64_t)((exr_state *)state)->in.end;
}

/* Without this, the library would print. */
static void keep_complaint(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)code;
    exr_state *state = NULL;
    if (context && exr_get_user_data(context, (void **)&state) == EXR_ERR_SUCCESS && state)
        snprintf(state->complaint, sizeof state->complaint, "%s", message);
}

static bool check(const exr_state *state, exr_result_t result, islet_error *error) {
    if (result == EXR_ERR_OUT_OF_MEMORY)
        return fail_memory(error, "an EXR image");
    return result == EXR_ERR_SUCCESS ||
           fail(error, ISLET_ERROR_CORRUPT, "the EXR file is damaged or cut short: %s",
                *state->complaint ? state->complaint : exr_get_default_error_message(result));
}

/* ---- Reading ---- */

static float *plane_of(const exr_state *state, int channel) {
    return state->planes + (ptrdiff_t)channel * state->chunk_width * state->chunk_depth;
}

/* Every channel is asked for, as some of the library's quick ways write them all regardless. */
static exr_result_t decode_chunk(exr_state *state, const exr_chunk_info_t *chunk) {
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr_decoding_initialize(state->context, FIRST_PART, chunk, &decoder);
    for (int i = 0; result == EXR_ERR_SUCCESS && i < decoder.channel_count; i++) {
        exr_coding_channel_info_t *channel = &decoder.channels[i];
        channel->decode_to_ptr = (uint8_t *)plane_of(state, i);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float);
        channel->user_line_stride = chunk->width * (int32_t)sizeof(float);
    }
    if (result == EXR_ERR_SUCCESS)
        result = exr_decoding_choose_default_routines(state->context, FIRST_PART, &decoder);
    if (result == EXR_ERR_SUCCESS)
        result = exr_decoding_run(state->context, FIRST_PART, &decoder);
    exr_decoding_destroy(state->context, &decoder);
    return result;
}

static void add_chunk(height_file *file, const float *heights, sample_window part) {
    for (int z = 0; z < part.depth; z++, heights += part.width)
        for (int x = 0; x < part.width; x += SAMPLE_RUN) {
            double run[SAMPLE_RUN];
            int count = min_int(SAMPLE_RUN, part.width - x);
            for (int i = 0; i < count; i++)
                run[i] = (double)heights[x + i];
            sampler_add(&file->samples, part.x + x, part.z + z, run, count);
        }
}

static bool read_chunk(height_file *file, int column, int row, islet_error *error) {
    exr_state *state = file->state;
    sample_window part = {.x = column * state->chunk_width, .z = row * state->chunk_depth};
    part.width = min_int(state->chunk_width, (int)file->width - part.x);
    part.depth = min_int(state->chunk_depth, (int)file->depth - part.z);
    exr_chunk_info_t chunk;
    exr_result_t result =
        state->is_tiled
            ? exr_read_tile_chunk_info(state->context, FIRST_PART, column, row, 0, 0, &chunk)
            : exr_read_scanline_chunk_info(state->context, FIRST_PART, state->top + part.z, &chunk);
    if (!check(state, result, error))
        return false;
    bool is_plain = chunk.compression == EXR_COMPRESSION_NONE;
    if (chunk.width != part.width || chunk.height != part.depth || chunk.packed_size == 0 ||
        (is_plain && chunk.packed_size != chunk.unpacked_size))
        return fail(error, ISLET_ERROR_CORRUPT, "the EXR file is damaged at row %d", part.z);
    result = decode_chunk(state, &chunk);
    if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED)
        return fail(error, ISLET_ERROR_LIMIT,
                    "this OpenEXR cannot undo its compression: save it with ZIP or PIZ, not DWA");
    if (!check(state, result, error))
        return false;
    add_chunk(file, plane_of(state, state->channel), part);
    return true;
}

static bool read_chunks(height_file *file, task *work) {
    const exr_state *state = file->state;
    const sample_window *window = &file->samples.window;
    int west = window->x / state->chunk_width, north = window->z / state->chunk_depth;
    int east = (window->x + window->width - 1) / state->chunk_width;
    int south = (window->z + window->depth - 1) / state->chunk_depth;
    size_t cost = 4 * (size_t)window->width * (size_t)state->chunk_depth;
    item_range rows = raster_next_batch(work, south - north + 1, cost);
    for (int row = north + rows.first; row < north + rows.end; row++)
        for (int column = west; column <= east; column++)
            if (!read_chunk(file, column, row, &work->error))
                return false;
    return true;
}

/* ---- The header ---- */

/* Higher for a likelier one. A channel in a layer is named as in "Terrain.R". */
static int rank_of(const char *name) {
    static const char *const rising[] = {"Z", "R", "Y", "height"};
    const char *dot = strrchr(name, '.'), *own = dot ? dot + 1 : name;
    for (int i = 0; i < COUNT_OF(rising); i++)
        if (strcasecmp(own, rising[i]) == 0)
            return 2 + 2 * i + !dot;
    return strcasecmp(own, "A") != 0;
}

static bool choose_channel(height_file *file, const exr_attr_chlist_t *channels,
                           islet_error *error) {
    exr_state *state = file->state;
    const exr_attr_chlist_entry_t *entries = channels->entries;
    for (int i = 0; i < channels->num_channels; i++) {
        if (entries[i].x_sampling != 1 || entries[i].y_sampling != 1)
            return fail(error, ISLET_ERROR_LIMIT,
                        "its channel %s is subsampled: save it as RGB or grey",
                        entries[i].name.str);
        if (rank_of(entries[i].name.str) > rank_of(entries[state->channel].name.str))
            state->channel = i;
    }
    if (channels->num_channels > 1)
        note_add(file->remarks, "of its %d channels, %s was taken for height",
                 channels->num_channels, entries[state->channel].name.str);
    return true;
}

static bool find_chunks(height_file *file, int channel_count, islet_error *error) {
    exr_state *state = file->state;
    state->chunk_width = (int32_t)file->width;
    exr_result_t result =
        state->is_tiled
            ? exr_get_tile_sizes(state->context, FIRST_PART, 0, 0, &state->chunk_width,
                                 &state->chunk_depth)
            : exr_get_scanlines_per_chunk(state->context, FIRST_PART, &state->chunk_depth);
    if (!check(state, result, error) ||
        !check_map_size(state->chunk_width, state->chunk_depth, error))
        return false;
    int64_t floats = (int64_t)state->chunk_width * state->chunk_depth * channel_count;
    if (channel_count < 1 || channel_count > INT16_MAX || 4 * floats > LARGEST_CHUNK)
        return fail(error, ISLET_ERROR_LIMIT, "its %d channels are past the limit of %d MB a tile",
                    channel_count, (int)(LARGEST_CHUNK >> 20));
    state->planes = NEW_ARRAY(file->memory, float, floats);
    return state->planes || fail_memory(error, "an EXR image");
}

static bool read_header(height_file *file, islet_error *error) {
    exr_state *state = file->state;
    exr_storage_t storage;
    exr_attr_box2i_t box;
    const exr_attr_chlist_t *channels;
    if (!check(state, exr_get_storage(state->context, FIRST_PART, &storage), error) ||
        !check(state, exr_get_data_window(state->context, FIRST_PART, &box), error) ||
        !check(state, exr_get_channels(state->context, FIRST_PART, &channels), error))
        return false;
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return fail(error, ISLET_ERROR_LIMIT, "it is a deep EXR image: save it flat");
    state->is_tiled = storage == EXR_STORAGE_TILED;
    state->top = box.min.y;
    file->width = (int64_t)box.max.x - box.min.x + 1;
    file->depth = (int64_t)box.max.y - box.min.y + 1;
    return find_chunks(file, channels->num_channels, error) &&
           choose_channel(file, channels, error);
}

static void close_exr(void *context) {
    exr_state *state = context;
    exr_finish(&state->context);
    memory_free(state->planes);
}

bool exr_open(height_file *file, islet_error *error) {
    exr_state *state = NEW(file->memory, exr_state);
    if (!state)
        return fail_memory(error, "an EXR image");
    state->in = file->in;
    file->state = state;
    file->close = close_exr;
    file->read = read_chunks;
    file->units = UNITS_METRES;
    file->is_float_32 = file->is_unitless_if_small = true;

    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = state;
    setup.read_fn = read_at;
    setup.size_fn = size_of;
    setup.error_handler_fn = keep_complaint;
    setup.max_image_width = setup.max_image_height = MAX_MAP_SIDE;
    setup.flags = EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    return check(state, exr_start_read(&state->context, "the file", &setup), error) &&
           read_header(file, error);
}
