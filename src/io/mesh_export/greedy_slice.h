/* A slice is the faces of one layer of voxels that look one way, across some area of the world.
 * This covers one with rectangles that each have one colour, or for the sea, one depth. */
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
    region area;
    bool is_sea; /* entries are then depths: see sea_shades.h */
    int face, layer;
    int v;                      /* the next row */
    face_rectangle_list open;   /* still growing */
    face_rectangle_list closed; /* finished in the last step */
} greedy_slice;

int greedy_slice_count(region area);

/* `self` is zeroed or done. */
void greedy_slice_start(greedy_slice *self, region area, int number);
void greedy_slice_start_sea(greedy_slice *self, region area, const islet_world *world);

/* Passes a chunk's worth of rows, and leaves in `closed` what ended there. False when out of
 * memory. */
bool greedy_slice_step(greedy_slice *self, const islet_world *world);
bool greedy_slice_is_done(const greedy_slice *self);
void greedy_slice_free(greedy_slice *self);
