/* Cascaded shadow maps for the CPU, drawn a page at a time and only where the view needs them.
 *
 * Cascade 0 covers the world. Each next one has texels a quarter as wide, and serves depths a
 * quarter as great. Pages are fixed in light space, and a cascade keeps each in the slot of its
 * number modulo the cascade's size (toroidal addressing), so a moving camera needs only the pages
 * that come into view. A texel depends on the frame alone, never on what was drawn before. */
#pragma once

#include "render/cpu/raster.h"
#include "render/renderer.h"

/* A page's last line and last ray repeat its neighbours' first, so a filter never leaves it. */
enum { PAGE_LINES = 16, PAGE_RAYS = 256, PAGE_TEXELS = PAGE_LINES * PAGE_RAYS };
enum { PAGES_ACROSS = 128, PAGES_UP = 8, CASCADE_PAGES = PAGES_ACROSS * PAGES_UP };
enum { MAX_CASCADES = 5 };

/* Lookups are good for points that show this many pixels outside the picture. */
enum { SHADOW_MARGIN = 24 };

/* Where texels are this wide, a smooth surface's shadows are those of its blocks, which cost much
 * less, unless the map is exact. */
#define SMOOTH_TEXEL 0.4f

/* All that the texels depend on, but for the voxels. */
typedef struct shadow_setup {
    uint64_t scene_id;
    vec3s direction; /* toward the light */
    float floor;     /* what is lower casts no shadow */
    bool is_exact, is_tiled;
    uint64_t mesh_id; /* of the mesh cache, for a smooth surface; else 0 */
} shadow_setup;

typedef struct page_number {
    int across, up;
} page_number;

/* How one frame's view looks a map up. Places are in pages of cascade 0: across, then up. */
typedef struct shadow_view {
    raster_camera camera;
    vec3s to_pages[2];
    float low[2], high[2]; /* places are held within these */
    float by_depth;        /* 2 / the depth below which cascade 1 serves */
    float finest;          /* the last cascade's texel over cascade 0's, times 2 */
} shadow_view;

typedef struct shadow_map {
    shadow_setup setup;
    uint64_t changes_seen[2]; /* in the logs of the columns and of the meshes */
    /* Light space. `across` is level, and both are of unit length and square to the light. */
    vec3s across, up;
    float texel; /* of cascade 0, in voxels */
    int cascade_count;
    /* A texel holds the height at which its ray of light lands, times this; or 0. */
    float height_scale;
    uint16_t *heights; /* [cascade][slot][ray][line] */
    page_number slots[MAX_CASCADES][CASCADE_PAGES];
    shadow_view view;
} shadow_map;

/* Line i and ray j of a page lie at `texel` times across * (number.across * (PAGE_LINES - 1) + i)
 * plus up * (number.up * (PAGE_RAYS - 1) + j). */
typedef struct shadow_page {
    const shadow_map *map;
    uint16_t *heights;
    page_number number;
    float texel;
} shadow_page;

/* Fills in all the heights of some pages of one cascade. False when out of memory. */
typedef bool page_painter(void *context, const shadow_page *pages, int count);

/* The light moves in steps. While the front map serves one, the back one is made ready for the
 * next, a little in each frame. */
typedef struct cpu_shadows {
    shadow_map maps[2];
    int front;
    float last_hour;
    shadow_page stale[CASCADE_PAGES];
    int stale_count;
} cpu_shadows;

/* Returns the map for a frame whose scene has columns. It sets the setup's direction itself. NULL
 * when out of memory: call shadows_forget() then. */
const shadow_map *shadows_update(cpu_shadows *self, const frame_data *current, shadow_setup setup,
                                 page_painter *paint, void *context);
void shadows_free(cpu_shadows *self);

/* For when pages may have been painted wrongly. */
void shadows_forget(cpu_shadows *self);

/* A shadow_query for a shadow_map, which may be NULL. */
typedef float read_shadow_function(const void *map, vec3s point);
DECLARE_KERNEL(read_shadow_function, read_shadow);
