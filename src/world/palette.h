/* The colours that voxels index. */
#pragma once

#include "world/chunk.h"

#include <islet/islet.h>

enum { PALETTE_LIMIT = 65536 }; /* entries, air among them */

/* Every palette starts with these, in this order. */
typedef enum material {
    MATERIAL_SAND = 1,
    MATERIAL_WET_SAND,
    MATERIAL_REEF,
    MATERIAL_GRASS,
    MATERIAL_MEADOW,
    MATERIAL_MOSS,
    MATERIAL_SOIL,
    MATERIAL_STONE,
    MATERIAL_SLATE,
    MATERIAL_CHALK,
    MATERIAL_SNOW,
    MATERIAL_WOOD,
    MATERIAL_BIRCH,
    MATERIAL_LEAVES,
    MATERIAL_LIME,
    MATERIAL_PINE,
    MATERIAL_PALM,
    MATERIAL_BLOSSOM,
    MATERIAL_AMBER,
    MATERIAL_MAPLE,
    MATERIAL_COUNT,
} material;

enum {
    VOXEL_LOOSE = 1,    /* sand and rubble, which slide */
    VOXEL_SCORCHED = 2, /* darkened by a blast, and no darker for another */
    VOXEL_ALL_FLAGS = 3,
};

typedef struct palette {
    uint32_t *colours; /* opaque 0xAARRGGBB; air's is 0. Has room for a multiple of 256 */
    uint8_t *flags;
    int count; /* only ever grows, and entries never change */
    int capacity;
    voxel *slots; /* a hash table of the entries, twice the capacity long */
} palette;

bool palette_init(palette *colours, allocator *memory);
void palette_free(palette *colours);

/* Finds the entry for 0xRRGGBB with exactly these flags, adding one if there is none. */
bool palette_variant(palette *colours, allocator *memory, uint32_t rgb, unsigned flags,
                     voxel *entry, islet_error *error);

/* The same for a plain colour, which is a material if it has a material's colour. */
bool palette_entry(palette *colours, allocator *memory, uint32_t rgb, voxel *entry,
                   islet_error *error);

const char *material_name(material kind);
uint32_t material_colour(material kind);
