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

enum { MAX_OWN_COLOURS = PALETTE_LIMIT - MATERIAL_COUNT }; /* besides the materials */

enum {
    VOXEL_LOOSE = 1,    /* sand and rubble, which slide */
    VOXEL_SCORCHED = 2, /* darkened by a blast, and no darker for another */
    VOXEL_ALL_FLAGS = 3,
};

/* How an entry takes the light, and what it is made of. Kernels read it as one word. */
typedef struct voxel_finish {
    uint8_t glow, glass, metal; /* of 255: how bright, how clear and how polished */
    uint8_t kind;               /* a material, or 0 for a plain colour */
} voxel_finish;

typedef struct palette {
    /* Opaque 0xAARRGGBB; 0 for air or a free entry. It has room for a multiple of 256. */
    uint32_t *colours;
    uint8_t *flags;
    voxel_finish *finishes;
    voxel_finish strongest; /* the most glow, glass and metal that any entry has had */
    int count;              /* only ever grows, and an entry never changes while a voxel has it */
    int first_free;         /* `count` if none below that is free */
    uint64_t revision;      /* rises with each colour that is added */
    int capacity;
    voxel *slots; /* a hash table of the entries, twice the capacity long */
} palette;

/* A bit for each entry. */
typedef struct entry_set {
    uint64_t words[PALETTE_LIMIT / 64];
} entry_set;

bool palette_init(palette *colours, allocator *memory);

/* False when out of memory. Free the copy either way. */
bool palette_copy(palette *copy, const palette *colours, allocator *memory);
void palette_free(palette *colours);

/* Finds the entry for 0xRRGGBB with exactly these flags, adding one if there is none. */
bool palette_variant(palette *colours, allocator *memory, uint32_t rgb, unsigned flags,
                     voxel *entry, islet_error *error);

/* The same with a finish. */
bool palette_finished(palette *colours, allocator *memory, uint32_t rgb, unsigned flags,
                      voxel_finish look, voxel *entry, islet_error *error);

/* The same for a plain colour, which is a material if it has a material's colour. */
bool palette_entry(palette *colours, allocator *memory, uint32_t rgb, voxel *entry,
                   islet_error *error);

/* Adds the entries that a chunk's voxels have. */
void entry_set_add_chunk(entry_set *set, const chunk *part);

/* Frees every other entry but the materials. None moves. */
void palette_sweep(palette *colours, const entry_set *used);

const char *material_name(material kind);
uint32_t material_colour(material kind);
