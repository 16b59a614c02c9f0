/* The bounded reader that every binary parser uses. A read past the end gives zeros and sets
 * `overrun`, so a parser may read several fields and check once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct reader {
    const uint8_t *bytes; /* the start of the file, even in a reader of one slice of it */
    size_t at, end;       /* so `at` is an offset that a message can name */
    bool overrun;
} reader;

static inline reader reader_of(const uint8_t *bytes, size_t size) {
    return (reader){.bytes = bytes, .end = size};
}

static inline size_t reader_remaining(const reader *in) {
    return in->end - in->at;
}

/* The unread bytes, reader_remaining() of them. */
static inline const uint8_t *reader_rest(const reader *in) {
    return in->bytes + in->at;
}

/* False, with nothing left to read, if there are fewer. */
static inline bool reader_skip(reader *in, uint64_t count) {
    bool fits = count <= reader_remaining(in);
    in->at = fits ? in->at + (size_t)count : in->end;
    in->overrun |= !fits;
    return fits;
}

/* NULL if there are fewer. */
static inline const uint8_t *read_bytes(reader *in, uint64_t count) {
    return reader_skip(in, count) ? reader_rest(in) - count : NULL;
}

static inline bool reader_starts_with(reader in, const char *signature) {
    const uint8_t *start = read_bytes(&in, strlen(signature));
    return start && memcmp(start, signature, strlen(signature)) == 0;
}

/* A reader of the next `count` bytes alone. If there are fewer, it is empty and both overrun. */
static inline reader read_slice(reader *in, uint64_t count) {
    size_t start = in->at;
    bool fits = reader_skip(in, count);
    return (reader){in->bytes, fits ? start : in->at, in->at, !fits};
}

/* Of 1 to 8 bytes. */
static inline uint64_t read_little_endian(reader *in, int count) {
    const uint8_t *bytes = read_bytes(in, (uint64_t)count);
    uint64_t value = 0;
    for (int i = 0; bytes && i < count; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

static inline uint64_t read_big_endian(reader *in, int count) {
    return __builtin_bswap64(read_little_endian(in, count)) >> (64 - 8 * count);
}

static inline uint8_t read_u8(reader *in) {
    return (uint8_t)read_little_endian(in, 1);
}

static inline uint16_t read_u16le(reader *in) {
    return (uint16_t)read_little_endian(in, 2);
}

static inline uint32_t read_u32le(reader *in) {
    return (uint32_t)read_little_endian(in, 4);
}

static inline uint64_t read_u64le(reader *in) {
    return read_little_endian(in, 8);
}
