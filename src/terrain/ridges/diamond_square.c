#include "terrain/ridges/diamond_square.h"

#include "base/hash.h"
#include "base/maths.h"
#include "terrain/salts.h"

static float *point(const lattice *grid, int x, int z) {
    int wrap = grid->side - 1;
    return &grid->values[(z & wrap) * grid->side + (x & wrap)];
}

/* From -1 to 1. It belongs to a place on the square, however many points a side has. */
static float chance_at(const lattice *grid, int x, int z) {
    int shift = 16 - highest_bit((uint64_t)grid->side);
    return hash_between(hash_at(grid->seed, SALT_MIDPOINT, x << shift, z << shift), -1, 1);
}

bool lattice_start(lattice *grid, allocator *memory, uint64_t seed, int side, float persistence) {
    int interval = side / LATTICE_START;
    float shrink = __builtin_sqrtf(persistence);
    *grid = (lattice){.values = memory_alloc(memory, (size_t)side * (size_t)side, sizeof(float)),
                      .side = side,
                      .seed = seed,
                      .shrink = shrink,
                      .displacement = 0.8f * shrink,
                      .reach = interval / 2,
                      .diagonal = true};
    if (!grid->values)
        return false;
    for (int z = 0; z < side; z += interval)
        for (int x = 0; x < side; x += interval)
            *point(grid, x, z) = chance_at(grid, x, z);
    return true;
}

/* The sum of four points: the one at an offset, and that offset's quarter turns. */
ALWAYS_INLINE float ring(const lattice *grid, int x, int z, int east, int south) {
    return (*point(grid, x + east, z + south) + *point(grid, x - east, z - south)) +
           (*point(grid, x - south, z + east) + *point(grid, x + south, z - east));
}

/* The mean of the four nearest would leave a tent pole at every old point and creases between
 * them. With the next eight, a knight's move away, the surface is exact for any cubic. */
static float smooth_value(const lattice *grid, int x, int z) {
    int east = grid->reach, south = grid->diagonal ? grid->reach : 0;
    float far = ring(grid, x, z, 2 * east - south, 2 * south + east) +
                ring(grid, x, z, 2 * east + south, 2 * south - east);
    return (10 * ring(grid, x, z, east, south) - far) / 32;
}

/* Diagonal passes set the centres of squares; the others, the middles of their sides. */
static int row_spacing(const lattice *grid) {
    return grid->diagonal ? 2 * grid->reach : grid->reach;
}

/* A pass reads only points of earlier passes, so its rows are independent. */
static void displace_row(void *context, int item, int worker) {
    (void)worker;
    const lattice *grid = context;
    int row = grid->rows_done + item, reach = grid->reach;
    int z = row * row_spacing(grid) + (grid->diagonal ? reach : 0);
    for (int x = grid->diagonal || row % 2 == 0 ? reach : 0; x < grid->side; x += 2 * reach)
        *point(grid, x, z) = smooth_value(grid, x, z) + grid->displacement * chance_at(grid, x, z);
}

static void next_pass(lattice *grid) {
    grid->diagonal = !grid->diagonal;
    if (grid->diagonal)
        grid->reach /= 2;
    grid->displacement *= grid->shrink;
    grid->rows_done = 0;
}

void lattice_step(lattice *grid, job_queue *jobs, int points) {
    while (points > 0 && grid->reach > 0) {
        int length = grid->side / (2 * grid->reach), all = grid->side / row_spacing(grid);
        int rows = min_int(divide_up(points, length), all - grid->rows_done);
        parallel_for(jobs, rows, displace_row, grid);
        points -= rows * length;
        grid->rows_done += rows;
        if (grid->rows_done == all)
            next_pass(grid);
    }
}

float lattice_progress(const lattice *grid) {
    if (grid->reach == 0)
        return 1;
    int length = grid->side / (2 * grid->reach);
    int known = length * (length * (grid->diagonal ? 1 : 2) + grid->rows_done);
    return (float)known / (float)(grid->side * grid->side);
}

void lattice_free(lattice *grid) {
    memory_free(grid->values);
    grid->values = NULL;
}
