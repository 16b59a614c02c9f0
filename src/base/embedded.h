/* The shaders and assets that are built into the library, by tools/embed.cmake. */
#pragma once

#include <stddef.h>

typedef struct embedded_file {
    const char *name;
    const unsigned char *bytes; /* followed by a zero byte, so text is a C string */
    size_t size;
} embedded_file;

/* Ends with an entry of zeros. */
extern const embedded_file embedded_files[];

/* The file must exist. `name` is without its folder. */
embedded_file embedded(const char *name);
