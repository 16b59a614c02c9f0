/* Heights from the greys or coded colours of an image. */
#pragma once

#include "io/heightmap/height_file.h"

bool height_image_open(height_file *file, islet_error *error);
