/* A frame's points, such as stars and sparks, which are painted over a developed photograph. */
#pragma once

#include "render/photo/film.h"
#include "render/photo/subject.h"

/* In pixels. */
typedef struct point_spot {
    float x, y, radius, depth, opacity;
    uint32_t colour;
    bool is_halo;
} point_spot;

typedef struct spot_list {
    point_spot spots[MAX_FRAME_POINTS];
    int count;
} spot_list;

void spots_place(spot_list *list, const subject *seen);

/* Paints rows `top` up to `bottom` of the picture at `pixels`, where the film has nothing nearer.
 */
void spots_paint(const spot_list *list, const film *negative, int top, int bottom,
                 uint32_t *pixels);
