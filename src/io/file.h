/* Reading a whole file, which may be a pipe. */
#pragma once

#include "base/memory.h"

#include <islet/islet.h>

/* Takes at most `limit` bytes. Free `*bytes` with memory_free(); it is NULL only on failure.
 * Messages leave out the path. */
bool file_read(allocator *memory, const char *path, size_t limit, uint8_t **bytes, size_t *size,
               islet_error *error);
