/* SRTM tiles: signed 16-bit big-endian metres with no header. */
#pragma once

#include "io/heightmap/height_file.h"

bool hgt_open(height_file *file, islet_error *error);
