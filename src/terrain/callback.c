/* A world from the caller's own generator. Each chunk is filled with indices into the caller's
 * palette, turned into cells and packed, in parallel. */
#include "base/task.h"
#include "world/world.h"

#include <string.h>

enum { CHUNK_VOXELS = CHUNK_SIDE * CHUNK_SIDE * CHUNK_SIDE };

/* For one thread. */
enum { CHUNKS_PER_STEP = 64 };

typedef struct callback_generation {
    islet_generator_desc desc;
    islet_world *world, **result;
    voxel *entries;    /* the world's, for each of the caller's palette */
    bool is_wide;      /* some of them need two bytes */
    uint16_t *indices; /* CHUNK_VOXELS for each worker */
    atomic_bool was_cancelled;
    atomic_int bad_index; /* that `fill` gave, beyond the palette; or 0 */
} callback_generation;

islet_generator_desc islet_generator_defaults(void) {
    return (islet_generator_desc){.size = {128, 64, 128}};
}

static bool create_world(task *work) {
    callback_generation *self = work->context;
    const islet_generator_desc *desc = &self->desc;
    if (!desc->fill || !desc->palette)
        return fail(&work->error, ISLET_ERROR_ARGUMENT, "the generator's `%s` is NULL",
                    desc->fill ? "palette" : "fill");
    if (desc->palette_count < 1 || desc->palette_count > PALETTE_LIMIT)
        return fail(&work->error, ISLET_ERROR_LIMIT, "a `palette_count` of %d is outside 1 to %d",
                    desc->palette_count, PALETTE_LIMIT);
    self->world = islet_world_create(work->engine, desc->size, &work->error);
    if (!self->world || !islet_world_set_sea_level(self->world, desc->sea_level, &work->error))
        return false;
    allocator *memory = &work->engine->memory;
    self->entries = NEW_ARRAY(memory, voxel, desc->palette_count);
    self->indices =
        NEW_ARRAY(memory, uint16_t, CHUNK_VOXELS * jobs_thread_count(work->engine->jobs));
    return (self->entries && self->indices) || fail_memory(&work->error, "the world");
}

static bool find_entries(task *work) {
    callback_generation *self = work->context;
    for (int i = 0; i < self->desc.palette_count; i++) {
        islet_voxel given = self->desc.palette[i];
        if (!voxel_check(given, &work->error) ||
            (given.colour != 0 &&
             !palette_find(&self->world->palette, &work->engine->memory,
                           substance_from_public(given), &self->entries[i], &work->error))) {
            error_prefix(&work->error, "voxel %d of the palette", i);
            return false;
        }
        self->is_wide |= self->entries[i] > 0xff;
    }
    return true;
}

/* ---- One chunk ---- */

static bool all_equal(const uint16_t *indices, int count) {
    return memcmp(indices, indices + 1, (size_t)(count - 1) * sizeof *indices) == 0;
}

static bool check_indices(callback_generation *self, const uint16_t *indices, int count) {
    uint16_t highest = 0;
    for (int i = 0; i < count; i++)
        highest = indices[i] > highest ? indices[i] : highest;
    if (highest >= self->desc.palette_count)
        self->bad_index = highest;
    return highest < self->desc.palette_count;
}

static void write_row(chunk_cells *cells, int y, int z, const voxel row[CHUNK_SIDE]) {
    byte_cube *cubes = cells_cubes(cells);
    for (int x = 0; x < CHUNK_SIDE; x++)
        cubes[0].at[y][z][x] = (uint8_t)row[x];
    for (int x = 0; cells->is_wide && x < CHUNK_SIDE; x++)
        cubes[1].at[y][z][x] = (uint8_t)(row[x] >> 8);
    cells->solid[y][z] = ~chunk_row_of(&(chunk){.cells = cells}, y, z, AIR);
}

/* `sides` are those of the chunk's part of the world. The rest is air. */
static void write_cells(chunk_cells *cells, cell sides, const uint16_t *indices,
                        const voxel *entries) {
    for (int y = 0; y < CHUNK_SIDE; y++)
        for (int z = 0; z < CHUNK_SIDE; z++) {
            voxel row[CHUNK_SIDE] = {AIR};
            for (int x = 0; y < sides.y && z < sides.z && x < sides.x; x++)
                row[x] = entries[*indices++];
            write_row(cells, y, z, row);
        }
}

static bool fill_chunk(void *context, int index, int worker) {
    callback_generation *self = context;
    islet_world *world = self->world;
    region box =
        region_overlap(chunk_region(world_chunk_position(world, index)), world_region(world));
    int count = (int)region_volume(box);
    uint16_t *indices = self->indices + worker * CHUNK_VOXELS;
    memset(indices, 0, (size_t)count * sizeof *indices);
    if (self->was_cancelled ||
        !self->desc.fill(self->desc.context, box.min.axis, box.max.axis, indices)) {
        self->was_cancelled = true;
        return false;
    }
    bool is_uniform = all_equal(indices, count);
    if (!check_indices(self, indices, is_uniform ? 1 : count))
        return false;
    chunk *part = &world->chunks[index];
    if (is_uniform && (count == CHUNK_VOXELS || self->entries[indices[0]] == AIR)) {
        chunk_fill(part, self->entries[indices[0]]);
        return true;
    }
    part->cells = cells_create(&world->engine->memory, self->is_wide);
    if (!part->cells)
        return false;
    write_cells(part->cells, region_sides(box), indices, self->entries);
    chunk_compact(part, &world->engine->memory);
    return true;
}

/* ---- The world ---- */

static bool fill_chunks(task *work) {
    const callback_generation *self = work->context;
    if (task_parallel_batch(work, world_chunk_count(self->world), CHUNKS_PER_STEP, fill_chunk))
        return true;
    if (self->bad_index > 0)
        return fail(&work->error, ISLET_ERROR_ARGUMENT, "`fill` gave index %d of a palette of %d",
                    (int)self->bad_index, self->desc.palette_count);
    return self->was_cancelled ? fail_cancelled(&work->error)
                               : fail_memory(&work->error, "the world");
}

static bool hand_over(task *work) {
    callback_generation *self = work->context;
    *self->result = self->world;
    self->world = NULL;
    return true;
}

static void release(void *context) {
    callback_generation *self = context;
    islet_world_destroy(self->world);
    memory_free(self->entries);
    memory_free(self->indices);
}

islet_world *islet_world_generate(islet_engine *engine, const islet_generator_desc *desc,
                                  islet_error *error) {
    static const task_stage stages[] = {
        {create_world, 0}, {find_entries, 0}, {fill_chunks, 1}, {hand_over, 0}, {0}};
    islet_world *world = NULL;
    callback_generation start = {.desc = *desc, .result = &world};
    task_finish_with(task_create(engine, stages, &start, sizeof start, release), &desc->progress,
                     error);
    return world;
}
