/* MagicaVoxel's .vox, as docs/magicavoxel.md describes it. */
#pragma once

#include "base/task.h"

#include <stddef.h>

/* By the signature. */
bool vox_recognises(const uint8_t *bytes, size_t size);

/* The world has no sea, and is the tight box round the visible voxels. Messages leave out the
 * file's name. */
islet_world *vox_parse(islet_engine *engine, const uint8_t *bytes, size_t size, note *remarks,
                       islet_error *error);

/* Replaces the file whole or not at all. Messages name the path. `work`, which may be NULL, gets
 * the progress and may cancel. */
bool vox_save(const islet_world *world, const char *path, task *work, note *remarks,
              islet_error *error);
