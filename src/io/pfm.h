/* Writing grey Portable Float Maps. */
#pragma once

#include <islet/islet.h>

/* `values` has its top row first; the file, as the format asks, its bottom row. */
bool pfm_save(const float *values, int width, int height, const char *path, islet_error *error);
