/* Bytes that are read a part at a time: from a file of any size, or from memory. A file is not
 * mapped, as one that shrank meanwhile would then end the program with a signal. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Copies share the one open file. A zeroed one is empty. */
typedef struct input {
    uint64_t size;
    const uint8_t *bytes; /* if it is in memory */
    int descriptor;       /* if it is not */
} input;

static inline input input_of_bytes(const uint8_t *bytes, size_t size) {
    return (input){.size = size, .bytes = bytes};
}

static inline bool input_is_file(const input *from) {
    return from->size > 0 && !from->bytes;
}

/* False, and empty, unless the path leads to a regular file that holds something. */
bool input_open(input *file, const char *path);
void input_close(input *file);

/* Returns how many bytes there were. Any number of threads may call it at once. */
size_t input_read(const input *from, uint64_t offset, void *to, size_t count);
