/* The other way from io/reader.h, for every binary format. */
#pragma once

#include <stdint.h>

/* Of 1 to 8 bytes. Returns the end of what it wrote. */
static inline char *put_little_endian(char *out, uint64_t value, int count) {
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
        out[i] = (char)(uint8_t)(value >> 8 * i);
    return out + count;
}
