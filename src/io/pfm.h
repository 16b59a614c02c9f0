/* Writing grey Portable Float Maps. */
#pragma once

#include "base/os/file.h"
#include "io/progress.h"

/* `values` has its top row first; the file, as the format asks, its bottom row. Leaves `file` open,
 * for committing it to report a failed write. False if cancelled. */
bool pfm_write(const float *values, int width, int height, output_file *file,
               progress_span progress);
