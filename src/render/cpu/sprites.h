/* A frame's boxes and points, drawn over finished rows by the CPU renderers. */
#pragma once

#include "render/cpu/raster.h"
#include "render/renderer.h"

/* In pixels, without `right` and `bottom`. */
typedef struct pixel_rectangle {
    int left, top, right, bottom;
} pixel_rectangle;

typedef struct box_sprite {
    pixel_rectangle bounds;
    const scene_box *box;
} box_sprite;

typedef struct point_sprite {
    pixel_rectangle bounds;
    float x, y, radius, depth, opacity;
    uint32_t colour;
} point_sprite;

/* The share of the key light that reaches a point of the sea, as the renderer's shadows have it. */
typedef float shadow_query(const void *context, vec3s point);

/* Those that are in the picture. */
typedef struct sprite_list {
    shadow_query *sun_at; /* set by the renderer, for the water over a box */
    const void *sun_context;
    int box_count, point_count;
    box_sprite boxes[MAX_FRAME_BOXES];
    point_sprite points[MAX_FRAME_POINTS];
} sprite_list;

void sprites_place(sprite_list *list, const frame_data *current, const raster_camera *camera);

/* Any number of threads may draw different rows. */
void sprites_draw(const sprite_list *list, const frame_data *current, const raster_camera *camera,
                  pixel_band rows);

typedef void box_painter(const sprite_list *list, const box_sprite *sprite,
                         const frame_data *current, const raster_camera *camera, pixel_band rows);
DECLARE_KERNEL(box_painter, paint_box);
