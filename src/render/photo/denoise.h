/* The denoiser, which works on a film a row at a time. */
#pragma once

#include "base/cpu.h"
#include "render/photo/film.h"

enum { DENOISE_PASSES = 6 };

/* How many rows away a pass reads what the one before wrote. Pass 0 reads only the film's means. */
static inline int denoise_reach(int pass) {
    return pass == 0 ? 0 : 1 << pass;
}

/* The same for all the passes after this one together. */
static inline int denoise_reach_after(int pass) {
    return (1 << DENOISE_PASSES) - (2 << pass);
}

/* Where a pass leaves the light that falls on each pixel's surface: its noisy light over its
 * albedo. */
static inline int denoise_output(int pass) {
    return FILM_FILTERED + pass % 2 * 4;
}

typedef struct denoise_settings {
    int pass, samples;
    /* A pixel is `pixel_width` voxels wide, and `pixel_angle` more for each voxel from `eye`. */
    float pixel_width, pixel_angle, eye[3];
} denoise_settings;

typedef void denoise_row_function(const film *negative, const denoise_settings *how, int y);
DECLARE_KERNEL(denoise_row_function, denoise_row);
