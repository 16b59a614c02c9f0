/* Writing a world in the format that a name's extension picks. */
#pragma once

#include "base/error.h"

/* Whether the name and the options go together, and the files could be written. It leaves no
 * file behind. */
bool export_check(const char *path, const islet_export_desc *desc, islet_error *error);

bool export_world(const islet_world *world, const char *path, const islet_export_desc *desc,
                  note *remarks, islet_error *error);
