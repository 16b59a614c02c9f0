/* Whatever stands on solid ground all the way down is held, which leaves only overhangs in doubt.
 * Holding spreads through those, a row of bits at a time, until a whole pass changes nothing. */
#include "terrain/prune.h"

enum { COLUMNS_A_STEP = 64, CHUNKS_A_STEP = 64 };

bool strays_start(stray_search *search, islet_world *world) {
    *search = (stray_search){.world = world};
    search->unsettled = NEW_ARRAY(&world->engine->memory, bool, world_chunk_count(world));
    return voxel_set_init(&search->loose, world) && search->unsettled;
}

void strays_free(stray_search *search) {
    voxel_set_free(&search->loose);
    memory_free(search->unsettled);
}

static row_mask whole_row(cell position, int y, int z) {
    return (row_mask){(int16_t)position.x, (int16_t)(position.y * CHUNK_SIDE + y),
                      (int16_t)(position.z * CHUNK_SIDE + z), UINT32_MAX};
}

/* `standing` holds, for each row, the columns that are solid from the floor up to this chunk. */
static bool doubt_chunk(stray_search *search, cell position, uint32_t standing[CHUNK_SIDE]) {
    const chunk *part = world_chunk(search->world, position);
    for (int y = 0; y < (chunk_is_air(part) ? 1 : CHUNK_SIDE); y++)
        for (int z = 0; z < CHUNK_SIDE; z++) {
            row_mask row = whole_row(position, y, z);
            standing[z] &= chunk_row(part, y, z);
            row.bits = chunk_row(part, y, z) & ~standing[z];
            if (row.bits == 0)
                continue;
            if (!voxel_set_add(&search->loose, row))
                return false;
            search->unsettled[world_chunk_index(search->world, position)] = true;
        }
    return true;
}

static bool doubt_column(stray_search *search, cell position) {
    uint32_t standing[CHUNK_SIDE];
    for (int z = 0; z < CHUNK_SIDE; z++)
        standing[z] = UINT32_MAX;
    for (; position.y < search->world->grid.y; position.y++)
        if (!doubt_chunk(search, position, standing))
            return false;
    return true;
}

static uint32_t held_in(const stray_search *search, row_mask row, cell offset) {
    row = row_mask_moved(row, offset);
    uint32_t solid = world_row(search->world, row);
    return solid ? solid & ~voxel_set_among(&search->loose, row) : 0;
}

/* Those of a row's loose voxels that touch nothing held, even through each other. */
static uint32_t still_loose(const stray_search *search, row_mask row, uint32_t loose) {
    uint32_t own = held_in(search, row, CELL(0, 0, 0));
    uint32_t reached = own << 1 | own >> 1 | held_in(search, row, CELL(-1, 0, 0)) >> 31 |
                       held_in(search, row, CELL(1, 0, 0)) << 31;
    for (int face = FACE_DOWN; face < FACE_COUNT; face++)
        reached |= held_in(search, row, face_normal(face));
    return loose & ~flood_row(reached & loose, loose);
}

/* Sweeps up and back, so that holding crosses the chunk in any direction. True if it spread. */
static bool spread_in(const stray_search *search, set_chunk *part, cell position) {
    enum { ROWS = CHUNK_SIDE * CHUNK_SIDE };
    bool spread = false;
    for (int i = 0; i < 2 * ROWS; i++) {
        int number = i < ROWS ? i : 2 * ROWS - 1 - i, y = number / CHUNK_SIDE;
        uint32_t *loose = &part->rows[y][number % CHUNK_SIDE], before = *loose;
        if (before)
            *loose = still_loose(search, whole_row(position, y, number % CHUNK_SIDE), before);
        spread |= *loose != before;
    }
    return spread;
}

static void settle(stray_search *search, set_chunk *part) {
    cell position = world_chunk_position(search->world, part->index);
    search->unsettled[part->index] = spread_in(search, part, position);
    if (!search->unsettled[part->index])
        return;
    search->changed = true;
    for (int face = 0; face < FACE_COUNT; face++) {
        cell beside = cell_add(position, face_normal(face));
        if (region_holds(world_chunk_grid(search->world), beside))
            search->unsettled[world_chunk_index(search->world, beside)] = true;
    }
}

static bool remove_loose(islet_world *world, const set_chunk *part) {
    cell position = world_chunk_position(world, part->index);
    for (int y = 0; y < CHUNK_SIDE; y++)
        for (int z = 0; z < CHUNK_SIDE; z++)
            FOR_EACH_BIT (x, part->rows[y][z])
                if (!world_set(world, row_mask_cell(whole_row(position, y, z), x), AIR))
                    return false;
    return true;
}

/* Passes settle the set's chunks, and one more removes what is left in them. */
static bool continue_pass(stray_search *search) {
    for (int work = 0; work < CHUNKS_A_STEP && search->next < search->loose.chunks.count;) {
        set_chunk *part = &search->loose.chunks.items[search->next++];
        work += search->settled || search->unsettled[part->index];
        if (search->settled && !remove_loose(search->world, part))
            return false;
        if (!search->settled && search->unsettled[part->index])
            settle(search, part);
    }
    if (search->next == search->loose.chunks.count) {
        search->done = search->settled;
        search->settled = !search->changed;
        search->changed = false;
        search->next = 0;
    }
    return true;
}

static int column_count(const islet_world *world) {
    return world->grid.x * world->grid.z;
}

bool strays_step(stray_search *search) {
    int last = min_int(search->columns_done + COLUMNS_A_STEP, column_count(search->world));
    if (search->columns_done == last)
        return search->done || continue_pass(search);
    for (; search->columns_done < last; search->columns_done++)
        if (!doubt_column(search, world_chunk_position(search->world, search->columns_done)))
            return false;
    return true;
}

float strays_progress(const stray_search *search) {
    return search->done ? 1
                        : 0.7f * (float)search->columns_done / (float)column_count(search->world);
}
