/* A box filter that is fed by runs. As it only shrinks, a sample falls on at most two cells each
 * way. Each cell keeps a running mean, so that level ground stays exactly level. */
#include "io/heightmap/sampler.h"

#include <string.h>

enum { PIECE = 512 }; /* of a run, which stays in the first cache */

bool sampler_create(sampler *self, allocator *memory, int width, int depth) {
    bool shrinks = width < self->window.width || depth < self->window.depth;
    self->heights = memory_alloc(memory, 1, sizeof *self->heights);
    if (!self->heights || !raster_create(&self->map, memory, width, depth))
        return false;
    if (shrinks)
        self->means = memory_alloc(memory, raster_area(&self->map), sizeof *self->means);
    return !shrinks || self->means;
}

void sampler_clear(sampler *self) {
    self->range = (elevation){.min = INFINITY, .max = -INFINITY};
    self->common_factor = 0;
    memset(self->heights, 0, sizeof *self->heights);
    if (!self->means)
        return;
    memset(self->means, 0, raster_area(&self->map) * sizeof *self->means);
    memset(self->map.values, 0, raster_area(&self->map) * sizeof *self->map.values);
}

void sampler_free(sampler *self) {
    raster_free(&self->map);
    memory_free(self->means);
    memory_free(self->heights);
    self->means = NULL;
    self->heights = NULL;
}

/* By Euclid's algorithm. For nearly every map it is 1 after a few samples. */
static uint32_t common_factor(uint32_t factor, const float *heights, int count) {
    for (int i = 0; i < count && factor != 1; i++) {
        if (!(heights[i] >= 0 && heights[i] <= UINT16_MAX) || heights[i] != floorf(heights[i]))
            return 1;
        for (uint32_t other = (uint32_t)heights[i]; other != 0;) {
            uint32_t rest = factor % other;
            factor = other;
            other = rest;
        }
    }
    return factor;
}

/* Counts the samples, and gives each as a height, NaN or OUTLIER. Returns whether all are heights.
 */
static bool classify(sampler *self, const double *values, int count, float *heights) {
    double min = self->range.min, max = self->range.max, no_data[MAX_NO_DATA_VALUES];
    int voids = 0, outliers = 0;
    memcpy(no_data, self->no_data, sizeof no_data);
    for (int i = 0; i < count; i++) {
        bool is_void = !(fabs(values[i]) < LARGEST_HEIGHT);
        for (int n = 0; n < MAX_NO_DATA_VALUES; n++)
            is_void |= values[i] == no_data[n];
        heights[i] = (float)(is_void ? (double)NAN : values[i]);
        voids += is_void;
    }
    for (int i = 0; i < count; i++)
        if (!isnan(heights[i]) && (values[i] < min || values[i] > max)) {
            min = fmin(min, values[i]);
            max = fmax(max, values[i]);
        }
    self->range.min = min;
    self->range.max = max;
    self->range.voids += (uint64_t)voids;
    self->common_factor = common_factor(self->common_factor, heights, count);
    histogram_add(self->heights, heights, count);
    for (int i = 0; ((float)min < self->lowest || (float)max > self->highest) && i < count; i++)
        if (heights[i] < self->lowest || heights[i] > self->highest) {
            heights[i] = OUTLIER;
            outliers++;
        }
    return voids + outliers == 0;
}

/* The share of a source row that falls on each of two neighbouring rows of the raster. */
typedef struct row_shares {
    int first;
    double shares[2];
} row_shares;

static row_shares shares_of(int z, int count, int new_count) {
    int first = (int)((int64_t)z * new_count / count);
    double end = (double)(first + 1) * count / new_count;
    return (row_shares){first, {fmin(end - z, 1), fmax(z + 1 - end, 0)}};
}

static void accumulate(sampler *self, int x, int z, const float *heights, int count,
                       bool is_whole) {
    const raster *map = &self->map;
    row_shares rows = shares_of(z, self->window.depth, map->depth);
    double scale = (double)self->window.width / map->width;
    int column = (int)((int64_t)x * map->width / self->window.width);
    for (; column < map->width && column * scale - x < count; column++) {
        double from = fmax(column * scale - x, 0), to = fmin((column + 1) * scale - x, count);
        double sum = 0, weight = 0;
        for (int i = (int)from; i < to; i++) {
            double share = (i + 1 < to ? i + 1 : to) - (i > from ? i : from);
            if (is_whole || isfinite(heights[i])) {
                sum += share * (double)heights[i];
                weight += share;
            }
        }
        for (int n = 0; n < 2 && rows.shares[n] > 0 && weight > 0; n++) {
            size_t at = (size_t)(rows.first + n) * (size_t)map->width + (size_t)column;
            double whole = (double)map->values[at] + rows.shares[n] * weight;
            self->means[at] += (sum / weight - self->means[at]) * (rows.shares[n] * weight / whole);
            map->values[at] = (float)whole;
        }
    }
}

void sampler_add(sampler *self, int x, int z, const double *values, int count) {
    const sample_window *window = &self->window;
    int end = min_int(x + count, window->x + window->width);
    if (z < window->z || z >= window->z + window->depth)
        return;
    for (int first = max_int(x, window->x); first < end; first += PIECE) {
        float piece[PIECE];
        int length = min_int(PIECE, end - first), column = first - window->x, row = z - window->z;
        float *heights = self->means ? piece : raster_row(&self->map, row) + column;
        bool is_whole = classify(self, values + (first - x), length, heights);
        if (self->means)
            accumulate(self, column, row, heights, length, is_whole);
    }
}

void sampler_finish_row(sampler *self, int z, double scale, double offset) {
    float *row = raster_row(&self->map, z);
    const double *means = self->means ? self->means + (size_t)z * (size_t)self->map.width : NULL;
    for (int x = 0; x < self->map.width; x++) {
        double stored = !means ? (double)row[x] : row[x] > 0 ? means[x] : (double)NAN;
        row[x] = (float)(isinf(stored) ? stored : stored * scale + offset);
    }
}
