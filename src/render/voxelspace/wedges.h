/* Cutting the screen into lines.
 *
 * Every vertical plane through the eye shows as a straight line through one vanishing point: the
 * point straight below the eye, or straight above it. The diagonals through that point cut the
 * screen into four sectors. In each, a line has one ray for every row, or for every column, and is
 * known by its slope. A wedge is a run of lines close enough to leave no pixel between them. */
#pragma once

#include "render/cpu/raster.h"
#include "render/voxelspace/march.h"

typedef struct wedge {
    int major;       /* the screen axis that its lines run along: 0 for x, 1 for y */
    int outward;     /* 1 or -1: which way that is, from the vanishing point */
    bool reversed;   /* ray numbers, which rise with elevation, run against the screen's */
    double from, to; /* slopes: pixels across, for each pixel outward */
    int line_count;
} wedge;

enum { MAX_WEDGES = 4096, MAX_WEDGE_LINES = 48 };

typedef struct wedge_layout {
    raster_camera camera;
    double centre[2]; /* the vanishing point, in pixels */
    int size[2];
    int count;
    wedge wedges[MAX_WEDGES];
} wedge_layout;

/* Each pixel falls in exactly one wedge. */
void lay_out_wedges(wedge_layout *layout, const raster_camera *camera, int lines_per_wedge);

/* The fan of one line, complete but for `far_distance` and `coarse_distance`. */
ray_fan wedge_line(const wedge_layout *layout, const wedge *slice, int number);

/* A wedge's pixels in row y are those from `left` up to `right`. */
void wedge_row(const wedge_layout *layout, const wedge *slice, int y, int *left, int *right);
