/* How a file of bare samples is laid out, and guessing that from the samples themselves. */
#pragma once

#include "io/reader.h"

#include <islet/islet.h>
#include <string.h>

/* None of it is AUTO or 0. */
typedef struct raw_layout {
    int64_t width, depth;
    islet_raw_type type;
    islet_byte_order order;
} raw_layout;

static inline int raw_sample_bytes(islet_raw_type type) {
    return type == ISLET_RAW_U8 ? 1 : type == ISLET_RAW_F32 ? 4 : 2;
}

static inline uint16_t raw_u16(const uint8_t *at, islet_byte_order order) {
    return (uint16_t)(order == ISLET_BYTE_ORDER_BIG ? at[0] << 8 | at[1] : at[1] << 8 | at[0]);
}

static inline float raw_f32(const uint8_t *at, islet_byte_order order) {
    uint32_t first = raw_u16(at, order), second = raw_u16(at + 2, order);
    uint32_t bits = order == ISLET_BYTE_ORDER_BIG ? first << 16 | second : second << 16 | first;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* 1, 2 or 4: the bytes in a sample, by how the file's bytes repeat. */
int raw_guess_sample_bytes(reader in);

/* These take a layout that fits the file, and say little-endian and unsigned unless the samples
 * clearly speak against that. */
islet_byte_order raw_guess_order(const uint8_t *bytes, const raw_layout *layout);
bool raw_looks_signed(const uint8_t *bytes, const raw_layout *layout);

/* Whether most of its floats are of a size that heights have. */
bool raw_floats_are_sane(const uint8_t *bytes, const raw_layout *layout);
