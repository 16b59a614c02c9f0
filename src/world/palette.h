/* The substances that voxels index. */
#pragma once

#include "world/chunk.h"
#include "world/material.h"

#include <islet/islet.h>

enum { PALETTE_LIMIT = 65536 }; /* entries, air among them */

/* Every palette starts with air and the materials of generated land, each at its own number. Later
 * materials get an entry when first used, so they take no room from a world that has none. */
enum { FIXED_ENTRIES = MATERIAL_MAPLE + 1, MAX_OWN_COLOURS = PALETTE_LIMIT - FIXED_ENTRIES };

typedef struct palette {
    /* Opaque 0xAARRGGBB; 0 for air or a free entry. It has room for a multiple of 256. */
    uint32_t *colours;
    uint8_t *flags;
    voxel_finish *finishes;
    voxel_finish strongest; /* the most glow, glass and metal that any entry has had */
    bool has_liquid;        /* some entry has been water or lava */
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

/* Finds the entry that is exactly this, adding one if there is none. */
bool palette_find(palette *colours, allocator *memory, substance wanted, voxel *entry,
                  islet_error *error);

/* The same for a plain colour. */
bool palette_entry(palette *colours, allocator *memory, uint32_t rgb, voxel *entry,
                   islet_error *error);

static inline substance palette_substance(const palette *colours, int entry) {
    return (substance){colours->colours[entry], colours->flags[entry], colours->finishes[entry]};
}

static inline bool finish_is_liquid(voxel_finish finish) {
    return finish.kind == MATERIAL_WATER || finish.kind == MATERIAL_LAVA;
}

/* Adds the entries that a chunk's voxels have. */
void entry_set_add_chunk(entry_set *set, const chunk *part);

/* Whether any of its voxels has a finish that passes the test. It skips columns that repeat. */
bool chunk_has_finish(const chunk *part, const palette *colours, bool (*test)(voxel_finish));

/* Frees every other entry but the fixed ones. None moves. */
void palette_sweep(palette *colours, const entry_set *used);
