/* A box filter that is fed by runs. As it only shrinks, a sample falls on at most two cells each
 * way. Lengths are in units that make a sample as long as the raster is, and a cell as long as the
 * window is, so every weight is a whole number and exact. */
#include "io/heightmap/sampler.h"

#include "base/simd.h"

#include <assert.h>

enum { PIECE = 1024 }; /* of a run, which stays in the first cache */

bool sampler_create(sampler *self, allocator *memory, int width, int depth) {
    assert((int64_t)self->window.width * self->window.depth <= UINT32_MAX);
    self->heights = memory_alloc(memory, 1, sizeof *self->heights);
    if (!self->heights || !raster_create(&self->map, memory, width, depth))
        return false;
    self->cells = (sample_window){0, 0, width, depth};
    if (width == self->window.width && depth == self->window.depth)
        return true;
    self->sums = memory_alloc(memory, raster_area(&self->map), sizeof *self->sums);
    self->weights = memory_alloc(memory, raster_area(&self->map), sizeof *self->weights);
    return self->sums && self->weights;
}

static size_t area_of(sample_window window) {
    return (size_t)window.width * (size_t)window.depth;
}

static void clear_cells(sampler *self) {
    if (!self->sums)
        return;
    memset(self->sums, 0, area_of(self->cells) * sizeof *self->sums);
    memset(self->weights, 0, area_of(self->cells) * sizeof *self->weights);
}

static void clear_counts(sampler *self) {
    self->range = (elevation){.min = INFINITY, .max = -INFINITY};
    self->common_factor = 0;
    memset(self->heights, 0, sizeof *self->heights);
}

void sampler_clear(sampler *self) {
    clear_counts(self);
    clear_cells(self);
}

void sampler_free(sampler *self) {
    raster_free(&self->map);
    memory_free(self->sums);
    memory_free(self->weights);
    memory_free(self->heights);
    self->sums = NULL;
    self->weights = NULL;
    self->heights = NULL;
}

/* ---- Counting ---- */

/* For nearly every map it is 1 after a few samples. */
static uint32_t common_factor(uint32_t factor, const float *heights, int count) {
    for (int i = 0; i < count && factor != 1; i++) {
        if (i > 0 && heights[i] == heights[i - 1])
            continue;
        if (!(heights[i] >= 0 && heights[i] <= UINT16_MAX) || heights[i] != floorf(heights[i]))
            return 1;
        factor = greatest_common_divisor(factor, (uint32_t)heights[i]);
    }
    return factor;
}

typedef struct bounds {
    float low, high; /* without any NaN */
    bool has_nan;
} bounds;

static bounds bounds_of(const float *heights, int count) {
    floats low = splat(INFINITY), high = -low;
    ints is_number = splat_int(-1);
    int i = 0;
    for (; i + LANES <= count; i += LANES) {
        floats some = load_floats(heights + i);
        low = vmin(some, low);
        high = vmax(some, high);
        is_number &= some >= -INFINITY;
    }
    bounds found = {least_lane(low), -least_lane(-high), !all_lanes(is_number)};
    for (; i < count; i++) {
        found.low = heights[i] < found.low ? heights[i] : found.low;
        found.high = heights[i] > found.high ? heights[i] : found.high;
        found.has_nan |= isnan(heights[i]);
    }
    return found;
}

static bool may_hold_voids(const sampler *self, bounds piece) {
    bool may = piece.has_nan || (double)max_float(-piece.low, piece.high) > LARGEST_HEIGHT / 2;
    for (int n = 0; n < MAX_NO_DATA_VALUES; n++)
        may |= (float)self->no_data[n] >= piece.low && (float)self->no_data[n] <= piece.high;
    return may;
}

/* Returns how many there are. */
static int mark_voids(const sampler *self, const double *values, int count, float *heights) {
    int voids = 0;
    for (int i = 0; i < count; i++) {
        bool is_void = !(fabs(values[i]) < LARGEST_HEIGHT);
        for (int n = 0; n < MAX_NO_DATA_VALUES; n++)
            is_void |= values[i] == self->no_data[n];
        heights[i] = is_void ? NAN : heights[i];
        voids += is_void;
    }
    return voids;
}

/* The range keeps the digits that a float loses. */
static void widen_range(elevation *range, const double *values, const float *heights, int count) {
    double min = range->min, max = range->max;
    for (int i = 0; i < count; i++)
        if ((values[i] < min || values[i] > max) && !isnan(heights[i])) {
            min = fmin(min, values[i]);
            max = fmax(max, values[i]);
        }
    range->min = min;
    range->max = max;
}

