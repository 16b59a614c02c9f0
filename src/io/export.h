/* What can be known of an export before it is made. */
#pragma once

#include "base/path.h"
#include "base/task.h"

/* Whether the name and the options go together, and the files could be written. It leaves no
 * file behind. */
bool export_check(const char *path, const islet_export_desc *desc, islet_error *error);

/* The second file that it writes, of materials or colours. Empty if there is none. */
path_buffer export_companion(const char *path, const islet_export_desc *desc);
