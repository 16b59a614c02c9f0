/* Heightmaps: opening one of any format as a world, and writing a world as one. */
#pragma once

#include "base/os/input.h"
#include "io/load.h"
#include "io/reader.h"

/* How messages name the pair. */
#define RAW_SIZE_FIELDS "`raw_width` x `raw_depth`"

/* By its signature, or else by its extension. */
bool heightmap_recognises(const uint8_t *bytes, size_t size, const char *path);

/* Sets the result's world, elevation and note. `start` has all of the file, or its first part if
 * `whole` is open, to be read as it is needed. Both, and `desc`, must outlive the task. An image is
 * decoded in one step. Messages leave out the heightmap's path, but name the colour map's. */
task *heightmap_task(islet_engine *engine, reader start, input whole, const char *path,
                     const islet_load_desc *desc, load_result *result);

/* Whether a colour map of that name may go with the heightmap. It may be NULL. */
bool heightmap_check_paths(const char *path, const char *colormap_path, islet_error *error);

/* 16-bit .png, .r16 or .raw by the extension, and a .png of colours if `desc` names one. The names
 * have been checked. Neither file is replaced unless both were written. Messages name the path.
 * `work`, which may be NULL, gets the progress and may cancel. */
bool heightmap_save(const islet_world *world, const islet_export_desc *desc, const char *path,
                    task *work, islet_error *error);
