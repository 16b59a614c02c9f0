/* Checking that a BMP file is whole, and undoing the run-length coding that stb_image lacks. */
#pragma once

#include "base/memory.h"
#include "io/image/image_header.h"

bool bmp_recognises(reader in);
bool bmp_check(reader in, image_header *header, islet_error *error);

/* A plain BMP of a checked one with runs. Free it with memory_free(). NULL when out of memory. */
uint8_t *bmp_expand(allocator *memory, reader in, size_t *size);
