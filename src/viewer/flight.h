/* The benchmark's camera path: one orbit of the island, then a low pass, with the day running. */
#pragma once

#include "render/renderer.h"

enum { FLIGHT_FRAMES = 240 };

/* Sets the camera and the clocks for frame `number` of `count`. Time passes as at 60 fps, from
 * `start_hour`, however long frames really take, so every run draws the same pictures. */
void flight_frame(const islet_world *world, int number, int count, float start_hour,
                  islet_frame *frame);
