#include "mesh/export/shading.h"

#include <math.h>

void shading_init(shading *table) {
    for (int level = 0; level < 256; level++) {
        double shown = level / 255.0;
        table->linear[level] =
            (float)(shown <= 0.04045 ? shown / 12.92 : pow((shown + 0.055) / 1.055, 2.4));
    }
}

static uint32_t srgb_level(float linear) {
    float shown = linear <= 0.0031308f ? linear * 12.92f : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
    return (uint32_t)floor_to_int(shown * 255 + 0.5f);
}

uint32_t shade_srgb(const shading *table, const part_vertex *vertex) {
    if (vertex->openness == FULLY_OPEN)
        return vertex->colour;
    uint32_t colour = colour_channel(vertex->colour, 3);
    for (int channel = 0; channel < 3; channel++)
        colour = colour << 8 | srgb_level(shade_linear(table, vertex, channel));
    return colour;
}
