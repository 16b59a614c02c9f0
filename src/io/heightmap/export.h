/* Writing a world as seen from above: its heights, and their colours. */
#pragma once

#include "base/error.h"

/* Whether heightmap_save() takes these names. */
bool heightmap_check_paths(const char *path, const char *colormap_path, islet_error *error);

/* 16-bit .png, .r16 or .raw by the extension, and a .png of colours unless `colormap_path` is NULL.
 * Neither file is replaced unless both were written. Messages name the path. */
bool heightmap_save(const islet_world *world, const char *path, const char *colormap_path,
                    note *remarks, islet_error *error);
