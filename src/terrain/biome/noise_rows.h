/* Fractal noise for a row of columns at once, for what every column needs. */
#pragma once

#include "base/cpu.h"
#include "world/grid.h"

/* Octaves from `wavelength` down to `finest`, in voxels. */
typedef struct noise_layer {
    uint32_t key;
    float wavelength, finest;
} noise_layer;

enum { ROW_RUN = 32 };

/* Fills in `values[layer][i]`, mostly from -1 to 1, for the `count` columns eastward from `first`.
 * It writes whole vectors, of ROW_RUN columns at most. */
typedef void noise_sampler(const noise_layer *layers, int layer_count, cell first, int count,
                           float (*values)[ROW_RUN]);
DECLARE_KERNEL(noise_sampler, sample_noise);
