/* Generated terrain, as the rest of Islet sees it: descriptions and world codes. */
#pragma once

#include "base/task.h"
#include "world/world.h"

/* ---- Descriptions ---- */

enum { TERRAIN_KINDS = ISLET_TERRAIN_ARCTIC + 1 };

const char *terrain_name(islet_terrain_kind kind);
bool terrain_uses_roughness(islet_terrain_kind kind);

bool terrain_is_biome(islet_terrain_kind kind);

/* In place of a kind's name, it lets the seed choose. */
#define ANY_TERRAIN "any"

/* False for a kind that is all air, whatever the seed. */
bool terrain_has_ground(islet_terrain_kind kind);

/* The height that a description gives, its own or the one that follows its size. */
int terrain_height(const islet_terrain_desc *desc);
int terrain_sea_level(const islet_terrain_desc *desc);

/* In whole hundredths, which is all that a world code keeps and so all that counts. */
int terrain_roughness(const islet_terrain_desc *desc);

bool terrain_check(const islet_terrain_desc *desc, islet_error *error);

/* ---- World codes ----
 * One URL-safe word that rebuilds a generated world. It is the seed, then a part for each setting
 * that is not the default: "42", "42-s512-h80", "42-ridges-r30" for a roughness of 0.3, and
 * "42-atoll-wild" with no buildings. */

typedef struct world_code {
    char text[CODE_BYTES];
} world_code;

world_code code_format(const islet_terrain_desc *desc);

/* By its code; ISLET_TERRAIN_EMPTY if it has none. */
islet_terrain_kind terrain_kind_of(const islet_world *world);

/* By its code; empty if it has none, or has no ground. */
islet_name terrain_name_of(const islet_world *world);

/* A whole number that fits 64 bits is itself; any other text is hashed. */
uint64_t seed_from_text(const char *text);

/* Short enough to read out. */
uint64_t seed_at_random(void);
