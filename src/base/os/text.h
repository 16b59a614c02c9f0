/* Text functions that are the system's and not ISO C's. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>  /* strnlen() */
#include <strings.h> /* strcasecmp(), strncasecmp() */

/* strtod() in the C locale, whatever locale the host program has set. The text needs no terminator.
 * False unless all of it, and at least one character, is a number. */
bool text_to_double(const char *text, size_t length, double *value);

/* The text starts with a byte order mark, which is dropped. `utf8` has room for twice `size`.
 * Returns the length, or -1 with errno set. */
ptrdiff_t text_from_utf16(const void *utf16, size_t size, char *utf8);
