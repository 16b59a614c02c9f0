/* The ray tracer, and what it can do beyond the common table: make a photograph bit by bit. */
#pragma once

#include "render/renderer.h"

extern const renderer_ops raytracer_ops;

/* Adds sample `number` to the photograph of renderer->current, and writes all of it so far. Sample
 * 0 starts afresh, and each other must follow the one before. */
bool raytracer_accumulate(islet_renderer *renderer, int number, uint32_t *pixels,
                          islet_error *error);
