/* Bloom: the glare that a lens spreads round what is very bright. */
#pragma once

#include "base/memory.h"
#include "base/vec.h"

enum { BLOOM_LEVELS = 6 };

typedef struct bloom_level {
    int width, height;
    vec3s *cells;
} bloom_level;

/* A pyramid over the picture. Its cells grow with the picture, so the glare looks much the same at
 * any resolution. A zeroed one is ready for bloom_resize(). */
typedef struct bloom {
    int cell_side; /* in pixels, at level 0 */
    bloom_level levels[BLOOM_LEVELS];
    bool is_lit;
} bloom;

/* False when out of memory. */
bool bloom_resize(bloom *self, allocator *memory, int width, int height);
void bloom_free(bloom *self);

/* Once level 0 holds each cell's mean of the light that is too bright, turns that into its glare.
 */
void bloom_spread(bloom *self);

/* Lays the glare over a row of finished pixels, whose alpha is premultiplied. */
void bloom_paint(const bloom *self, int y, int width, uint32_t *pixels);
