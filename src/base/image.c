/* Allocating and scaling pictures. */
#include "base/image.h"

#include "base/error.h"

#include <string.h>

bool image_resize(image *picture, allocator *memory, int width, int height, islet_error *error) {
    uint32_t *pixels =
        memory_grow(memory, picture->pixels, (size_t)width * (size_t)height, sizeof *pixels);
    if (!pixels)
        return fail(error, ISLET_ERROR_MEMORY, "not enough memory for a %dx%d picture", width,
                    height);
    *picture = (image){width, height, pixels};
    return true;
}

void image_free(image *picture) {
    memory_free(picture->pixels);
    *picture = (image){0};
}

/* ---- Bilinear scaling ---- */

enum { BAND_ROWS = 16 };

typedef struct scaling {
    const image *from, *to;
} scaling;

/* Where the middle of a pixel falls in the source, in 256ths of a pixel. */
static int source_position(int pixel, int from, int to) {
    return clamp_int((int)((2 * pixel + 1) * (int64_t)from * 128 / to) - 128, 0, (from - 1) * 256);
}

static void stretch_row(const scaling *self, int y, const int *positions) {
    const image *from = self->from;
    int position = source_position(y, from->height, self->to->height), width = from->width;
    const uint32_t *upper = image_row(from, position >> 8),
                   *lower = image_row(from, (position + 255) >> 8);
    uint32_t between[ISLET_MAX_RESOLUTION + 1], *out = image_row(self->to, y);
    for (int x = 0; x < width; x++)
        between[x] = pixel_mix(upper[x], lower[x], position & 255);
    between[width] = 0;
    for (int x = 0, count = self->to->width; x < count; x++)
        out[x] = pixel_mix(between[positions[x] >> 8], between[(positions[x] >> 8) + 1],
                           positions[x] & 255);
}

static void stretch_band(void *context, int item, int worker) {
    (void)worker;
    const scaling *self = context;
    int positions[ISLET_MAX_RESOLUTION];
    for (int x = 0; x < self->to->width; x++)
        positions[x] = source_position(x, self->from->width, self->to->width);
    for (int y = item * BAND_ROWS; y < min_int((item + 1) * BAND_ROWS, self->to->height); y++)
        stretch_row(self, y, positions);
}

void image_stretch(job_queue *jobs, const image *from, const image *to) {
    scaling self = {from, to};
    if (from->width == to->width && from->height == to->height)
        memcpy(to->pixels, from->pixels, image_area(from) * sizeof *from->pixels);
    else
        parallel_for(jobs, divide_up(to->height, BAND_ROWS), stretch_band, &self);
}
