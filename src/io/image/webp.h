/* Still WebP images. */
#pragma once

#include "io/decode.h"
#include "io/reader.h"

#include <string.h>

static inline bool webp_recognises(reader in) {
    const uint8_t *start = read_bytes(&in, 12);
    return start && memcmp(start, "RIFF", 4) == 0 && memcmp(start + 8, "WEBP", 4) == 0;
}

bool webp_decode(allocator *memory, reader in, decoded_image *result, islet_error *error);
