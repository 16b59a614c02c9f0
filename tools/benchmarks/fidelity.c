/* Compares depths pixel by pixel, and colours block by block. */
#include "fidelity.h"

#include "bench.h"

#include <stdlib.h>

enum { BLOCK_SIDE = BENCH_WIDTH / 160 };

rendering rendering_create(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame) {
    islet_error error;
    rendering made = {take(BENCH_PIXELS, sizeof(uint32_t)), take(BENCH_PIXELS, sizeof(float))};
    require(islet_render(renderer, scene, frame, made.pixels, &error), &error);
    require(islet_render_depth(renderer, scene, frame, made.distances, &error), &error);
    return made;
}

void rendering_free(rendering *self) {
    memory_free(self->pixels);
    memory_free(self->distances);
}

double depth_agreement(const rendering *truth, const rendering *other) {
    int terrain = 0, agreeing = 0;
    for (int i = 0; i < BENCH_PIXELS; i++) {
        float wanted = truth->distances[i], got = other->distances[i];
        if (wanted == 0 && got == 0)
            continue;
        terrain++;
        agreeing += fabsf(got - wanted) <= 0.02f * wanted;
    }
    return (double)agreeing / max_int(terrain, 1);
}

static int sum_block(const uint32_t *corner, int shift) {
    int sum = 0;
    for (int y = 0; y < BLOCK_SIDE; y++)
        for (int x = 0; x < BLOCK_SIDE; x++)
            sum += (int)(corner[y * BENCH_WIDTH + x] >> shift & 255);
    return sum;
}

double colour_difference(const rendering *truth, const rendering *other) {
    double sum = 0;
    for (int y = 0; y < BENCH_HEIGHT; y += BLOCK_SIDE)
        for (int x = 0; x < BENCH_WIDTH; x += BLOCK_SIDE)
            for (int shift = 0, at = y * BENCH_WIDTH + x; shift < 24; shift += 8)
                sum += abs(sum_block(truth->pixels + at, shift) -
                           sum_block(other->pixels + at, shift));
    return sum / (3 * BENCH_PIXELS);
}
