/* Making worlds, and reading their voxels. */
#pragma once

#include <islet/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct islet_world islet_world;

typedef enum islet_terrain_kind {
    ISLET_TERRAIN_ISLAND,
    ISLET_TERRAIN_EMPTY,
    ISLET_TERRAIN_RIDGES,
    ISLET_TERRAIN_ARCHES,
    /* The six biomes, which have rivers, villages and a sky of their own. */
    ISLET_TERRAIN_HIGHLAND,
    ISLET_TERRAIN_TROPICAL,
    ISLET_TERRAIN_ATOLL,
    ISLET_TERRAIN_VOLCANO,
    ISLET_TERRAIN_DESERT,
    ISLET_TERRAIN_ARCTIC,
} islet_terrain_kind;

typedef struct islet_terrain_desc {
    uint64_t seed;
    islet_terrain_kind kind;
    int size;        /* along X and Z */
    int height;      /* 0 follows the size */
    float roughness; /* of ridges, from 0 to 1: 0.1 gives meadows and 0.3 alps */
    islet_progress progress;
    bool is_uninhabited; /* leaves out a biome's buildings, paths and fields */
    uint64_t reserved[10];
} islet_terrain_desc;

/* [any] */
islet_terrain_desc islet_terrain_defaults(void);

/* [any] Fills in `desc` from a world code, such as "42-arches-s256". */
bool islet_terrain_parse(const char *code, islet_terrain_desc *desc, islet_error *error);

/* [any] One of the six biomes, chosen by the seed. The code "42-any" gives the same. */
islet_terrain_kind islet_terrain_roll(uint64_t seed);

typedef struct islet_name {
    char text[48];
} islet_name;

/* [any] The island's name, such as "Isle of Kilness", from its seed and its kind. */
islet_name islet_terrain_name(const islet_terrain_desc *desc);

/* [any] The same description gives the same world on every machine. */
islet_world *islet_terrain_generate(islet_engine *engine, const islet_terrain_desc *desc,
                                    islet_error *error);

/* [any] All air, with no sea. Each side is 1 or more. */
islet_world *islet_world_create(islet_engine *engine, const int size[3], islet_error *error);

/* [reads] It has the world's voxels and sea, but not its code, view or smooth surface. */
islet_world *islet_world_copy(const islet_world *world, islet_error *error);

/* [last] */
void islet_world_destroy(islet_world *world);

/* [reads] */
void islet_world_size(const islet_world *world, int size[3]);

/* [reads] The code of the generated world that this began as, or "". The world owns it. */
const char *islet_world_code(const islet_world *world);

/* [reads] The layers below it are flooded. It is 0 with no sea. */
int islet_world_sea_level(const islet_world *world);

/* [reads] The voxel's opaque colour, or 0 where there is air, as there is outside the world. */
uint32_t islet_world_colour(const islet_world *world, int x, int y, int z);

/* [reads] Depends on the size and on each voxel's colour, not on how they are stored. */
uint64_t islet_world_hash(const islet_world *world);

/* ---- Voxels ---- */

typedef enum islet_material {
    ISLET_MATERIAL_NONE, /* a plain colour */
    ISLET_MATERIAL_SAND,
    ISLET_MATERIAL_WET_SAND,
    ISLET_MATERIAL_REEF,
    ISLET_MATERIAL_GRASS,
    ISLET_MATERIAL_MEADOW,
    ISLET_MATERIAL_MOSS,
    ISLET_MATERIAL_SOIL,
    ISLET_MATERIAL_STONE,
    ISLET_MATERIAL_SLATE,
    ISLET_MATERIAL_CHALK,
    ISLET_MATERIAL_SNOW,
    ISLET_MATERIAL_WOOD,
    ISLET_MATERIAL_BIRCH,
    ISLET_MATERIAL_LEAVES,
    ISLET_MATERIAL_LIME,
    ISLET_MATERIAL_PINE,
    ISLET_MATERIAL_PALM,
    ISLET_MATERIAL_BLOSSOM,
    ISLET_MATERIAL_AMBER,
    ISLET_MATERIAL_MAPLE,
    ISLET_MATERIAL_WATER,
    ISLET_MATERIAL_LAVA,
    ISLET_MATERIAL_ICE,
    ISLET_MATERIAL_WINDOW,  /* in a biome, glows only from dusk to dawn */
    ISLET_MATERIAL_CHIMNEY, /* in a biome, smokes */
    ISLET_MATERIAL_BEACON,  /* glows as a window does, and there sweeps a beam round */
} islet_material;

enum {
    ISLET_VOXEL_LOOSE = 1,    /* sand and rubble, which slide */
    ISLET_VOXEL_SCORCHED = 2, /* darkened by a blast */
};

/* All that a voxel is. A colour of 0 is air, and any other is taken as opaque. */
typedef struct islet_voxel {
    uint32_t colour;
    uint8_t material;           /* an islet_material */
    uint8_t glow, glass, metal; /* of 255: how bright, how clear and how polished */
    uint8_t flags;
} islet_voxel;

/* [any] The voxel that generators and edit lines make of a material. It is air for
 * ISLET_MATERIAL_NONE, and for a number that is no material. */
islet_voxel islet_voxel_of(islet_material kind);

/* [any] As edit lines spell it, such as "wet-sand"; NULL for a number that is no material. */
const char *islet_material_name(islet_material kind);

/* [reads] All 0 where there is air, as there is outside the world. */
islet_voxel islet_world_get(const islet_world *world, int x, int y, int z);

/* [reads] One above the column's highest voxel, whatever the sea's level; 0 if it has none. */
int islet_world_ground(const islet_world *world, int x, int z);

/* [reads] Fills your `voxels` with a region, X changing fastest, then Z, then Y. A region runs from
 * `min` up to, but without, `max`. It may reach outside the world, as far as +/-100000. */
bool islet_world_read(const islet_world *world, const int min[3], const int max[3],
                      islet_voxel *voxels, islet_error *error);

/* ---- A generator of your own ---- */

typedef struct islet_generator_desc {
    int size[3];
    int sea_level;
    const islet_voxel *palette; /* all that the world is made of; the first is usually air */
    int palette_count;          /* from 1 to 65536 */
    /* Gives each voxel of a region its index in the palette, in islet_world_read()'s order. They
     * start as 0. It is called once for each chunk, from many threads at once and in no fixed
     * order. False cancels. */
    bool (*fill)(void *context, const int min[3], const int max[3], uint16_t *indices);
    void *context;
    islet_progress progress;
    uint64_t reserved[8];
} islet_generator_desc;

/* [any] 128 x 64 x 128, with no sea. You must give the palette and `fill`. */
islet_generator_desc islet_generator_defaults(void);

/* [any] Each chunk is packed as soon as it is filled, so it needs little more memory than the
 * world keeps. */
islet_world *islet_world_generate(islet_engine *engine, const islet_generator_desc *desc,
                                  islet_error *error);

#ifdef __cplusplus
}
#endif
