/* Loose pieces on their way down. They stay voxels of the world, so everything that draws it or
 * collides with it sees them. All fall at one speed, in rounds: each piece in turn measures the
 * room beneath it, then drops. A round may span ticks, and the next is then a longer drop. A drop
 * never takes room from another piece, so where they come to rest depends on neither. */
#pragma once

#include "sim/sand.h"

/* A piece of no more voxels than this lands as rubble. */
enum { MAX_IN_RUBBLE = 12 };

typedef struct falling_row {
    row_mask row;
    uint32_t underside; /* its voxels with none of the piece's own beneath */
} falling_row;

/* A stretch of the rows, from the lowest up. */
typedef struct piece {
    size_t first, end;
    bool is_small;
} piece;

typedef enum falling_phase { FALL_WAIT, FALL_MEASURE, FALL_DROP, FALL_LAND } falling_phase;

typedef struct falling {
    islet_world *world;
    LIST(falling_row) rows;
    LIST(piece) pieces;
    min_heap sorting;                  /* the rows of a piece that is being added */
    size_t rows_queued, voxels_queued; /* of that piece */
    min_heap round, next_round;        /* pieces go lowest first, so that a stack falls as one */
    int speed, accumulator; /* in sixtieths of a voxel: for each tick, and not yet fallen */
    falling_phase phase;
    size_t piece_at, row_at;
    int round_drop, piece_drop; /* in voxels */
    bool any_moved;             /* in this round */
    region moved;               /* in this tick, and not yet marked dirty */
    region landed;              /* round the pieces that have, for whoever wants to know */
} falling;

/* Takes all of a piece, which touches nothing else, spending from `budget`. Call it again until it
 * has emptied the list. False when out of memory. */
bool falling_add(falling *self, row_mask_list *rows, int *budget);

/* A sixtieth of a second, spending from `budget` for each row. When all have landed, the small ones
 * turn to rubble, and whatever is loose is woken. */
bool falling_tick(falling *self, int *budget, sand *grains);

static inline bool falling_is_over(const falling *self) {
    return self->pieces.count == 0;
}

/* Whether it could go on after a change to the world: it is between rounds, with no voxel gone. */
bool falling_is_intact(const falling *self);

void falling_reset(falling *self);
void falling_free(falling *self);
