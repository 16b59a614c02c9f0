/* Image files in memory, through stb_image. */
#pragma once

#include "base/image.h"

/* `picture` must be zeroed or used. */
bool decode_image(allocator *memory, const unsigned char *bytes, size_t size, image *picture,
                  islet_error *error);
