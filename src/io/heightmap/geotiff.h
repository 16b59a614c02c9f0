/* TIFF and GeoTIFF files of one band, through libtiff. */
#pragma once

#include "io/heightmap/height_file.h"

bool geotiff_recognises(reader in);
bool geotiff_open(height_file *file, islet_error *error);
