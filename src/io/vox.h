/* MagicaVoxel's .vox, as docs/magicavoxel.md describes it. */
#pragma once

#include "base/task.h"

#include <stddef.h>

/* By the signature. */
bool vox_recognises(const uint8_t *bytes, size_t size);

/* The world has no sea, and is the tight box round the visible voxels. Messages leave out the
 * file's name. */
islet_world *vox_load(islet_engine *engine, const uint8_t *bytes, size_t size,
                      const islet_load_desc *desc, note *remarks, islet_error *error);

/* The same for a caller that has no `keyframe` to offer, so the notes do not name it. */
static inline islet_world *vox_parse(islet_engine *engine, const uint8_t *bytes, size_t size,
                                     note *remarks, islet_error *error) {
    return vox_load(engine, bytes, size, NULL, remarks, error);
}

/* Replaces the file whole or not at all. Messages name the path. `work`, which may be NULL, gets
 * the progress and may cancel. */
bool vox_export(const islet_world *world, const islet_export_desc *desc, const char *path,
                task *work, islet_error *error);
