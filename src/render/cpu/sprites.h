/* A shot's boxes and points, drawn over finished rows by the CPU renderers. */
#pragma once

#include "render/cpu/screen.h"
#include "render/renderer.h"

/* In pixels, without `right` and `bottom`. */
typedef struct pixel_rectangle {
    int left, top, right, bottom;
} pixel_rectangle;

typedef struct box_sprite {
    pixel_rectangle area;
    const scene_box *box;
} box_sprite;

typedef struct point_sprite {
    pixel_rectangle area;
    float x, y, radius, depth, opacity;
    uint32_t colour;
} point_sprite;

/* Those that are in the picture. */
typedef struct sprites {
    int box_count, point_count;
    box_sprite boxes[SHOT_BOXES];
    point_sprite points[SHOT_POINTS];
} sprites;

void sprites_place(sprites *list, const shot *view, const screen *camera);

/* Any number of threads may draw different rows. */
void sprites_draw(const sprites *list, const shot *view, const screen *camera, canvas rows);

typedef void box_painter(const box_sprite *sprite, const shot *view, const screen *camera,
                         canvas rows);
DECLARE_KERNEL(box_painter, paint_box);
