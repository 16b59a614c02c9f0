/* A small model's outline: its exposed faces as few rectangles, whatever their colours. */
#pragma once

#include "world/world.h"

/* A rectangle is a word of five fields, measured from the low corner of the model's bounds: its
 * plane, and where it starts and ends along face_u_axis() and then along face_v_axis(). */
enum { OUTLINE_SIDE = CHUNK_SIDE, OUTLINE_BITS = 6, MAX_RECTANGLES = 4096 };

/* Those of face f run from first[f] to first[f + 1]. False if the bounds are wider than
 * OUTLINE_SIDE, or it would take too many. */
bool outline_find(const islet_world *world, region bounds, uint32_t rectangles[MAX_RECTANGLES],
                  uint32_t first[FACE_COUNT + 1]);
