/* A shot: one picture to keep, drawn a step at a time so that it has progress and can be cancelled.
 * Its pixels are those of islet_render(). */
#pragma once

#include "base/image.h"
#include "render/photo/photograph.h"

/* Fill in the first three. It then takes any number of pictures, one after another. */
typedef struct shot {
    islet_renderer *renderer;
    islet_scene *scene;
    bool owns_renderer;
    float progress; /* of the last picture; 1 once that is whole */
    bool is_tracing;
    photograph *tracer;
} shot;

/* For the picture that a window draws. A CPU renderer gets a twin, so that the window does not keep
 * the buffers of a large picture. Its `renderer` is NULL when out of memory. */
struct display;
shot shot_beside(const struct display *output, islet_scene *scene);

/* Starts a picture, or goes on with the one that is not yet whole, for which the arguments must be
 * the same. A photograph takes many short steps, and any other picture takes one. */
bool shot_step(shot *self, const islet_frame *frame, image *picture, islet_error *error);

void shot_free(shot *self);