static void mark_outliers(const sampler *self, float *heights, int count) {
    for (int i = 0; i < count; i++)
        if (heights[i] < self->lowest || heights[i] > self->highest)
            heights[i] = OUTLIER;
}

/* Counts the samples, and gives each as a height, NaN or OUTLIER. Returns whether all are heights.
 * A piece's bounds rule out most of this work for most pieces. */
static bool classify(sampler *self, const double *values, int count, float *heights) {
    for (int i = 0; i < count; i++)
        heights[i] = (float)values[i];
    bounds piece = bounds_of(heights, count);
    int voids = may_hold_voids(self, piece) ? mark_voids(self, values, count, heights) : 0;
    self->range.voids += (uint64_t)voids;
    if (voids > 0)
        piece = bounds_of(heights, count);
    if (piece.low <= (float)self->range.min || piece.high >= (float)self->range.max)
        widen_range(&self->range, values, heights, count);
    self->common_factor = common_factor(self->common_factor, heights, count);
    histogram_add(self->heights, heights, count);
    bool has_outliers = piece.low < self->lowest || piece.high > self->highest;
    if (has_outliers)
        mark_outliers(self, heights, count);
    return voids == 0 && !has_outliers;
}

/* ---- Shrinking ---- */

/* What a piece of one row adds to each of the columns of cells that it touches. */
typedef struct column_totals {
    int first, count;
    double sums[PIECE + 1];
    uint32_t weights[PIECE + 1];
} column_totals;

/* A cell takes the end of the sample that the last one began, then whole samples, then the start of
 * one more. It is inlined so that a piece with no voids has a loop with no tests. */
ALWAYS_INLINE void total_columns(const sampler *self, int x, const float *heights, int count,
                                 bool is_whole, column_totals *totals) {
    int sample_length = self->map.width, cell_length = self->window.width;
    int fits = cell_length / sample_length, spare = cell_length % sample_length;
    totals->first = (int)((int64_t)x * sample_length / cell_length);
    int to_edge = (int)((int64_t)(totals->first + 1) * cell_length - (int64_t)x * sample_length);
    int edge = to_edge / sample_length, part = to_edge % sample_length; /* of the sample there */
    double sum = 0;
    int weight = 0, column = 0;
    for (int i = 0; i < count || weight > 0; column++) {
        double inner = 0;
        int present = 0;
        for (int end = min_int(edge, count); i < end; i++) {
            bool is_height = is_whole || isfinite(heights[i]);
            inner += is_height ? (double)heights[i] : 0;
            present += is_height;
        }
        bool is_split = i < count && (is_whole || isfinite(heights[i]));
        double split = is_split ? (double)heights[i] : 0;
        totals->sums[column] = sum + inner * sample_length + split * part;
        totals->weights[column] = (uint32_t)(weight + present * sample_length + is_split * part);
        weight = is_split * (sample_length - part);
        sum = split * weight;
        i++;
        bool carries = part + spare >= sample_length;
        edge += fits + carries;
        part += spare - carries * sample_length;
    }
    totals->count = column;
}

static size_t cell_index(const sampler *self, int x, int z) {
    return (size_t)(z - self->cells.z) * (size_t)self->cells.width + (size_t)(x - self->cells.x);
}

static void add_to_cells(sampler *self, int x, int z, int count, uint32_t share, const double *sums,
                         const uint32_t *weights) {
    double *to_sums = self->sums + cell_index(self, x, z);
    uint32_t *to_weights = self->weights + cell_index(self, x, z);
    for (int i = 0; i < count; i++) {
        to_sums[i] += share * sums[i];
        to_weights[i] += share * weights[i];
    }
}

static void accumulate(sampler *self, int x, int z, const float *heights, int count,
                       bool is_whole) {
    column_totals totals;
    if (is_whole)
        total_columns(self, x, heights, count, true, &totals);
    else
        total_columns(self, x, heights, count, false, &totals);
    int sample_length = self->map.depth, cell_length = self->window.depth;
    int row = (int)((int64_t)z * sample_length / cell_length);
    int to_edge = (int)((int64_t)(row + 1) * cell_length - (int64_t)z * sample_length);
    const int shares[2] = {min_int(to_edge, sample_length), sample_length - to_edge};
    for (int i = 0; i < 2 && shares[i] > 0; i++)
        add_to_cells(self, totals.first, row + i, totals.count, (uint32_t)shares[i], totals.sums,
                     totals.weights);
}

