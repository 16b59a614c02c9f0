/* All chance is a hash of seed, purpose and place, so thread order cannot matter, and a new purpose
 * moves nothing that exists. Released worlds depend on every constant here. */
#pragma once

#include <stdint.h>
#include <string.h>

/* The SplitMix64 finaliser. */
static inline uint64_t hash_mix(uint64_t value) {
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9u;
    value = (value ^ value >> 27) * 0x94d049bb133111ebu;
    return value ^ value >> 31;
}

static inline uint64_t hash_add(uint64_t hash, uint64_t value) {
    return hash_mix(hash + 0x9e3779b97f4a7c15u) ^ hash_mix(value + hash);
}

static inline uint32_t hash_at(uint64_t seed, uint32_t salt, int x, int z) {
    uint64_t place = (uint64_t)(uint32_t)x << 32 | (uint32_t)z;
    return (uint32_t)(hash_mix(hash_add(seed, salt) + place * 0x9e3779b97f4a7c15u) >> 32);
}

/* A number in [low, high). */
static inline float hash_between(uint32_t hash, float low, float high) {
    return low + (high - low) * ((float)(hash >> 8) * 0x1p-24f);
}

static inline uint64_t hash_text(const char *text) {
    uint64_t hash = 0;
    for (; *text; text++)
        hash = hash_add(hash, (unsigned char)*text);
    return hash;
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = hash_add(hash, word);
    }
    return hash_add(hash, size);
}

/* Keys the random numbers of one thing, such as a cloud. Each is asked for by its index. */
typedef struct random_key {
    uint64_t seed;
    uint32_t salt;
    int id; /* of the thing, among those with this salt */
} random_key;

static inline float random_range(random_key key, int index, float low, float high) {
    return hash_between(hash_at(key.seed, key.salt, key.id, index), low, high);
}
