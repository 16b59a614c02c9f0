/* Sampling, blurring and measuring coarse grids, and finding Voronoi cells. */
#include "terrain/biome/plane.h"

#include <string.h>

voronoi_cell voronoi_at(uint32_t key, point at, float spacing, float jitter) {
    voronoi_cell found = {0};
    float nearest = INFINITY, second = INFINITY;
    int row = floor_to_int(at.z / spacing), column = floor_to_int(at.x / spacing);
    for (int z = row - 1; z <= row + 1; z++)
        for (int x = column - 1; x <= column + 1; x++) {
            uint32_t hash = lattice_hash(key, x, z);
            point site = {(float)x + (z & 1 ? 0.75f : 0.25f) + hash_between(hash, -jitter, jitter),
                          (float)z + 0.5f + hash_between(hash << 8, -jitter, jitter)};
            site = point_scaled(site, spacing);
            float distance = point_distance(site, at);
            second = min_float(second, max_float(distance, nearest));
            if (distance < nearest)
                found = (voronoi_cell){site, lattice_hash(key + 1, x, z), 0};
            nearest = min_float(nearest, distance);
        }
    found.margin = second - nearest;
    return found;
}

bool grid_init(grid *self, allocator *memory, int side, int map_size) {
    *self = (grid){NEW_ARRAY(memory, float, side *side), side, (float)map_size / (float)side};
    return self->values != NULL;
}

float grid_sample(const grid *self, point at) {
    lerp_index x = lerp_index_at(at.x / self->spacing, self->side);
    lerp_index z = lerp_index_at(at.z / self->spacing, self->side);
    const float *north = self->values + z.before * self->side,
                *south = self->values + z.after * self->side;
    return mix(mix(north[x.before], north[x.after], x.share),
               mix(south[x.before], south[x.after], x.share), z.share);
}

static float catmull_rom(float a, float b, float c, float d, float t) {
    return b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2;
}

float grid_sample_smoothly(const grid *self, point at) {
    lerp_index x = lerp_index_at(at.x / self->spacing, self->side);
    lerp_index z = lerp_index_at(at.z / self->spacing, self->side);
    int west = max_int(x.before - 1, 0), east = min_int(x.after + 1, self->side - 1);
    float rows[4];
    for (int i = 0; i < 4; i++) {
        const float *row =
            self->values + clamp_int(z.before - 1 + i, 0, self->side - 1) * self->side;
        rows[i] = catmull_rom(row[west], row[x.before], row[x.after], row[east], x.share);
    }
    return catmull_rom(rows[0], rows[1], rows[2], rows[3], z.share);
}

static void blur_between(float *out, const float *before, const float *own, const float *after,
                         int count) {
    for (int i = 0; i < count; i++)
        out[i] = (before[i] + 2 * own[i] + after[i]) / 4;
}

/* Across one row, whose ends are repeated. */
static void blur_row(float *out, const float *row, int side) {
    blur_between(out, row, row, row + 1, 1);
    blur_between(out + 1, row, row + 1, row + 2, side - 2);
    blur_between(out + side - 1, row + side - 2, row + side - 1, row + side - 1, 1);
}

/* Both ways in one sweep of the rows, since a walk down a column misses the cache at every step. */
void grid_blur(grid *self, int passes) {
    float across[3][MAX_GRID_SIDE];
    int side = self->side;
    for (int pass = 0; pass < passes; pass++) {
        blur_row(across[0], self->values, side);
        for (int z = 0; z < side; z++) {
            int north = max_int(z - 1, 0), south = min_int(z + 1, side - 1);
            if (south > z)
                blur_row(across[south % 3], self->values + south * side, side);
            blur_between(self->values + z * side, across[north % 3], across[z % 3],
                         across[south % 3], side);
        }
    }
}

float grid_highest(const grid *self) {
    float highest = -INFINITY;
    for (int i = 0; i < grid_area(self); i++)
        highest = max_float(highest, self->values[i]);
    return highest;
}

/* By bisection, for values from -4 to 4. */
float grid_threshold(const grid *self, float share) {
    float low = -4, high = 4;
    for (int step = 0; step < 14; step++) {
        float middle = (low + high) / 2;
        int above = 0;
        for (int i = 0; i < grid_area(self); i++)
            above += self->values[i] > middle;
        if ((float)above > share * (float)grid_area(self))
            low = middle;
        else
            high = middle;
    }
    return high;
}

/* ---- The distance transform ---- */

static const float FAR = 1e6f;

/* How far the zero is from a cell that has it beside it, by the field's slope; else FAR. */
static float distance_to_zero(const float *row, const float *north, const float *south, int x,
                              int side) {
    float own = row[x], inverse_squares = 0;
    const float pairs[2][2] = {{row[max_int(x - 1, 0)], row[min_int(x + 1, side - 1)]},
                               {north[x], south[x]}};
    for (int axis = 0; axis < 2; axis++) {
        float nearest = FAR;
        for (int i = 0; i < 2; i++)
            if ((pairs[axis][i] > 0) != (own > 0))
                nearest = min_float(nearest, max_float(own / (own - pairs[axis][i]), 0.01f));
        inverse_squares += nearest < FAR ? 1 / (nearest * nearest) : 0;
    }
    return inverse_squares > 0 ? 1 / sqrtf(inverse_squares) : FAR;
}

/* One sweep of a chamfer transform, from the first cell or from the last. */
static void sweep_distances(grid *self, int way) {
    static const struct {
        int x, z;
        float length;
    } behind[] = {{-1, 0, 1},       {0, -1, 1},      {-1, -1, 1.414f}, {1, -1, 1.414f},
                  {-2, -1, 2.236f}, {2, -1, 2.236f}, {-1, -2, 2.236f}, {1, -2, 2.236f}};
    int side = self->side;
    for (int n = 0; n < side * side; n++) {
        int index = way > 0 ? n : side * side - 1 - n, x = index % side, z = index / side;
        float own = self->values[index], least = fabsf(own);
        for (int i = 0; least > 1 && i < COUNT_OF(behind); i++) {
            int from_x = x + way * behind[i].x, from_z = z + way * behind[i].z;
            if ((unsigned)from_x < (unsigned)side && (unsigned)from_z < (unsigned)side)
                least = min_float(least,
                                  fabsf(self->values[from_z * side + from_x]) + behind[i].length);
        }
        self->values[index] = own > 0 ? least : -least;
    }
}

void grid_make_distance(grid *self) {
    float rows[2][MAX_GRID_SIDE]; /* this one and the last, as they were */
    int side = self->side;
    for (int z = 0; z < side; z++) {
        float *out = self->values + z * side,
              *row = memcpy(rows[z % 2], out, (size_t)side * sizeof *out);
        const float *north = z > 0 ? rows[1 - z % 2] : row,
                    *south = z + 1 < side ? out + side : row;
        for (int x = 0; x < side; x++)
            out[x] = (row[x] > 0 ? 1.0f : -1.0f) * distance_to_zero(row, north, south, x, side);
    }
    sweep_distances(self, 1);
    sweep_distances(self, -1);
    for (int i = 0; i < side * side; i++)
        self->values[i] = clamp(self->values[i], (float)-side, (float)side) * self->spacing;
}
