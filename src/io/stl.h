/* Binary STL, printable as it stands. */
#pragma once

#include "io/mesh_options.h"

/* Replaces the file whole or not at all, and never seeks. Messages name the path. */
bool stl_save(const islet_world *world, const mesh_options *options, const char *path,
              islet_error *error);
