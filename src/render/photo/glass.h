/* What a palette entry's `glass` means to a photograph. */
#pragma once

#include "scene/light.h"

static inline float index_of_medium(const palette *colours, voxel entry) {
    return entry == AIR ? 1 : refractive_index(colours->finishes[entry]);
}

/* The share of light that the surface scatters as if it were opaque. */
static inline float glass_cloudiness(voxel_finish look) {
    float murk = 1 - (float)look.glass / 255;
    return murk * murk;
}

/* Coming in from the air tints light as much as this depth does, so that a thin pane shows its
 * colour and a thick block is not black. */
#define GLASS_SKIN_DEPTH 4.0f

/* The Beer-Lambert law: light takes the glass's own colour once in every 16 voxels. */
static inline vec3s glass_transmittance(const palette *colours, voxel entry, float distance) {
    vec3s tint = colour_to_linear(colours->colours[entry]);
    for (int i = 0; i < 3; i++)
        tint.raw[i] = powf(max_float(tint.raw[i], 1e-3f), distance / 16);
    return tint;
}
