/* The far field of Voxel Space: a mipmapped height map. At level L a cell stands for 2^L by 2^L
 * columns. It is as high as the highest of them, so that nothing thin is lost, and looks like all
 * their exposed faces together. */
#pragma once

#include "scene/surface_voxels.h"

#include <string.h>

enum { HEIGHT_LEVELS = CHUNK_SHIFT + 1 };

/* An average is the look of many faces in one word: their mean colour, darkened by their occlusion,
 * in 6, 7 and 6 bits; and how much of them faces each of the four sides, in 3 bits each. Such an
 * area, over that which faces up, is the cube of its code times AREA_UNIT. Shading then weighs the
 * directions by how they face the eye, and so needs no geometry finer than a pixel. */
enum {
    AVERAGE_BLUE = 0,
    AVERAGE_GREEN = 6,
    AVERAGE_RED = 13,
    AVERAGE_AREAS = 19, /* west, east, north, south */
    AREA_CODE_BITS = 3,
};

#define IS_AVERAGE 0x80000000u
#define AREAS_MASK (0xfffu << AVERAGE_AREAS)
#define AREA_UNIT (1.0f / 27)

/* Six bytes. The height is of what is solid from the floor up. */
typedef struct height_cell {
    uint16_t word[2]; /* an average; or with CELL_HAS_SLABS, where they start and their count */
    uint16_t height;
} height_cell;

enum { CELL_HEIGHT_MASK = 0x7ff, CELL_HAS_SLABS = 0x8000, SLAB_COUNT_SHIFT = 21 };

/* At level 0, a cell may be part of a tree's crown. Its height is then the crown's top, with the
 * crown's thickness above that. In place of areas, its average has the gap under the crown, and the
 * material of the ground there. From far off, the gap is taken as closed. */
enum { CELL_CROWN = 11, CROWN_GAP = AVERAGE_AREAS, CROWN_GROUND = CROWN_GAP + 4, MAX_CROWN = 15 };

/* What such a crown and its ground are shaded by. Each is a code for all four sides. */
#define CROWN_AREAS (04444u << AVERAGE_AREAS)
#define GROUND_AREAS (02222u << AVERAGE_AREAS)

/* A cell with any other gap in it, as under an arch, or with a tall wall, is a stack of these
 * instead. */
typedef struct slab {
    uint16_t bottom, top;
    uint32_t average;
} slab;

typedef struct height_level {
    height_cell *cells; /* [z][x] */
    int stride;
} height_level;

typedef struct height_pyramid {
    height_level levels[HEIGHT_LEVELS];
    slab **slabs; /* for each column of chunks; a cell's are listed from the top down */
    int chunk_columns;
    uint32_t grounds[32]; /* the average of each material, under a crown */
} height_pyramid;

/* False when out of memory. Free it either way. */
bool height_pyramid_init(height_pyramid *self, const islet_world *world);
void height_pyramid_free(height_pyramid *self);

/* One thread's scratch space. */
typedef struct height_builder height_builder;

height_builder *height_builder_create(allocator *memory);
void height_builder_destroy(height_builder *builder);

/* Makes every level over one column of chunks, and sets the bit of each that has slabs. False when
 * out of memory. */
bool height_pyramid_build(height_pyramid *self, height_builder *builder, const islet_world *world,
                          cell position, const chunk_surface *surface, uint8_t *slab_levels);
