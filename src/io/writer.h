/* The other way from io/reader.h: putting many small values into a file, quickly, and the same
 * in every locale. Each put_ function writes at `out` and returns the end of what it wrote. */
#pragma once

#include "base/vec.h"

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { WRITE_BUFFER_BYTES = 1 << 15, MAX_RECORD_BYTES = 512 };

/* Records gather here, as a call into stdio for each would take longer than making it. */
typedef struct write_buffer {
    FILE *stream;
    size_t used;
    char bytes[WRITE_BUFFER_BYTES + MAX_RECORD_BYTES];
} write_buffer;

/* False once any write has failed. */
static inline bool write_buffer_flush(write_buffer *self) {
    fwrite(self->bytes, 1, self->used, self->stream);
    self->used = 0;
    return !ferror(self->stream);
}

/* Room for one record. Hand its end to record_end(). */
static inline char *record_start(write_buffer *self) {
    return self->bytes + self->used;
}

static inline void record_end(write_buffer *self, const char *end) {
    assert(end >= record_start(self) && end - record_start(self) <= MAX_RECORD_BYTES);
    self->used = (size_t)(end - self->bytes);
    if (self->used >= WRITE_BUFFER_BYTES)
        write_buffer_flush(self);
}

/* ---- Binary, little-endian ---- */

/* Of 1 to 8 bytes. */
static inline char *put_little_endian(char *out, uint64_t value, int count) {
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
        out[i] = (char)(uint8_t)(value >> 8 * i);
    return out + count;
}

static inline char *put_vector(char *out, vec3s vector) {
    uint32_t bits[3];
    memcpy(bits, vector.raw, sizeof bits);
    out = put_little_endian(out, bits[0], 4);
    return put_little_endian(put_little_endian(out, bits[1], 4), bits[2], 4);
}

/* ---- Text, with no zero at its end ---- */

static inline char *put_text(char *out, const char *text) {
    while (*text)
        *out++ = *text++;
    return out;
}

char *put_unsigned(char *out, uint64_t value);

/* Rounds to at most `decimals`, from 0 to 9, after the point. The value is within a billion. */
char *put_decimal(char *out, float value, int decimals);

/* With every digit, so that it is the same number read as a float or as a double. */
enum { MAX_EXACT_BYTES = 64 };
char *put_exact(char *out, float value);
