/* Choosing a few colours to stand for many. */
#pragma once

#include <stdint.h>

enum { MOST_CHOSEN = 255 };

typedef struct swatch {
    uint32_t rgb;
    uint32_t weight; /* how much it is used; above 0 */
    int owner;       /* the caller's, to know it again by */
    int choice;      /* the result: an index into the chosen colours */
} swatch;

/* Reorders the swatches, of which there must be some, and returns how many distinct colours they
 * have. If that is MOST_CHOSEN or fewer, each keeps its own. Unused choices are left alone. */
int quantise(swatch *swatches, int count, uint32_t chosen[MOST_CHOSEN]);
