/* Heightmaps that are images: grey, or with the height packed into red, green and blue. */
#include "io/heightmap/height_file.h"

#include "io/decode.h"

/* JPEG leaves a little colour in grey, and a signature in a corner does not make a colour map. */
enum { CHROMA_NOISE = 12, PIXELS_PER_COLOURED_ONE = 100 };

typedef struct image_state {
    decoded_image pixels;
    size_t coloured;
} image_state;

static bool is_coloured(const unsigned rgb[3], bool is_wide) {
    int red = (int)rgb[0], green = (int)rgb[1], blue = (int)rgb[2];
    int chroma = max_int(red, max_int(green, blue)) - min_int(red, min_int(green, blue));
    return chroma > (is_wide ? 257 * CHROMA_NOISE : CHROMA_NOISE);
}

static double height_of(const unsigned rgb[3], islet_encoding encoding, bool is_wide) {
    if (encoding == ISLET_ENCODING_AUTO || encoding == ISLET_ENCODING_GREY)
        return (299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2]) / 1000.0;
    int shift = is_wide ? 8 : 0;
    double code = rgb[0] >> shift << 16 | rgb[1] >> shift << 8 | rgb[2] >> shift;
    return encoding == ISLET_ENCODING_TERRAIN_RGB ? (code - 100000) / 10 : code / 256 - 32768;
}

static void read_row(height_file *file, image_state *state, int z) {
    const decoded_image pixels = state->pixels;
    double run[SAMPLE_RUN];
    for (int x = 0; x < pixels.width; x++) {
        unsigned rgba[4];
        decoded_pixel(&pixels, x, z, rgba);
        double height = height_of(rgba, file->desc->encoding, pixels.is_wide);
        run[x % SAMPLE_RUN] = rgba[3] > 0 ? height : (double)NAN;
        if (x % SAMPLE_RUN == SAMPLE_RUN - 1 || x == pixels.width - 1)
            sampler_add(&file->samples, x - x % SAMPLE_RUN, z, run, x % SAMPLE_RUN + 1);
        state->coloured += rgba[3] > 0 && is_coloured(rgba, pixels.is_wide);
    }
}

static bool read_rows(height_file *file, task *work) {
    image_state *state = file->state;
    item_range rows = height_file_rows(file, work);
    state->coloured *= rows.first > file->samples.window.z;
    for (int z = rows.first; z < rows.end; z++)
        read_row(file, state, z);
    uint64_t allowed = (size_t)((uint64_t)(file->width * file->depth) - file->samples.range.voids) /
                       PIXELS_PER_COLOURED_ONE;
    return file->desc->encoding != ISLET_ENCODING_AUTO || state->coloured <= allowed ||
           fail(&work->error, ISLET_ERROR_CORRUPT,
                "the image is in colour: say how it holds heights with `encoding` terrain-rgb, "
                "terrarium or grey, or use it as a `colormap`");
}

static void close_image(void *state) {
    memory_free(((image_state *)state)->pixels.samples);
}

bool height_image_open(height_file *file, islet_error *error) {
    image_state *state = NEW(file->memory, image_state);
    if (!state)
        return fail_memory(error, "an image");
    file->state = state;
    file->read = read_rows;
    file->close = close_image;
    file->units = file->desc->encoding > ISLET_ENCODING_GREY ? UNITS_METRES : UNITS_NONE;
    if (!decode_samples(file->memory, file->in.bytes, file->in.end, &state->pixels, error))
        return false;
    if (file->units == UNITS_METRES && state->pixels.channels < 3)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "the image is grey, but that `encoding` needs RGB");
    file->is_16_bit = state->pixels.is_wide;
    file->width = state->pixels.width;
    file->depth = state->pixels.height;
    return true;
}
