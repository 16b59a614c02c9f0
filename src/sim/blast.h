/* Blasts, and the gentler changes that only disturb sand. */
#pragma once

#include "sim/collapse.h"

typedef struct ball {
    float centre[3];
    float radius;
} ball;

/* Carves the ball and scorches the rim. `after` must be still, and is left with the consequences to
 * run; if it is NULL there is no gravity. */
bool blast(islet_world *world, ball where, collapse *after, islet_error *error);

/* Adds, carves or paints the ball. Sand in and round it wakes, but no piece is asked to fall. */
bool sculpt(islet_world *world, islet_edit_mode mode, ball where, uint32_t colour, collapse *after,
            islet_error *error);
