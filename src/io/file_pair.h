/* Two files that are of use only together, such as a mesh and its materials. */
#pragma once

#include "base/output.h"

/* Opens both or neither. */
bool pair_open(output_file *large, const char *path, output_file *small, const char *small_path,
               islet_error *error);

/* If they are `whole` and both reach the disk, puts them in place. Otherwise it drops both. */
bool pair_close(output_file *large, output_file *small, bool whole, islet_error *error);
