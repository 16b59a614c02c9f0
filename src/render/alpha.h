/* Renderers premultiply alpha, and the pictures that callers get do not. */
#pragma once

#include "base/maths.h"

static inline uint32_t pixel_unpremultiply(uint32_t pixel) {
    uint32_t opacity = pixel >> 24, plain = opacity << 24;
    for (int shift = 0; opacity > 0 && shift < 24; shift += 8)
        plain |= (uint32_t)min_int((int)((pixel >> shift & 255) * 255 / opacity), 255) << shift;
    return plain;
}
