/* How a colour holds a height: as its brightness, or packed into red, green and blue. Images and
 * TIFF files share these rules. Channels go up to 255, or to 65535 if `is_wide`. */
#pragma once

#include "io/heightmap/height_file.h"

/* JPEG leaves a little colour in grey, and a signature in a corner does not make a colour map. */
enum { CHROMA_NOISE = 12, PIXELS_PER_COLOURED_ONE = 100 };

/* Whether it packs metres into all three channels. */
static inline bool encoding_is_packed(islet_encoding encoding) {
    return encoding > ISLET_ENCODING_GREY;
}

static inline double encoding_height(const unsigned rgb[3], islet_encoding encoding, bool is_wide) {
    if (!encoding_is_packed(encoding))
        return (299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2]) / 1000.0;
    int shift = is_wide ? 8 : 0;
    double code = rgb[0] >> shift << 16 | rgb[1] >> shift << 8 | rgb[2] >> shift;
    return encoding == ISLET_ENCODING_TERRAIN_RGB ? (code - 100000) / 10 : code / 256 - 32768;
}

/* Whether its channels differ by more than `chroma` in 255. */
static inline bool is_more_coloured(const unsigned rgb[3], bool is_wide, int chroma) {
    int red = (int)rgb[0], green = (int)rgb[1], blue = (int)rgb[2];
    int spread = max_int(red, max_int(green, blue)) - min_int(red, min_int(green, blue));
    return spread > (is_wide ? 257 * chroma : chroma);
}

static inline bool is_coloured(const unsigned rgb[3], bool is_wide) {
    return is_more_coloured(rgb, is_wide, CHROMA_NOISE);
}

/* Refuses a picture that has no encoding, once too many of its `pixels` have been coloured. */
static inline bool encoding_check_grey(islet_encoding encoding, uint64_t coloured, uint64_t pixels,
                                       islet_error *error) {
    return encoding != ISLET_ENCODING_AUTO || coloured <= pixels / PIXELS_PER_COLOURED_ONE ||
           fail(error, ISLET_ERROR_CORRUPT,
                "the image is in colour: say how it holds heights with `encoding` terrain-rgb, "
                "terrarium or grey, or use it as a `colormap`");
}
