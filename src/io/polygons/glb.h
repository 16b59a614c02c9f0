/* Binary glTF 2.0, with vertex colours. */
#pragma once

#include "base/error.h"

/* Replaces the file whole or not at all, and never seeks. Messages name the path. */
bool glb_save(const islet_world *world, const islet_export_desc *desc, const char *path,
              note *remarks, islet_error *error);
