/* Developing: from a film's linear light to the display's pixels. */
#pragma once

#include "render/photo/film.h"
#include "render/photo/subject.h"

typedef struct developing {
    const subject *seen;
    const film *negative;
    int light_plane; /* the denoiser's output */
    int cell_side;   /* the bloom's */
} developing;

/* Writes a row of pixels with premultiplied alpha, and adds what is too bright to show to its row
 * of the bloom's cells. */
typedef void develop_row_function(const developing *how, int y, uint32_t *pixels, vec3s *cells);
DECLARE_KERNEL(develop_row_function, develop_row);
