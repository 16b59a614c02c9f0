/* How closely a renderer's picture of one frame follows the ray tracer's. */
#pragma once

#include "render/renderer.h"

/* A frame of the benchmark's size. */
typedef struct rendering {
    uint32_t *pixels;
    float *distances;
} rendering;

rendering rendering_create(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame);
void rendering_free(rendering *self);

/* Of the pixels where either has terrain, the share whose depth is within 2% of the truth's. */
double depth_agreement(const rendering *truth, const rendering *other);

/* The mean difference in a channel, from 0 to 255, once both are averaged down to 160x90. */
double colour_difference(const rendering *truth, const rendering *other);
