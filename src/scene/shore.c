/* A truncated Euclidean distance transform of the land at the waterline. The reach is only a few
 * voxels, so each column searches the rows of bits round it by brute force. */
#include "scene/shore.h"

#include <math.h>

/* So that vector code may read a whole word at the last byte, and a row past it. */
enum { SPARE_BYTES = ISLET_MAX_SIZE + 4 };

/* The side of a chunk's columns together with those within reach of them. */
enum { PADDED_SIDE = CHUNK_SIDE + 2 * SHORE_REACH };
_Static_assert(PADDED_SIDE <= 64, "a row of the waterline is one word");

shore_map *shore_create(const islet_world *world) {
    allocator *memory = &world->engine->memory;
    shore_map *shore = NEW(memory, shore_map);
    if (!shore)
        return NULL;
    shore->proximity = NEW_ARRAY(memory, uint8_t, world->size.x * world->size.z + SPARE_BYTES);
    if (dirty_list_init(&shore->changes, world, DIRTY_COLUMNS) && shore->proximity)
        return shore;
    shore_destroy(shore);
    return NULL;
}

void shore_destroy(shore_map *shore) {
    if (!shore)
        return;
    dirty_list_free(&shore->changes);
    memory_free(shore->proximity);
    memory_free(shore);
}

/* The land along one row of the waterline, from SHORE_REACH west of a chunk to as far east. */
static uint64_t waterline_row(const islet_world *world, int chunk_x, int z) {
    int y = world->sea_level - 1;
    uint64_t rows[3];
    for (int i = 0; i < 3; i++) {
        cell position = CELL(chunk_x + i - 1, y >> CHUNK_SHIFT, z >> CHUNK_SHIFT);
        rows[i] = chunk_row(world_chunk(world, position), y & CHUNK_MASK, z & CHUNK_MASK);
    }
    return rows[0] >> (CHUNK_SIDE - SHORE_REACH) | rows[1] << SHORE_REACH |
           rows[2] << (CHUNK_SIDE + SHORE_REACH);
}

static uint64_t tiled_waterline_row(const islet_world *world, int chunk_x, int z) {
    uint64_t row = 0;
    for (int i = 0; i < PADDED_SIDE; i++) {
        cell at = CELL(chunk_x * CHUNK_SIDE - SHORE_REACH + i, world->sea_level - 1, z);
        row |= (uint64_t)(world_get(world, tiled_cell(world, at)) != 0) << i;
    }
    return row;
}

/* `rows` starts SHORE_REACH north of the column. */
static uint8_t proximity_at(const uint64_t *rows, int x) {
    if (rows[SHORE_REACH] >> (x + SHORE_REACH) & 1)
        return 255;
    int nearest = SHORE_REACH * SHORE_REACH;
    for (int dz = -SHORE_REACH + 1; dz < SHORE_REACH; dz++)
        FOR_EACH_BIT (bit, rows[SHORE_REACH + dz] >> x & bit_run(0, 2 * SHORE_REACH + 1)) {
            int dx = bit - SHORE_REACH;
            nearest = min_int(nearest, dx * dx + dz * dz);
        }
    return (uint8_t)(255 * (1 - sqrtf((float)nearest) / SHORE_REACH));
}

static bool map_columns(void *context, cell position, int worker) {
    (void)worker;
    shore_map *shore = context;
    const islet_world *world = shore->changes.world;
    region columns = world_columns_of(world, position.x, position.z);
    uint64_t rows[PADDED_SIDE], any = 0;
    bool tiled = shore->seams.joined && is_by_a_seam(world, position);
    for (int i = 0; i < PADDED_SIDE; i++) {
        int z = columns.min.z + i - SHORE_REACH;
        rows[i] =
            tiled ? tiled_waterline_row(world, position.x, z) : waterline_row(world, position.x, z);
        any |= rows[i];
    }
    FOR_EACH_CELL (at, columns)
        shore->proximity[at.z * world->size.x + at.x] =
            any ? proximity_at(rows + (at.z & CHUNK_MASK), at.x & CHUNK_MASK) : 0;
    return true;
}

void shore_step(shore_map *shore, int limit) {
    dirty_list *changes = &shore->changes;
    dirty_list_rebuild(changes, limit, map_columns, shore);
    for (int i = changes->step_start; i < changes->done; i++) {
        cell position = world_chunk_position(changes->world, changes->queue[i]);
        change_log_add(&shore->log, world_columns_of(changes->world, position.x, position.z));
    }
}
