/* Where the user's settings are kept: in a file, or in a page's local storage. */
#pragma once

#include "base/path.h"
#include "io/tokens.h"

/* For messages. */
path_buffer config_name(void);

/* The text is empty if none has been kept. Free `*block` with memory_free(). */
bool config_read(allocator *memory, void **block, span *text, islet_error *error);

/* Replaces it whole, or not at all. */
bool config_write(const char *text, islet_error *error);
