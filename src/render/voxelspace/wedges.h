/* Cutting the screen into lines.
 *
 * Every vertical plane through the eye shows as a straight line through one vanishing point: the
 * point straight below the eye, or straight above it. Such a line has one ray for each row of
 * pixels; or, if it lies nearly along the rows, for each column. A wedge is a packet of lines close
 * enough to leave no pixel between them. */
#pragma once

#include "render/cpu/raster.h"
#include "render/voxelspace/march.h"

typedef struct wedge {
    bool is_sideways; /* its rays are the screen's columns, and not its rows */
    int ahead, side;  /* 1 or -1: the signs of its rays' parts ahead and to the right */
    /* Its slopes: a ray's part to the side over its part ahead; or if it is sideways, the inverse.
     */
    double from, to;
    int first, step; /* ray j is in row or column first + j * step */
    int ray_count;
    packet_hits hits;
} wedge;

/* In units of a pixel at the middle of the picture, the ray through (x, y) goes wedge_ahead() along
 * `ahead`, x - middle along `right`, and climb - cosine * y upward. */
typedef struct wedge_layout {
    raster_camera camera;
    vec3s ahead, right;  /* level, and of unit length */
    double sine, cosine; /* of the camera's pitch */
    double middle, top_row_ahead, top_row_climb;
    double sideways_slope; /* where a sideways wedge's slopes end */
    LIST(wedge) wedges;
    size_t ray_count; /* of all the wedges */
} wedge_layout;

static inline double wedge_ahead(const wedge_layout *layout, int y) {
    return layout->top_row_ahead + layout->sine * y;
}

/* Covers the rows from `top` up to `bottom`. False when out of memory. */
bool lay_out_wedges(wedge_layout *layout, allocator *memory, const raster_camera *camera, int top,
                    int bottom);

/* Fills in where a wedge's rays go, and leaves the rest of the packet. A ray's depth is its
 * distance over the greater of its part ahead and `sideways_slope` times its part to the side. */
void wedge_aim(const wedge_layout *layout, const wedge *slice, line_packet *packet);
