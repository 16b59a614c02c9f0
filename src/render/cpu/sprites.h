/* A frame's boxes, panes and points, drawn over finished rows by the CPU renderers. */
#pragma once

#include "render/cpu/raster.h"
#include "render/renderer.h"

/* All 0 if it is out of view. */
pixel_rectangle corners_on_screen(const raster_camera *camera, const vec3s corners[8]);
pixel_rectangle box_on_screen(const raster_camera *camera, vec3s centre, vec3s half_size);

typedef struct box_sprite {
    pixel_rectangle bounds;
    const scene_box *box;
} box_sprite;

typedef struct point_sprite {
    pixel_rectangle bounds;
    float x, y, radius, depth, opacity;
    uint32_t colour;
    point_kind kind;
} point_sprite;

typedef struct pane_sprite {
    pixel_rectangle bounds;
    const pane *face;
} pane_sprite;

/* A streak is this many times as long as it is wide, and a halo is tested this many radii nearer
 * than it is, so that the ground round its lamp does not cut it. */
#define STREAK_LENGTH 4.0f
#define HALO_LEAD 1.5f

/* The share of the key light that reaches a point of the sea, as the renderer's shadows have it. */
typedef float shadow_query(const void *context, vec3s point);

/* Those that are in the picture. */
typedef struct sprite_list {
    shadow_query *sun_at; /* set by the renderer, for the water over a box */
    const void *sun_context;
    sea_mirror mirror; /* likewise */
    int box_count, point_count;
    box_sprite boxes[MAX_FRAME_BOXES];
    point_sprite points[MAX_FRAME_POINTS];
    LIST(pane_sprite) panes;
} sprite_list;

/* False when out of memory. */
bool sprites_place(sprite_list *list, const frame_data *current, const raster_camera *camera);
void sprites_free(sprite_list *list);

/* Any number of threads may draw different rows. */
void sprites_draw(const sprite_list *list, const frame_data *current, const raster_camera *camera,
                  pixel_band rows);

typedef void box_painter(const sprite_list *list, const box_sprite *sprite,
                         const frame_data *current, const raster_camera *camera, pixel_band rows);
DECLARE_KERNEL(box_painter, paint_box);

/* The panes, and then the points. */
typedef void translucent_painter(const sprite_list *list, const frame_data *current,
                                 const raster_camera *camera, pixel_band rows);
DECLARE_KERNEL(translucent_painter, paint_translucent);
