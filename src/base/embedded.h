/* Shaders and assets that are compiled in, as tables that cmake/embed.cmake writes. */
#pragma once

#include <assert.h>
#include <stddef.h>
#include <string.h>

typedef struct embedded_file {
    const char *name;           /* without its folder */
    const unsigned char *bytes; /* followed by a zero byte, so text is a C string */
    size_t size;
} embedded_file;

/* Each ends with an entry of zeros. The second is the program's, and is not in the library. */
extern const embedded_file embedded_shaders[], embedded_ui_files[];

static inline embedded_file embedded_find(const embedded_file *table, const char *name) {
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    assert(table->name);
    return *table;
}
