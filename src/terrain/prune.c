/* Removing floating voxels by a flood fill from the floor. A voxel with solid ground all the way
 * beneath it is held, which leaves only overhangs in doubt. The flood spreads through those, a row
 * of bits at a time, until a whole pass changes nothing. */
#include "terrain/generator.h"
#include "world/voxel_set.h"

/* A few milliseconds' worth. */
enum { COLUMNS_PER_STEP = 64, CHUNKS_PER_STEP = 64 };

typedef struct pruning {
    islet_world *world;
    voxel_set loose;   /* the voxels not yet known to be held */
    bool *unsettled;   /* for each of the world's chunks: it or a neighbour has changed */
    size_t next_chunk; /* of the set, in the pass under way */
    bool changed;      /* in that pass */
} pruning;

static row_mask whole_row(cell position, int y, int z) {
    return (row_mask){(int16_t)position.x, (int16_t)(position.y * CHUNK_SIDE + y),
                      (int16_t)(position.z * CHUNK_SIDE + z), UINT32_MAX};
}

/* `standing` holds, for each row, the columns that are solid from the floor up to this chunk. */
static bool find_overhangs_in_chunk(pruning *self, cell position, uint32_t standing[CHUNK_SIDE]) {
    const chunk *part = world_chunk(self->world, position);
    for (int y = 0; y < (chunk_is_air(part) ? 1 : CHUNK_SIDE); y++)
        for (int z = 0; z < CHUNK_SIDE; z++) {
            row_mask row = whole_row(position, y, z);
            standing[z] &= chunk_row(part, y, z);
            row.bits = chunk_row(part, y, z) & ~standing[z];
            if (row.bits == 0)
                continue;
            if (!voxel_set_add(&self->loose, row))
                return false;
            self->unsettled[world_chunk_index(self->world, position)] = true;
        }
    return true;
}

static bool find_overhangs_in_column(pruning *self, cell position) {
    uint32_t standing[CHUNK_SIDE];
    for (int z = 0; z < CHUNK_SIDE; z++)
        standing[z] = UINT32_MAX;
    for (; position.y < self->world->grid.y; position.y++)
        if (!find_overhangs_in_chunk(self, position, standing))
            return false;
    return true;
}

static uint32_t held_in(const pruning *self, row_mask row, cell offset) {
    row = row_mask_moved(row, offset);
    uint32_t solid = world_row(self->world, row);
    return solid ? solid & ~voxel_set_among(&self->loose, row) : 0;
}

/* Those of a row's loose voxels that touch nothing held, even through each other. */
static uint32_t still_loose(const pruning *self, row_mask row, uint32_t loose) {
    for (int face = FACE_DOWN; face < FACE_COUNT && loose != 0; face++)
        loose &= ~flood_row(held_in(self, row, face_normal(face)) & loose, loose);
    if (loose == 0)
        return 0;
    uint32_t own = held_in(self, row, CELL(0, 0, 0));
    uint32_t reached = own << 1 | own >> 1 | held_in(self, row, CELL(-1, 0, 0)) >> 31 |
                       held_in(self, row, CELL(1, 0, 0)) << 31;
    return loose & ~flood_row(reached & loose, loose);
}

/* Sweeps up and, if the flood spread, back, so that it crosses the chunk in any direction. */
static bool spread_in(const pruning *self, voxel_set_chunk *part, cell position) {
    enum { ROWS = CHUNK_SIDE * CHUNK_SIDE };
    bool spread = false;
    for (int i = 0; i < (spread ? 2 * ROWS : ROWS); i++) {
        int number = i < ROWS ? i : 2 * ROWS - 1 - i, y = number / CHUNK_SIDE;
        uint32_t *loose = &part->rows[y][number % CHUNK_SIDE], before = *loose;
        if (before)
            *loose = still_loose(self, whole_row(position, y, number % CHUNK_SIDE), before);
        spread |= *loose != before;
    }
    return spread;
}

static void settle(pruning *self, voxel_set_chunk *part) {
    cell position = world_chunk_position(self->world, part->index);
    self->unsettled[part->index] = spread_in(self, part, position);
    if (!self->unsettled[part->index])
        return;
    self->changed = true;
    for (int face = 0; face < FACE_COUNT; face++) {
        cell beside = cell_add(position, face_normal(face));
        if (region_holds(world_chunk_grid(self->world), beside))
            self->unsettled[world_chunk_index(self->world, beside)] = true;
    }
}

static bool remove_loose(islet_world *world, const voxel_set_chunk *part) {
    cell position = world_chunk_position(world, part->index);
    for (int y = 0; y < CHUNK_SIDE; y++)
        for (int z = 0; z < CHUNK_SIDE; z++)
            FOR_EACH_BIT (x, part->rows[y][z])
                if (!world_set(world, row_mask_cell(whole_row(position, y, z), x), AIR))
                    return false;
    chunk_compact(&world->chunks[part->index], &world->engine->memory);
    return true;
}

static bool allocate(task *work) {
    pruning *self = work->context;
    self->unsettled = NEW_ARRAY(&work->engine->memory, bool, world_chunk_count(self->world));
    return (self->unsettled && voxel_set_init(&self->loose, self->world)) ||
           fail_terrain_memory(work);
}

static bool find_overhangs(task *work) {
    pruning *self = work->context;
    item_range columns = task_next_batch(work, world_column_count(self->world), COLUMNS_PER_STEP);
    for (int i = columns.first; i < columns.end; i++)
        if (!find_overhangs_in_column(self, world_chunk_position(self->world, i)))
            return fail_terrain_memory(work);
    return true;
}

static bool flood(task *work) {
    pruning *self = work->context;
    size_t count = self->loose.chunks.count;
    for (int settled = 0; settled < CHUNKS_PER_STEP && self->next_chunk < count;) {
        voxel_set_chunk *part = &self->loose.chunks.items[self->next_chunk++];
        if (self->unsettled[part->index]) {
            settle(self, part);
            settled++;
        }
    }
    if (self->next_chunk == count && self->changed) {
        self->next_chunk = 0;
        self->changed = false;
    }
    if (self->next_chunk < count)
        task_continue(work, 0);
    return true;
}

static bool remove_floating(task *work) {
    const pruning *self = work->context;
    item_range chunks = task_next_batch(work, (int)self->loose.chunks.count, CHUNKS_PER_STEP);
    for (int i = chunks.first; i < chunks.end; i++)
        if (!remove_loose(self->world, &self->loose.chunks.items[i]))
            return fail_terrain_memory(work);
    return true;
}

static void release(void *context) {
    pruning *self = context;
    voxel_set_free(&self->loose);
    memory_free(self->unsettled);
}

task *prune_floating_task(islet_world *world) {
    static const task_stage stages[] = {
        {allocate, 0}, {find_overhangs, 7}, {flood, 2}, {remove_floating, 1}, {0}};
    pruning start = {.world = world};
    return task_create(world->engine, stages, &start, sizeof start, release);
}
