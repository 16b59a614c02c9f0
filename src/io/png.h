/* Writing PNG, through libpng. */
#pragma once

#include "base/image.h"

/* The file has an alpha channel only if some pixel is not opaque. */
bool png_save(const image *picture, const char *path, islet_error *error);
