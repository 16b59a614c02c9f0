/* A grid of chunks with its palette. */
#pragma once

#include "base/engine.h"
#include "world/chunk.h"
#include "world/palette.h"
#include "world/revision_tree.h"

#include <assert.h>

/* Called with a chunk's index just before each change to it. False refuses the change, for want
 * of memory. */
typedef bool chunk_watcher(void *context, int index);

/* Adds the palette entries of the chunks that a watcher may yet put back. */
typedef void entry_marker(void *context, entry_set *used);

enum { CODE_BYTES = 64 };

/* Of chunks, between edits. An edit that spans more than this packs them all as it goes. */
enum { MAX_UNPACKED = 64 };

/* The chunks that edits unpacked last. Some may have been packed since. */
typedef struct unpacked_ring {
    int indices[MAX_UNPACKED];
    int count, next;
    uint64_t revision; /* of the world, when it was last searched for more */
    int unlisted;      /* how many islet_world_set() has unpacked since then */
} unpacked_ring;

/* How the viewer showed a world when it was saved. */
typedef struct saved_view {
    bool is_kept;
    islet_camera camera;
    float hour;
} saved_view;

/* Where the file that a model came from has its origin, in the world's coordinates. */
typedef struct model_origin {
    bool is_known;
    cell at; /* within FARTHEST_ORIGIN on each axis, so that floats hold the voxels' corners well */
} model_origin;

enum { FARTHEST_ORIGIN = 32767 };

struct islet_world {
    islet_engine *engine;
    uint64_t id;   /* tells it from any other world, even one that had its address */
    cell size;     /* in voxels */
    cell grid;     /* the same in chunks, rounded up */
    chunk *chunks; /* in FOR_EACH_CELL order */
    palette palette;
    int sea_level;         /* the layers below it are flooded; 0 for no sea */
    uint64_t seed;         /* places the clouds, stars and motes */
    uint64_t revision;     /* the highest of its chunks' */
    char code[CODE_BYTES]; /* of the generated world that this began as; else empty */
    saved_view view;
    model_origin origin;
    bool is_model;              /* an artist's, and not terrain: by default it has no grain */
    bool is_smooth;             /* it has its crossings, and edits keep them exact */
    uint64_t smoothed_revision; /* the one that made it so, and changed no voxel; or 0 */
    float *heights; /* of the heightmap that it came from, by rows, until it is smooth; or NULL */
    revision_tree chunk_revisions, column_revisions; /* by index, to find what has changed */
    unpacked_ring unpacked;
    chunk_watcher *watcher;
    entry_marker *mark_watched; /* called only while there is a watcher */
    void *watcher_context;
};

/* All air, with no sea. */
islet_world *world_create(islet_engine *engine, cell size, islet_error *error);

static inline region world_region(const islet_world *world) {
    return (region){.max = world->size};
}

/* The surface lies a little below the top of the highest flooded layer, so that it never shares a
 * plane with a face. */
static inline float sea_surface(const islet_world *world) {
    return (float)world->sea_level - 0.3f;
}

/* All chunk positions. */
static inline region world_chunk_grid(const islet_world *world) {
    return (region){.max = world->grid};
}

static inline int world_chunk_count(const islet_world *world) {
    return world->grid.x * world->grid.y * world->grid.z;
}

/* Of columns of chunks. A column has the index of its lowest chunk. */
static inline int world_column_count(const islet_world *world) {
    return world->grid.x * world->grid.z;
}

static inline int world_chunk_index(const islet_world *world, cell position) {
    assert(region_holds(world_chunk_grid(world), position));
    return (position.y * world->grid.z + position.z) * world->grid.x + position.x;
}

static inline cell world_chunk_position(const islet_world *world, int index) {
    int row = index / world->grid.x;
    return CELL(index % world->grid.x, row / world->grid.z, row % world->grid.z);
}

static inline cell chunk_holding(cell at) {
    return CELL(at.x >> CHUNK_SHIFT, at.y >> CHUNK_SHIFT, at.z >> CHUNK_SHIFT);
}

static inline region chunk_region(cell position) {
    cell min = CELL(position.x * CHUNK_SIDE, position.y * CHUNK_SIDE, position.z * CHUNK_SIDE);
    return (region){min, cell_add(min, CELL(CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE))};
}

/* The world's lowest layer of voxels under a column of chunks: one for each of its columns. */
static inline region world_columns_of(const islet_world *world, int chunk_x, int chunk_z) {
    region floor = {.max = CELL(world->size.x, 1, world->size.z)};
    return region_overlap(chunk_region(CELL(chunk_x, 0, chunk_z)), floor);
}

