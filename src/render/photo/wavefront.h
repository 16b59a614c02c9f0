/* The wavefront path tracer's queues. A wave is a few samples of every pixel in a tile. All its
 * paths go one bounce at a time, so that each step is a long loop over full vectors. */
#pragma once

#include "render/cpu/raster.h"
#include "render/photo/film.h"
#include "render/photo/intersect.h"

enum {
    TILE_PIXELS = TILE_WIDTH * TILE_HEIGHT,
    WAVE_SAMPLES = 4,
    WAVE_PATHS = TILE_PIXELS * WAVE_SAMPLES,
    PATH_FIELDS = 12,
    SHADOW_FIELDS = 5,
    LIGHT_SLOTS = TILE_PIXELS + WAVE_PATHS,
};

_Static_assert(3 * WAVE_PATHS <= STREAM_RAYS, "a path may split in three where it first lands");

/* paths.inl and shadows.inl name the fields. */
typedef struct path_queue {
    subject_rays rays;
    uint32_t fields[PATH_FIELDS][STREAM_ROOM];
} path_queue;

typedef struct shadow_queue {
    subject_rays rays;
    uint32_t fields[SHADOW_FIELDS][STREAM_ROOM];
    bool is_to_key; /* and not to an emitter or one of the frame's lights */
} shadow_queue;

/* The sums of one wave. */
typedef struct wave_sums {
    _Alignas(64) float light[3][LIGHT_SLOTS]; /* sharp by pixel, and then noisy by path */
    float planes[FILM_NOISY][TILE_PIXELS];    /* from FILM_ALBEDO on */
} wave_sums;

/* One worker's. It starts zeroed. */
typedef struct wavefront {
    path_queue queues[2];
    shadow_queue key_shadows, lamp_shadows;
    wave_sums sums;
    /* Of the wave in hand: */
    const subject *seen;
    raster_camera camera;
    path_queue *next; /* the one that is being filled */
    int unshaded;     /* in the other */
    bool is_first_hit;
} wavefront;

typedef struct tile_samples {
    int left, top;
    int first, end; /* the film has those before `first` */
} tile_samples;

typedef void trace_tile_function(wavefront *wave, const subject *seen, const film *negative,
                                 tile_samples wanted);
DECLARE_KERNEL(trace_tile_function, trace_tile);

/* Fills a tile of a picture's distances, as islet_render_depth() gives them. */
typedef void measure_tile_function(wavefront *wave, const subject *seen, int left, int top,
                                   float *distances);
DECLARE_KERNEL(measure_tile_function, measure_tile);
