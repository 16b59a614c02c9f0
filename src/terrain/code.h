/* World codes: one URL-safe word that rebuilds a generated world. It is the seed, then a part for
 * each setting that is not the default: "42", "42-s512", "42-s512-h80", "42-empty", and
 * "42-ridges-r30" for a roughness of 0.3. */
#pragma once

#include <islet/islet.h>

typedef struct world_code {
    char text[64];
} world_code;

world_code code_format(const islet_terrain_desc *desc);

/* A whole number that fits 64 bits is itself; any other text is hashed. */
uint64_t seed_from_text(const char *text);

/* Short enough to read out. */
uint64_t seed_at_random(void);

/* In the order of islet_terrain_kind, ending in NULL. */
extern const char *const terrain_names[];
