/* Heightmaps that are images: grey, in one channel, or packed into red, green and blue. */
#include "io/heightmap/readers.h"

#include "io/decode.h"
#include "io/heightmap/encoding.h"

#include <stdlib.h>

enum { RED, GREEN, BLUE, ALPHA, ALL_COLOURS };

typedef struct image_state {
    decoded_image pixels;
    int channel; /* that holds the heights */
} image_state;

/* ---- Where the heights are, if no encoding is given ---- */

/* In 255. A stronger colour is no tint. */
enum { STRONGEST_TINT = 64 };

typedef struct colour_survey {
    uint64_t visible, coloured;
    uint64_t off_tint;        /* coloured, and not as the others of its brightness are */
    unsigned low[4], high[4]; /* of the visible pixels */
    struct tint {
        bool is_seen;
        int red, blue; /* less green, in 255 */
    } tints[256];
} colour_survey;

/* In a tinted image, the colour follows from the brightness. In a photograph it does not. */
static bool fits_tint(colour_survey *survey, const unsigned rgb[3], bool is_wide) {
    if (is_more_coloured(rgb, is_wide, STRONGEST_TINT))
        return false;
    int unit = is_wide ? 257 : 1, green = (int)rgb[GREEN];
    struct tint own = {true, ((int)rgb[RED] - green) / unit, ((int)rgb[BLUE] - green) / unit};
    struct tint *first =
        &survey->tints[(int)encoding_height(rgb, ISLET_ENCODING_GREY, is_wide) / unit];
    if (!first->is_seen)
        *first = own;
    return abs(own.red - first->red) <= CHROMA_NOISE && abs(own.blue - first->blue) <= CHROMA_NOISE;
}

static void survey_pixel(colour_survey *survey, const unsigned rgba[4], bool is_wide) {
    survey->visible++;
    for (int i = RED; i <= ALPHA; i++) {
        survey->low[i] = rgba[i] < survey->low[i] ? rgba[i] : survey->low[i];
        survey->high[i] = rgba[i] > survey->high[i] ? rgba[i] : survey->high[i];
    }
    if (is_coloured(rgba, is_wide)) {
        survey->coloured++;
        survey->off_tint += !fits_tint(survey, rgba, is_wide);
    }
}

static void survey_image(colour_survey *survey, const decoded_image pixels) {
    *survey = (colour_survey){.low = {UINT16_MAX, UINT16_MAX, UINT16_MAX, UINT16_MAX}};
    for (int y = 0; y < pixels.height; y++)
        for (int x = 0; x < pixels.width; x++) {
            unsigned rgba[4];
            decoded_pixel(&pixels, x, y, rgba);
            if (rgba[ALPHA] > 0)
                survey_pixel(survey, rgba, pixels.is_wide);
        }
}

static bool is_grey(const colour_survey *survey) {
    return survey->coloured <= survey->visible / PIXELS_PER_COLOURED_ONE;
}

/* Alpha, if nothing else varies. Or one colour, if the other two are black: a packed tile of level
 * ground may also vary in only one, but never has those. */
static int lone_channel(const colour_survey *survey) {
    int varying = 0, lit = 0, last_lit = ALL_COLOURS;
    for (int i = RED; i <= BLUE; i++) {
        varying += survey->low[i] < survey->high[i];
        lit += survey->high[i] > 0;
        last_lit = survey->high[i] > 0 ? i : last_lit;
    }
    if (varying == 0 && survey->low[ALPHA] < survey->high[ALPHA])
        return ALPHA;
    return lit == 1 && varying == 1 && !is_grey(survey) ? last_lit : ALL_COLOURS;
}

static bool find_heights(height_file *file, image_state *state, islet_error *error) {
    static const char *const names[] = {"red", "green", "blue", "alpha"};
    colour_survey survey;
    survey_image(&survey, state->pixels);
    state->channel = lone_channel(&survey);
    if (state->channel != ALL_COLOURS) {
        note_add(file->remarks,
                 "took its heights from the %s channel, as no other varies (`encoding` grey takes "
                 "its brightness)",
                 names[state->channel]);
        return true;
    }
    if (is_grey(&survey))
        return true;
    note_add(file->remarks,
             "the image is tinted, so its brightness was taken for height (`encoding` overrides "
             "that)");
    return encoding_check_grey(ISLET_ENCODING_AUTO, survey.off_tint, survey.visible, error);
}

/* ---- Reading ---- */

static void read_row(height_file *file, const image_state state, int z) {
    islet_encoding encoding = file->desc->encoding;
    double run[SAMPLE_RUN];
    for (int x = 0; x < state.pixels.width; x++) {
        unsigned rgba[4];
        decoded_pixel(&state.pixels, x, z, rgba);
        double height = state.channel == ALL_COLOURS
                            ? encoding_height(rgba, encoding, state.pixels.is_wide)
                            : rgba[state.channel];
        run[x % SAMPLE_RUN] = rgba[ALPHA] > 0 || state.channel == ALPHA ? height : (double)NAN;
        if (x % SAMPLE_RUN == SAMPLE_RUN - 1 || x == state.pixels.width - 1)
            sampler_add(&file->samples, x - x % SAMPLE_RUN, z, run, x % SAMPLE_RUN + 1);
    }
}

static bool read_rows(height_file *file, task *work) {
    item_range rows = height_file_rows(file, work);
    for (int z = rows.first; z < rows.end; z++)
        read_row(file, *(const image_state *)file->state, z);
    return true;
}

static void close_image(void *state) {
    memory_free(((image_state *)state)->pixels.samples);
}

bool height_image_open(height_file *file, islet_error *error) {
    image_state *state = NEW(file->memory, image_state);
    if (!state)
        return fail_memory(error, "an image");
    const decoded_image *pixels = &state->pixels;
    bool is_packed = encoding_is_packed(file->desc->encoding);
    state->channel = ALL_COLOURS;
    file->state = state;
    file->read = read_rows;
    file->close = close_image;
    file->units = is_packed ? UNITS_METRES : UNITS_NONE;
    if (!decode_samples(file->memory, file->in.bytes, file->in.end, &state->pixels, error))
        return false;
    if (is_packed && pixels->channels < 3)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "the image is grey, but that `encoding` needs RGB");
    if (is_packed && pixels->is_lossy)
        note_add(file->remarks, "its compression is lossy, which garbles that `encoding`");
    file->is_16_bit = pixels->is_wide;
    file->width = pixels->width;
    file->depth = pixels->height;
    return file->desc->encoding != ISLET_ENCODING_AUTO || pixels->channels == 1 ||
           find_heights(file, state, error);
}
