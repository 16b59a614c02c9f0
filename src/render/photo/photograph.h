/* A path-traced picture in the making. The work comes in small pieces, so that it can be spread
 * over a window's frames. */
#pragma once

#include "render/photo/film.h"
#include "render/renderer.h"

/* For a frame that needs a photograph, but asks for no number of samples. */
enum { USUAL_SAMPLES = 32 };

typedef struct photograph photograph;

/* NULL when out of memory. It can take any number of pictures, one after another. */
photograph *photograph_create(islet_engine *engine);
void photograph_destroy(photograph *self);

typedef enum photograph_kind {
    PHOTOGRAPH_STILL,    /* a strip at a time, so that the film is small however tall the picture */
    PHOTOGRAPH_REFINING, /* the whole picture again and again, with more samples each time */
} photograph_kind;

/* It copies the frame, but the scene, the world and `pixels` must stay until it is done with. Alpha
 * is premultiplied. */
bool photograph_begin(photograph *self, const frame_data *current, photograph_kind kind,
                      uint32_t *pixels, islet_error *error);

typedef struct photograph_state {
    float progress;
    int samples_shown; /* in the last whole picture that it made; 0 before the first */
    bool is_finished;
} photograph_state;

/* Works for about that long. It stops early when it has made a whole picture, which is then in
 * `pixels` until the next call. After a failure, it must begin again. */
bool photograph_advance(photograph *self, double seconds, islet_error *error);
photograph_state photograph_state_of(const photograph *self);

/* The linear light of a finished photograph, before denoising. A still must be of one strip. */
vec3s photograph_light_at(const photograph *self, int x, int y);

/* As islet_render_depth(), for any projection and surface. It ends any picture in the making. */
bool photograph_depth(photograph *self, const frame_data *current, float *distances,
                      islet_error *error);
