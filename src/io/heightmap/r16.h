/* Unsigned 16-bit little-endian samples with no header: .r16 and .raw. */
#pragma once

#include "io/heightmap/height_file.h"

bool r16_open(height_file *file, islet_error *error);
