#include "base/stretch.h"

#include "base/maths.h"

#include <string.h>

enum { BAND_ROWS = 16 };

typedef struct stretch {
    const image *from, *to;
} stretch;

/* Where the middle of a pixel falls in the source, in 256ths of a pixel. */
static int source_place(int pixel, int from, int to) {
    return clamp_int((int)((2 * pixel + 1) * (int64_t)from * 128 / to) - 128, 0, (from - 1) * 256);
}

static void stretch_row(const stretch *job, int y, const int *places) {
    const image *from = job->from;
    int place = source_place(y, from->height, job->to->height), width = from->width;
    const uint32_t *upper = image_row(from, place >> 8),
                   *lower = image_row(from, (place + 255) >> 8);
    uint32_t between[ISLET_MAX_RESOLUTION + 1], *out = image_row(job->to, y);
    for (int x = 0; x < width; x++)
        between[x] = pixel_mix(upper[x], lower[x], place & 255);
    between[width] = 0;
    for (int x = 0, count = job->to->width; x < count; x++)
        out[x] = pixel_mix(between[places[x] >> 8], between[(places[x] >> 8) + 1], places[x] & 255);
}

static void stretch_band(void *context, int item, int worker) {
    (void)worker;
    const stretch *job = context;
    int places[ISLET_MAX_RESOLUTION];
    for (int x = 0; x < job->to->width; x++)
        places[x] = source_place(x, job->from->width, job->to->width);
    for (int y = item * BAND_ROWS; y < min_int((item + 1) * BAND_ROWS, job->to->height); y++)
        stretch_row(job, y, places);
}

void image_stretch(thread_pool *pool, const image *from, const image *to) {
    stretch job = {from, to};
    if (from->width == to->width && from->height == to->height)
        memcpy(to->pixels, from->pixels, image_area(from) * sizeof *from->pixels);
    else
        pool_for(pool, divide_up(to->height, BAND_ROWS), stretch_band, &job);
}
