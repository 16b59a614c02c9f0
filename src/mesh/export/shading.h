/* Colours for other programs: by the true sRGB curve, with occlusion baked in linear light. */
#pragma once

#include "mesh/export/part.h"

#define WATER_COLOUR 0xb31c8cc0u

typedef struct shading {
    float linear[256]; /* for each sRGB level */
} shading;

void shading_init(shading *table);

/* 0 to 3 are red, green, blue and alpha. */
static inline uint8_t colour_channel(uint32_t colour, int channel) {
    return (uint8_t)(colour >> (channel == 3 ? 24 : 16 - 8 * channel));
}

/* From 0 to 1, of red, green or blue. Occlusion takes what it takes of the renderers' ambient. */
static inline float shade_linear(const shading *table, const part_vertex *vertex, int channel) {
    float light = 0.25f + 0.75f * ((float)vertex->openness / FULLY_OPEN);
    return table->linear[colour_channel(vertex->colour, channel)] * light;
}

/* As 0xAARRGGBB. */
uint32_t shade_srgb(const shading *table, const part_vertex *vertex);
