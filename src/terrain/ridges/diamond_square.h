/* Midpoint displacement in two dimensions (diamond-square), on a square that wraps round. */
#pragma once

#include "base/engine.h"

/* The points that the square starts with, along each side. */
enum { LATTICE_START = 8 };

typedef struct lattice {
    float *values; /* row by row; roughly from -1 to 1 */
    int side;
    uint64_t seed;
    float shrink; /* what each pass multiplies the displacement by */
    /* The pass in hand sets points up to `displacement` off a smooth surface through the known
     * ones, which lie `reach` away along the diagonals or else along the axes. */
    float displacement;
    int reach;
    bool diagonal;
    int rows_done;
} lattice;

/* `side` is a power of two above LATTICE_START; doubling it adds detail to the same shape. The
 * displacement is multiplied by `persistence` as the interval halves. False when out of memory. */
bool lattice_start(lattice *grid, allocator *memory, uint64_t seed, int side, float persistence);

/* Sets about `points` more. */
void lattice_step(lattice *grid, job_queue *jobs, int points);

/* From 0 to exactly 1. */
float lattice_progress(const lattice *grid);

void lattice_free(lattice *grid);
