/* A scanline flood from the voids on the rim. A void that only touches the rim, as a seam or a gap
 * in a radar's tile does, starts none. */
#include "io/heightmap/outline.h"

/* Voids on the rim are outside if a stretch of them is this share of it, or all together are that.
 */
enum { RIM_PER_STRETCH = 32, RIM_PER_TOTAL = 8, SHORTEST_STRETCH = 3 };

typedef struct flood {
    raster map;
    outline *result;
    LIST(uint32_t) stack;
} flood;

static size_t rim_length(const raster *map) {
    return 2 * (size_t)(map->width + map->depth);
}

/* Clockwise from the north-west. Each corner comes twice. */
static uint32_t rim_sample(const raster *map, size_t step) {
    int width = map->width, depth = map->depth, along = (int)(step % (rim_length(map) / 2));
    int x = min_int(along, width - 1), z = max_int(along - width, 0);
    int index = z * width + x;
    return (uint32_t)(step % rim_length(map) < rim_length(map) / 2 ? index
                                                                   : width * depth - 1 - index);
}

static bool seed_from_rim(flood *self, allocator *memory) {
    const raster *map = &self->map;
    size_t length = rim_length(map), total = 0, stretch = 0;
    for (size_t step = 0; step < length; step++)
        total += (bool)isnan(map->values[rim_sample(map, step)]);
    size_t shortest = total * RIM_PER_TOTAL >= length ? 1 : length / RIM_PER_STRETCH;
    self->result->land_reaches_rim = total < length;
    if (total < SHORTEST_STRETCH)
        return true;
    for (size_t step = 0; step < 2 * length; step++) { /* a stretch may cross the start */
        stretch = isnan(map->values[rim_sample(map, step)]) ? stretch + 1 : 0;
        bool is_enough = shortest == 1
                             ? stretch == 1 || step == 0
                             : stretch == (size_t)max_int((int)shortest, SHORTEST_STRETCH);
        if (stretch > 0 && is_enough && !APPEND(memory, self->stack, rim_sample(map, step)))
            return false;
    }
    return true;
}

static bool start(task *work) {
    flood *self = work->context;
    outline *result = self->result;
    allocator *memory = &work->engine->memory;
    result->width = self->map.width;
    result->depth = self->map.depth;
    if (result->wanted == ISLET_VOIDS_AUTO && !seed_from_rim(self, memory))
        return fail_memory(&work->error, "the heightmap's voids");
    if (result->wanted == ISLET_VOIDS_FILL ||
        (result->wanted == ISLET_VOIDS_AUTO && self->stack.count == 0))
        return true;
    result->is_outside = NEW_ARRAY(memory, uint8_t, raster_area(&self->map));
    return result->is_outside || fail_memory(&work->error, "the heightmap's voids");
}

static bool is_open(const flood *self, uint32_t at) {
    return !self->result->is_outside[at] && isnan(self->map.values[at]);
}

/* Pushes the start of each open run that lies beside the one from `first` up to `end`. */
static bool push_runs(flood *self, allocator *memory, uint32_t first, uint32_t end) {
    for (uint32_t at = first; at < end; at++)
        if (is_open(self, at) && (at == first || !is_open(self, at - 1)) &&
            !APPEND(memory, self->stack, at))
            return false;
    return true;
}

static bool spread(task *work) {
    flood *self = work->context;
    allocator *memory = &work->engine->memory;
    uint32_t width = (uint32_t)self->map.width, area = (uint32_t)raster_area(&self->map);
    for (uint32_t done = 0; self->stack.count > 0 && done < SAMPLES_PER_STEP;) {
        uint32_t first = self->stack.items[--self->stack.count], end;
        uint32_t row = first - first % width;
        if (!is_open(self, first))
            continue;
        while (first > row && is_open(self, first - 1))
            first--;
        for (end = first; end < row + width && is_open(self, end); end++)
            self->result->is_outside[end] = true;
        if ((row > 0 && !push_runs(self, memory, first - width, end - width)) ||
            (row + width < area && !push_runs(self, memory, first + width, end + width)))
            return fail_memory(&work->error, "the heightmap's voids");
        done += end - first + 8;
    }
    if (self->stack.count > 0)
        task_continue(work, 0);
    return true;
}

static void count_side(outline *result, float height) {
    result->shore += isfinite(height) != 0;
    result->low_shore += height <= result->low_ground;
    result->foot_shore += height <= result->foot;
}

/* Where the user has said what voids are, that goes for every one. */
static bool count(task *work) {
    const flood *self = work->context;
    const raster *map = &self->map;
    outline *result = self->result;
    item_range rows = raster_next_batch(work, map->depth, (size_t)map->width);
    for (int z = rows.first; z < rows.end; z++) {
        float *row = raster_row(map, z);
        uint8_t *marks = result->is_outside ? result->is_outside + (row - map->values) : NULL;
        for (int x = 0; x < map->width; x++) {
            if (isfinite(row[x]))
                continue;
            if (marks && result->wanted != ISLET_VOIDS_AUTO)
                marks[x] = (bool)isnan(row[x]);
            if (!marks || !marks[x]) {
                *(isnan(row[x]) ? &result->holes : &result->outliers) += 1;
                row[x] = NAN;
                continue;
            }
            result->outside++;
            count_side(result, row[max_int(x - 1, 0)]);
            count_side(result, row[min_int(x + 1, map->width - 1)]);
            count_side(result, raster_row(map, max_int(z - 1, 0))[x]);
            count_side(result, raster_row(map, min_int(z + 1, map->depth - 1))[x]);
        }
    }
    return true;
}

static void release(void *context) {
    memory_free(((flood *)context)->stack.items);
}

task *outline_task(islet_engine *engine, const raster *map, outline *result) {
    static const task_stage stages[] = {{start, 0}, {spread, 1}, {count, 1}, {0}};
    flood context = {*map, .result = result};
    return task_create(engine, stages, &context, sizeof context, release);
}
