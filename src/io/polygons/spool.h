/* Putting many small values into a file, quickly, and the same in every locale. Each put_ function
 * writes at `out` and returns the end of what it wrote. */
#pragma once

#include "io/writer.h"

#include <cglm/struct/vec3.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { SPOOL_BYTES = 1 << 15, MOST_RECORD_BYTES = 512 };

/* Records gather here, as a call into stdio for each would take longer than making it. */
typedef struct spool {
    FILE *stream;
    size_t used;
    char bytes[SPOOL_BYTES + MOST_RECORD_BYTES];
} spool;

/* False once any write has failed. */
static inline bool spool_flush(spool *self) {
    fwrite(self->bytes, 1, self->used, self->stream);
    self->used = 0;
    return !ferror(self->stream);
}

/* Room for one record. Hand its end to spool_keep(). */
static inline char *spool_next(spool *self) {
    return self->bytes + self->used;
}

static inline void spool_keep(spool *self, const char *end) {
    self->used = (size_t)(end - self->bytes);
    if (self->used >= SPOOL_BYTES)
        spool_flush(self);
}

/* ---- Binary, little-endian ---- */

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

char *put_whole(char *out, uint64_t value);

/* Rounds to at most `places`, from 0 to 9, after the point. The value is within a billion. */
char *put_decimal(char *out, float value, int places);

/* With every digit, so that it is the same number read as a float or as a double. */
enum { MOST_EXACT_BYTES = 64 };
char *put_exact(char *out, float value);
