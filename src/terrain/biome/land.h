/* An island of some biome, while it is being made. The stages, in order:
 *
 *   outline.c    the coast, and where the land is pushed up, on a coarse grid
 *   land.c       erosion, on ever finer grids, and then the drowning of the valleys
 *   relief.c     a height for every column: beaches, cliffs, terraces, dunes and the sea bed
 *   landforms.c  what stands on that: spires, a caldera, a glacier, floes, basalt
 *   water.c      lakes and rivers, of water or lava
 *   ground.c     each column's materials, and then its voxels
 *   flora.c      where the plants stand, which plant_shapes.c draws
 *
 * Up to water.c they change `ground` and `cover`. The rest only read, a column of chunks at a time.
 */
#pragma once

#include "terrain/biome/biome.h"
#include "terrain/biome/drainage.h"
#include "terrain/salts.h"

/* What lies on top of a column. Its height is that of the top of this, even if it is water. */
typedef enum ground_cover {
    COVER_NATURAL, /* ground.c decides */
    COVER_RIVER,
    COVER_LAKE,
    COVER_LAVA,
    COVER_CRUST, /* cooled lava */
    COVER_BASALT,
    COVER_ICE,
    COVER_BUILT, /* no plant stands on it or reaches over it */
} ground_cover;

/* A rare feature of the land. */
typedef enum surprise { SURPRISE_NONE, SURPRISE_GIANT_TREE, SURPRISE_ROUND_POOL } surprise;

typedef struct land {
    allocator *memory;
    cpu_path cpu;
    const biome *biome;
    const scheme *scheme;
    uint64_t seed;
    uint32_t key; /* for noise: each use adds a number of its own */
    int size, height, sea_level;
    float scale; /* of landforms: 1 at size 128, and growing more slowly than the size */
    float crowd; /* how many times as many of them fit along a side as at size 128; 1 or more */

    /* What the seed chose from the biome's ranges. Heights are in voxels above the sea. */
    float summit, hillslope, cliff_height, terrace_height, woods;
    surprise surprise;
    point harbour; /* the middle of the lowland that faces the default camera */
    point peak;    /* a volcano's, or the middle of an atoll */
    float crater_radius, ring_radius;
    point giant_tree; /* if that is the surprise */

    grid coast;    /* the distance inland, in voxels */
    grid uplift;   /* the slope of hillsides, until erosion is done */
    grid rise;     /* the height above the beach */
    grid cliffs;   /* from 0 to 1 */
    grid reef;     /* an atoll's: how far outside its ring, in radii of that */
    grid moisture; /* from 0 to 1 */
    drainage flow;

    heightfield ground; /* borrowed */
    uint8_t *covers;    /* a ground_cover for each column, in rows of `size` */

    uint8_t entries[PAINT_COUNT]; /* in the world's palette, once there is one */
} land;

/* Sets the heights, and `*result`, which is then the caller's whether or not the task succeeds. */
task *land_task(islet_engine *engine, const islet_terrain_desc *desc, heightfield ground,
                land **result);
void land_destroy(land *self);

static inline random_key land_chance(const land *self, uint32_t salt, int id) {
    return (random_key){self->seed, salt, id};
}

static inline float random_within(random_key key, int index, range within) {
    return random_range(key, index, within.low, within.high);
}

static inline bool land_holds(const land *self, int x, int z) {
    return (unsigned)x < (unsigned)self->size && (unsigned)z < (unsigned)self->size;
}

static inline float *land_height(const land *self, int x, int z) {
    assert(land_holds(self, x, z));
    return heightfield_row(&self->ground, z) + x;
}

/* Of the nearest column. */
static inline float land_height_near(const land *self, int x, int z) {
    return *land_height(self, clamp_int(x, 0, self->size - 1), clamp_int(z, 0, self->size - 1));
}

/* One above the highest voxel of the nearest column. */
static inline int land_top(const land *self, int x, int z) {
    return clamp_int((int)(land_height_near(self, x, z) + 0.5f), 0, self->height);
}

static inline uint8_t *land_cover(const land *self, int x, int z) {
    assert(land_holds(self, x, z));
    return self->covers + (size_t)z * (size_t)self->size + (size_t)x;
}

static inline bool cover_is_liquid(int cover_kind) {
    return cover_kind >= COVER_RIVER && cover_kind <= COVER_LAVA;
}

/* The columns within `reach` of a point each way, as one layer of cells. */
static inline region land_columns_round(const land *self, point at, float reach) {
    region square = {CELL(floor_to_int(at.x - reach), 0, floor_to_int(at.z - reach)),
                     CELL(floor_to_int(at.x + reach) + 1, 1, floor_to_int(at.z + reach) + 1)};
    return region_overlap(square, (region){.max = CELL(self->size, 1, self->size)});
}

/* From 0 in the middle of the world to 1 at its sides, in rounded squares. */
static inline float land_outwardness(const land *self, point at) {
    float x = 2 * at.x / (float)self->size - 1, z = 2 * at.z / (float)self->size - 1;
    return sqrtf(sqrtf(x * x * x * x + z * z * z * z));
}

/* A column's distance from the middle of a ragged disc, in its radii. */
float land_roundness(const land *self, point centre, float radius, cell column);

/* ---- The stages. Those that can fail are false when out of memory. ---- */

/* Sets `coast`, `uplift` and the places; and once there is a `rise`, sinks it and sets `cliffs`. */
void outline_draw(land *self);
void outline_drown(land *self);

/* Sets one row of heights. */
void relief_sample_row(const land *self, int z);

/* These two need `flow` to be that of the heights as they now are. */
void landforms_add(land *self);
void water_add_lakes(land *self);

/* So does this, which also sets `moisture`. */
bool water_add_rivers(land *self);

/* Raises the dry columns of a row that stand lower than a liquid beside them. */
void water_seal_row(const land *self, int z);

/* Sets `entries`. */
bool ground_choose_entries(land *self, islet_world *world, islet_error *error);

/* What a column is like, for its materials and its plants. */
typedef struct locale {
    int top;
    paint surface;
    habitat habitat;
} locale;

locale ground_locale(const land *self, int x, int z);

/* Each fills its part of one column of chunks, in this order, and touches no other. */
bool ground_fill(const land *self, islet_world *world, int chunk_x, int chunk_z);
bool flora_fill(const land *self, islet_world *world, int chunk_x, int chunk_z);
