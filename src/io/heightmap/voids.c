/* Pull-push interpolation, whose time follows the map's area. The map is halved again and again,
 * until no void is left. On the way back, each level's voids are interpolated from the level above,
 * then relaxed toward their neighbours to hide the seam. */
#include "io/heightmap/import.h"
#include "terrain/heightfield.h"

#include <assert.h>
#include <string.h>

enum { MAX_LEVELS = 24, RELAXATIONS = 8, PASSES_PER_LEVEL = 1 + RELAXATIONS };

typedef struct void_filler {
    raster levels[MAX_LEVELS]; /* the first is borrowed; each is half the one before */
    uint8_t *was_void;         /* for each sample of the level being filled */
    int top;                   /* the level that is one sample */
    int pass, row;             /* how far the stage has come */
} void_filler;

static bool allocate_levels(task *work) {
    void_filler *self = work->context;
    allocator *memory = &work->engine->memory;
    for (raster *level = self->levels; raster_area(level) > 1; level++, self->top++) {
        assert(self->top + 1 < MAX_LEVELS);
        if (!raster_create(level + 1, memory, divide_up(level->width, 2),
                           divide_up(level->depth, 2)))
            return fail_memory(&work->error, "the heightmap's voids");
    }
    self->was_void = memory_alloc(memory, raster_area(self->levels), 1);
    return self->was_void || fail_memory(&work->error, "the heightmap's voids");
}

static void interpolate_row(const raster *map, const raster *coarse, uint8_t *was_void, int z) {
    float *row = raster_row(map, z);
    float across = (float)coarse->width / (float)map->width;
    lerp_index down =
        lerp_index_at(((float)z + 0.5f) * (float)coarse->depth / (float)map->depth, coarse->depth);
    const float *north = raster_row(coarse, down.before), *south = raster_row(coarse, down.after);
    for (int x = 0; x < map->width; x++) {
        was_void[x] = (bool)isnan(row[x]);
        if (!was_void[x])
            continue;
        lerp_index at = lerp_index_at(((float)x + 0.5f) * across, coarse->width);
        row[x] = mix(mix(north[at.before], north[at.after], at.share),
                     mix(south[at.before], south[at.after], at.share), down.share);
    }
}

static void relax_row(const raster *map, const uint8_t *was_void, int z) {
    if (!memchr(was_void, 1, (size_t)map->width))
        return;
    float *row = raster_row(map, z);
    const float *north = raster_row(map, max_int(z - 1, 0));
    const float *south = raster_row(map, min_int(z + 1, map->depth - 1));
    for (int x = 0; x < map->width; x++)
        if (was_void[x])
            row[x] = ((row[max_int(x - 1, 0)] + row[min_int(x + 1, map->width - 1)]) +
                      (north[x] + south[x])) /
                     4;
}

/* The next rows of a stage that makes `passes` passes, this one over `map`. */
static item_range next_rows(task *work, const raster *map, int passes, size_t cost) {
    void_filler *self = work->context;
    item_range rows = {self->row, min_int(self->row + raster_batch_size(cost), map->depth)};
    self->row = rows.end % map->depth;
    self->pass = (self->pass + (self->row == 0)) % passes;
    if (self->row > 0 || self->pass > 0)
        task_continue(work, (float)self->pass / (float)passes);
    return rows;
}

static bool pull(task *work) {
    const void_filler *self = work->context;
    const raster *map = &self->levels[self->pass];
    item_range rows = next_rows(work, map + 1, self->top, 2 * (size_t)map->width);
    for (int z = rows.first; z < rows.end; z++)
        raster_resample_row(map, map + 1, z);
    return true;
}

static bool push(task *work) {
    const void_filler *self = work->context;
    const raster *map = &self->levels[self->top - 1 - self->pass / PASSES_PER_LEVEL];
    bool is_first_pass = self->pass % PASSES_PER_LEVEL == 0;
    item_range rows = next_rows(work, map, self->top * PASSES_PER_LEVEL, (size_t)map->width);
    for (int z = rows.first; z < rows.end; z++) {
        uint8_t *was_void = self->was_void + (size_t)z * (size_t)map->width;
        if (is_first_pass)
            interpolate_row(map, map + 1, was_void, z);
        else
            relax_row(map, was_void, z);
    }
    return true;
}

static void release(void *context) {
    void_filler *self = context;
    for (int level = 1; level < MAX_LEVELS; level++)
        raster_free(&self->levels[level]);
    memory_free(self->was_void);
}

task *fill_voids_task(islet_engine *engine, const raster *map) {
    static const task_stage stages[] = {
        {allocate_levels, 0}, {pull, 1}, {push, PASSES_PER_LEVEL}, {0}};
    assert(raster_area(map) > 1);
    void_filler start = {.levels = {*map}};
    return task_create(engine, stages, &start, sizeof start, release);
}
