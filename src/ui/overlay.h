/* What is drawn over the picture, as a list of tiles that any presenter can draw. Every tile is a
 * rounded box, shaded by its signed distance: a panel, a line and a letter alike. Units
 * are the framebuffer's pixels, from its top left. */
#pragma once

#include "base/image.h"

enum { OVERLAY_CAPACITY = 8192, ATLAS_WIDTH = 1024, ATLAS_HEIGHT = 2048 };

typedef struct ui_point {
    float x, y;
} ui_point;

typedef struct ui_box {
    float x, y, width, height;
} ui_box;

static inline bool ui_box_holds(ui_box box, ui_point at) {
    return at.x >= box.x && at.x < box.x + box.width && at.y >= box.y && at.y < box.y + box.height;
}

/* Smaller by `margin` on every side. */
static inline ui_box ui_box_inset(ui_box box, float margin) {
    return (ui_box){box.x + margin, box.y + margin, box.width - 2 * margin,
                    box.height - 2 * margin};
}

/* shaders/ui/overlay.vert takes these as they are. */
typedef struct overlay_tile {
    ui_point centre, half;
    ui_point axis; /* the direction of its width, of unit length */
    float radius;  /* of its corners */
    float stroke;  /* the width of its outline; 0 to fill it */
    ui_point clip_min, clip_max;
    ui_point to_atlas; /* from a pixel to the texel that multiplies it, if `is_textured` */
    float is_textured;
    float softness;       /* the width of its edge, which is 1 for a sharp one */
    uint32_t left, right; /* its colour at each end, with its opacity */
} overlay_tile;

/* The letters, icons and pictures that tiles show. */
typedef struct overlay_atlas {
    image picture; /* empty until something is put there */
    int rows_used;
    uint64_t revision; /* changes with its pixels */
} overlay_atlas;

typedef struct overlay {
    overlay_atlas atlas;
    ui_box clip; /* for the tiles that are added next */
    int count;
    overlay_tile tiles[OVERLAY_CAPACITY];
} overlay;

overlay *overlay_create(allocator *memory, islet_error *error);
void overlay_destroy(overlay *list);

/* Empties the list, and lifts the clip. */
void overlay_clear(overlay *list);

/* A filled box with a sharp edge, to change before adding. */
overlay_tile overlay_tile_of(ui_box box, float radius, uint32_t colour);

/* One that is clipped away, or past the capacity, is dropped. */
void overlay_add(overlay *list, overlay_tile tile);

static inline void overlay_box(overlay *list, ui_box box, float radius, uint32_t colour) {
    overlay_add(list, overlay_tile_of(box, radius, colour));
}

/* Its ends are round. The points may be any distance off the screen. If one is not finite, nothing
 * is drawn. */
void overlay_line(overlay *list, float x0, float y0, float x1, float y1, float width,
                  uint32_t colour);

/* Draws the list on the CPU. */
void overlay_paint(const overlay *list, const image *canvas);

/* Equal for lists that look the same. */
uint64_t overlay_hash(const overlay *list);