/* A chunk of air for any position outside the world. */
static inline const chunk *world_chunk(const islet_world *world, cell position) {
    static const chunk outside = {0};
    if (!region_holds(world_chunk_grid(world), position))
        return &outside;
    return &world->chunks[world_chunk_index(world, position)];
}

/* A chunk and its 26 neighbours, as [y][z][x]. */
static inline void world_chunks_around(const islet_world *world, cell position,
                                       const chunk *around[3][3][3]) {
    for (int i = 0; i < 27; i++)
        around[i / 9][i / 3 % 3][i % 3] =
            world_chunk(world, cell_add(position, CELL(i % 3 - 1, i / 9 - 1, i / 3 % 3 - 1)));
}

static inline voxel world_get(const islet_world *world, cell at) {
    return chunk_get(world_chunk(world, chunk_holding(at)), at.x & CHUNK_MASK, at.y & CHUNK_MASK,
                     at.z & CHUNK_MASK);
}

static inline voxel_finish world_finish(const islet_world *world, cell at) {
    return world->palette.finishes[world_get(world, at)];
}

static inline material world_material(const islet_world *world, cell at) {
    return (material)world_finish(world, at).kind;
}

/* Which of the 32 voxels along X from `start` are solid. It may be anywhere. */
static inline uint32_t world_bits(const islet_world *world, cell start) {
    cell position = chunk_holding(start);
    int shift = start.x & CHUNK_MASK, y = start.y & CHUNK_MASK, z = start.z & CHUNK_MASK;
    uint64_t next = shift ? chunk_row(world_chunk(world, cell_step(position, 0, 1)), y, z) : 0;
    return (uint32_t)((next << CHUNK_SIDE | chunk_row(world_chunk(world, position), y, z)) >>
                      shift);
}

/* The positions of the chunks that hold any of a region's voxels. */
region world_chunks_over(const islet_world *world, region voxels);

/* A chunk of the world, for changing. NULL when out of memory. */
static inline chunk *world_chunk_for_writing(islet_world *world, cell position) {
    int index = world_chunk_index(world, position);
    if (world->watcher && !world->watcher(world->watcher_context, index))
        return NULL;
    return &world->chunks[index];
}

/* `at` must be inside. False when out of memory. Follow a batch of these with world_mark_dirty().
 */
bool world_set(islet_world *world, cell at, voxel value);

/* Nothing derived from a chunk reads farther outside it than this: occlusion 1, smooth meshes 3,
 * foam 4. */
enum { DIRTY_MARGIN = 4 };

/* Marks dirty every chunk within DIRTY_MARGIN of these voxels. */
void world_mark_dirty(islet_world *world, region changed);

/* For a change that leaves no chunk unpacked, so that the next edit need not search them all. */
void world_mark_all_dirty(islet_world *world);

/* If the palette is full, frees the entries that no voxel has and no watcher holds. That reads the
 * whole world, so it is for a colour that would otherwise be refused. An entry that was found
 * earlier, but is in no voxel yet, is no longer valid. */
void world_reclaim_colours(islet_world *world);

/* palette_find(), which reclaims colours if it must. */
bool world_find_entry(islet_world *world, substance what, voxel *entry, islet_error *error);

/* One above the column's highest voxel; 0 if it has none. */
int world_column_top(const islet_world *world, int x, int z);

/* ---- Packing. It changes no voxel, but frees cells: no other thread may be reading them. ---- */

/* chunk_compact() for each chunk that holds any of these voxels. */
void world_compact(islet_world *world, region voxels);

/* The same for one column of chunks, as soon as it has been made. It touches no other. */
void world_compact_column(islet_world *world, int chunk_x, int chunk_z);

/* After an edit has been marked dirty, packs all but the last MAX_UNPACKED chunks that edits have
 * unpacked. It stops after a millisecond or two, and returns whether any are left for next time. */
bool world_repack_step(islet_world *world);

/* ---- Facts about the whole world ---- */

int chunk_count_solid(const chunk *part);
uint64_t world_count_solid(const islet_world *world);

/* Of voxels, buried or not. One may count under several, but water is not glass too. */
typedef struct material_counts {
    uint64_t glow, glass, metal, water;
} material_counts;

material_counts world_count_materials(const islet_world *world);

/* Outside the world counts as air. */
uint64_t world_count_exposed_faces(const islet_world *world);

/* The tight box round the solid voxels; all zero if there are none. */
region world_solid_bounds(const islet_world *world);