void sampler_add(sampler *self, int x, int z, const double *values, int count) {
    const sample_window *window = &self->window;
    int end = min_int(x + count, window->x + window->width);
    if (z < window->z || z >= window->z + window->depth)
        return;
    for (int first = max_int(x, window->x); first < end; first += PIECE) {
        float piece[PIECE];
        int length = min_int(PIECE, end - first), column = first - window->x, row = z - window->z;
        float *heights = self->sums ? piece : raster_row(&self->map, row) + column;
        bool is_whole = classify(self, values + (first - x), length, heights);
        if (self->sums)
            accumulate(self, column, row, heights, length, is_whole);
    }
}

/* A mean is rounded to a float first, which leaves level ground exactly level. */
void sampler_finish_row(sampler *self, int z, double scale, double offset) {
    float *row = raster_row(&self->map, z);
    size_t first = (size_t)z * (size_t)self->map.width;
    for (size_t x = 0; x < (size_t)self->map.width; x++) {
        if (self->sums) {
            uint32_t weight = self->weights[first + x];
            row[x] = weight > 0 ? (float)(self->sums[first + x] / weight) : NAN;
        }
        if (!isinf(row[x]))
            row[x] = (float)((double)row[x] * scale + offset);
    }
}

/* ---- Forks ---- */

/* The cells that a block of the window's samples touches. */
static sample_window cells_under(const sampler *self, int64_t x, int64_t z, int width, int depth) {
    const sample_window *window = &self->window;
    const raster *map = &self->map;
    int west = (int)(x * map->width / window->width), north = (int)(z * map->depth / window->depth);
    int east = (int)(((x + width) * map->width - 1) / window->width);
    int south = (int)(((z + depth) * map->depth - 1) / window->depth);
    return (sample_window){west, north, east + 1 - west, south + 1 - north};
}

/* Anywhere but in the corner, a block may touch one more each way. */
static size_t most_cells(const sampler *whole, int width, int depth) {
    sample_window cells = cells_under(whole, 0, 0, min_int(width, whole->window.width),
                                      min_int(depth, whole->window.depth));
    return whole->sums ? (size_t)(cells.width + 1) * (size_t)(cells.depth + 1) : 0;
}

size_t sampler_fork_bytes(const sampler *whole, int width, int depth) {
    return sizeof(histogram) +
           most_cells(whole, width, depth) * (sizeof(double) + sizeof(uint32_t));
}

bool sampler_fork(const sampler *whole, sampler *fork, allocator *memory, int width, int depth) {
    size_t cells = most_cells(whole, width, depth);
    *fork = *whole;
    fork->heights = memory_alloc(memory, 1, sizeof *fork->heights);
    fork->sums = cells ? memory_alloc(memory, cells, sizeof *fork->sums) : NULL;
    fork->weights = cells ? memory_alloc(memory, cells, sizeof *fork->weights) : NULL;
    if (!fork->heights || (cells && !(fork->sums && fork->weights)))
        return false;
    clear_counts(fork);
    return true;
}

void sampler_start_block(sampler *fork, sample_window block) {
    fork->cells = cells_under(fork, block.x - fork->window.x, block.z - fork->window.z, block.width,
                              block.depth);
    clear_cells(fork);
}

void sampler_join_block(sampler *whole, sampler *fork) {
    whole->range.min = fmin(whole->range.min, fork->range.min);
    whole->range.max = fmax(whole->range.max, fork->range.max);
    whole->range.voids += fork->range.voids;
    fork->range.voids = 0;
    whole->common_factor = greatest_common_divisor(whole->common_factor, fork->common_factor);
    const sample_window *cells = &fork->cells;
    for (int z = cells->z; whole->sums && z < cells->z + cells->depth; z++) {
        size_t from = cell_index(fork, cells->x, z);
        add_to_cells(whole, cells->x, z, cells->width, 1, fork->sums + from, fork->weights + from);
    }
}

void sampler_join_histogram(sampler *whole, const sampler *fork) {
    histogram_merge(whole->heights, fork->heights);
}

/* The raster is the whole sampler's. */
void sampler_free_fork(sampler *fork) {
    fork->map.values = NULL;
    sampler_free(fork);
}
