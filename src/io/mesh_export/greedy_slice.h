/* A slice is the faces of one layer of voxels that look one way, across the whole world. This
 * covers one with rectangles of a single colour. */
#pragma once

#include "base/memory.h"
#include "world/world.h"

/* Along face_u_axis() and face_v_axis(). */
typedef struct face_rectangle {
    uint16_t u, v, width, height;
    voxel entry;
} face_rectangle;

typedef LIST(face_rectangle) face_rectangle_list;

typedef struct greedy_slice {
    int face, layer;
    int v;                      /* the next row */
    face_rectangle_list open;   /* still growing */
    face_rectangle_list closed; /* finished in the last step */
} greedy_slice;

int greedy_slice_count(const islet_world *world);

/* `self` is zeroed or done. */
void greedy_slice_start(greedy_slice *self, const islet_world *world, int number);

/* Passes a chunk's worth of rows, and leaves in `closed` what ended there. False when out of
 * memory. */
bool greedy_slice_step(greedy_slice *self, const islet_world *world);
bool greedy_slice_is_done(const greedy_slice *self, const islet_world *world);
void greedy_slice_free(greedy_slice *self);
