/* Wavefront OBJ, with its colours in an MTL file beside it. */
#pragma once

#include "base/error.h"

/* Replaces neither file unless both can be written, and never seeks. Messages name the path. */
bool obj_save(const islet_world *world, const islet_export_desc *desc, const char *path,
              note *remarks, islet_error *error);
