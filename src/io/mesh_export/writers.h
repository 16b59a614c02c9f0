/* The four mesh formats. Each replaces its file whole or not at all, and never seeks, so a pipe
 * will do. Messages name the path. `work`, which may be NULL, gets the progress and may cancel. */
#pragma once

#include "base/task.h"

/* Binary glTF 2.0, with vertex colours. */
bool glb_save(const islet_world *world, const islet_export_desc *desc, const char *path, task *work,
              islet_error *error);

/* Wavefront OBJ, with its colours in an MTL file beside it. Both are replaced, or neither. */
bool obj_save(const islet_world *world, const islet_export_desc *desc, const char *path, task *work,
              islet_error *error);

/* Binary PLY, with vertex colours. */
bool ply_save(const islet_world *world, const islet_export_desc *desc, const char *path, task *work,
              islet_error *error);

/* Binary STL, printable as it stands. */
bool stl_save(const islet_world *world, const islet_export_desc *desc, const char *path, task *work,
              islet_error *error);
