/* Antialiasing for any renderer: the frame is drawn larger, then averaged down by a box filter. */
#pragma once

#include "render/renderer.h"

/* How many times wider and taller the frame is drawn: its `supersample`, or less where that would
 * be too large. It is 1 for a photograph, whose samples already cover each pixel. */
int supersampling_factor(const islet_renderer *renderer, const islet_frame *frame);

/* Fills `pixels` as a renderer's own `render` does. The frame has been checked. */
bool supersampling_render(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                          uint32_t *pixels, islet_error *error);
