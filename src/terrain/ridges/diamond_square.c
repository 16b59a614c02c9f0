/* Diamond-square: midpoint displacement in two dimensions. Passes take turns to set the centres of
 * squares and the middles of their sides, each a little off a smooth surface through the points
 * that are known. */
#include "base/hash.h"
#include "terrain/ridges/ridges.h"
#include "terrain/salts.h"

#include <assert.h>

enum { POINTS_PER_STEP = 4 * HEIGHTS_PER_STEP };

typedef struct diamond_square {
    lattice grid;
    uint64_t seed;
    float shrink; /* what each pass multiplies the displacement by */
    /* The pass under way. Its known points lie `reach` away, along the diagonals or the axes. */
    float displacement;
    int reach;
    bool diagonal;
    int rows_done;
} diamond_square;

static float *point(const diamond_square *self, int x, int z) {
    int wrap = self->grid.side - 1;
    return &self->grid.values[(z & wrap) * self->grid.side + (x & wrap)];
}

/* From -1 to 1. It belongs to a place on the square, however many points a side has. */
static float random_at(const diamond_square *self, int x, int z) {
    int shift = 16 - highest_bit((uint64_t)self->grid.side);
    return hash_between(hash_at(self->seed, SALT_MIDPOINT, x << shift, z << shift), -1, 1);
}

/* The sum of four points: the one at an offset, and that offset's quarter turns. */
ALWAYS_INLINE float ring(const diamond_square *self, int x, int z, int east, int south) {
    return (*point(self, x + east, z + south) + *point(self, x - east, z - south)) +
           (*point(self, x - south, z + east) + *point(self, x + south, z - east));
}

/* The mean of the four nearest would leave a tent pole at every old point and creases between
 * them. With the next eight, a knight's move away, the surface is exact for any cubic. */
static float smooth_value(const diamond_square *self, int x, int z) {
    int east = self->reach, south = self->diagonal ? self->reach : 0;
    float far = ring(self, x, z, 2 * east - south, 2 * south + east) +
                ring(self, x, z, 2 * east + south, 2 * south - east);
    return (10 * ring(self, x, z, east, south) - far) / 32;
}

/* Diagonal passes set the centres of squares; the others, the middles of their sides. */
static int row_spacing(const diamond_square *self) {
    return self->diagonal ? 2 * self->reach : self->reach;
}

/* A pass reads only points of earlier passes, so its rows are independent. */
static void displace_row(void *context, int item, int worker) {
    (void)worker;
    const diamond_square *self = context;
    int row = self->rows_done + item, reach = self->reach;
    int z = row * row_spacing(self) + (self->diagonal ? reach : 0);
    for (int x = self->diagonal || row % 2 == 0 ? reach : 0; x < self->grid.side; x += 2 * reach)
        *point(self, x, z) = smooth_value(self, x, z) + self->displacement * random_at(self, x, z);
}

static void next_pass(diamond_square *self) {
    self->diagonal = !self->diagonal;
    if (self->diagonal)
        self->reach /= 2;
    self->displacement *= self->shrink;
    self->rows_done = 0;
}

static bool seed_corners(task *work) {
    const diamond_square *self = work->context;
    int side = self->grid.side, interval = side / LATTICE_START;
    for (int z = 0; z < side; z += interval)
        for (int x = 0; x < side; x += interval)
            *point(self, x, z) = random_at(self, x, z);
    return true;
}

/* The share of the points that are known. */
static float share_known(const diamond_square *self) {
    int side = self->grid.side, length = side / (2 * self->reach);
    int known = length * (length * (self->diagonal ? 1 : 2) + self->rows_done);
    return (float)known / (float)(side * side);
}

static bool displace(task *work) {
    diamond_square *self = work->context;
    job_queue *jobs = work->engine->jobs;
    for (int points = POINTS_PER_STEP * jobs_thread_count(jobs); points > 0 && self->reach > 0;) {
        int length = self->grid.side / (2 * self->reach), all = self->grid.side / row_spacing(self);
        int rows = min_int(divide_up(points, length), all - self->rows_done);
        parallel_for(jobs, rows, displace_row, self);
        points -= rows * length;
        self->rows_done += rows;
        if (self->rows_done == all)
            next_pass(self);
    }
    if (self->reach > 0)
        task_continue(work, share_known(self));
    return true;
}

task *diamond_square_task(islet_engine *engine, lattice grid, uint64_t seed, float persistence) {
    static const task_stage stages[] = {{seed_corners, 0}, {displace, 1}, {0}};
    assert(grid.side > LATTICE_START && count_bits((uint64_t)grid.side) == 1);
    float shrink = __builtin_sqrtf(persistence);
    diamond_square start = {.grid = grid,
                            .seed = seed,
                            .shrink = shrink,
                            .displacement = 0.8f * shrink,
                            .reach = grid.side / LATTICE_START / 2,
                            .diagonal = true};
    return task_create(engine, stages, &start, sizeof start, NULL);
}
