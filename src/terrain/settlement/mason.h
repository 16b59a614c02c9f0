/* Drawing a building from boxes, in its own coordinates: see building_cell(). Every voxel must be
 * joined to the ground by faces. Eaves may overhang the plot by one, from a height of three. */
#pragma once

#include "terrain/settlement/planner.h"

typedef struct mason {
    planner *planner;
    const building *building;
    int half, back; /* the plot's last column to each side, and its last row */
    fabric wall, roof, accent, crop;
    random_key chance;
    int rolls;
} mason;

typedef enum siting {
    SITE_STREET,
    SITE_OUTSKIRTS, /* no path is laid to it */
    SITE_HEADLAND,
    SITE_HILL,
    SITE_SUMMIT,
    SITE_SEA,
} siting;

typedef enum base {
    BASE_MASONRY, /* on a levelled plot, with a foundation */
    BASE_STILTS,  /* on a levelled plot, with posts of its own */
    BASE_NONE,    /* it follows the ground as it is */
} base;

typedef struct blueprint {
    void (*draw)(mason *self);
    siting site;
    base base;
    int half, depth, extra; /* its plot, which chance makes up to `extra` deeper */
    int stature;
    int earthwork; /* the most that the ground may stand above its floor */
} blueprint;

const blueprint *blueprint_of(building_kind kind);

/* From one corner to the other, both included. */
#define BOX(x0, y0, z0, x1, y1, z1) ((region){CELL(x0, y0, z0), CELL((x1) + 1, (y1) + 1, (z1) + 1)})

/* From `low` to `high`, both included. */
int mason_roll(mason *self, int low, int high);

/* One above the ground of a column. */
int mason_ground(const mason *self, int x, int z);

void lay(mason *self, region box, fabric which);
void lay_voxel(mason *self, int x, int y, int z, fabric which);

/* A box, and its mirror image on the other side of the door. */
void lay_pair(mason *self, region box, fabric which);

/* From the ground up to `y`. */
void lay_post(mason *self, int x, int y, int z, fabric which);

/* A stack of discs, from `foot` up. Each letter is one's squared radius, with 'a' as 0. */
void lay_round(mason *self, cell foot, const char *profile, fabric which);

/* An opening in the front wall, where that is at `z`, for a floor at `y`. */
void cut_door(mason *self, int y, int z);

/* Over walls whose top is that of `walls`. A gabled roof's ridge runs along an axis, 0 or 2,
 * and may overhang the gables. */
void lay_gabled_roof(mason *self, region walls, int ridge, int overhang);
void lay_hipped_roof(mason *self, region walls);

/* ---- houses.c ---- */

void draw_cottage(mason *self);
void draw_longhouse(mason *self);
void draw_townhouse(mason *self);
void draw_farmhouse(mason *self);
void draw_church(mason *self);
void draw_hut(mason *self);
void draw_adobe(mason *self);
void draw_tall_adobe(mason *self);
void draw_domed_hall(mason *self);

/* ---- landmarks.c ---- */

void draw_pier(mason *self);
void draw_lighthouse(mason *self);
void draw_mill(mason *self);
void draw_field(mason *self);
void draw_ruined_tower(mason *self);
void draw_ruined_temple(mason *self);
void draw_wreck(mason *self);
void draw_icebound_ship(mason *self);
void draw_stone_circle(mason *self);
void draw_pyramid(mason *self);
void draw_colossus(mason *self);
void draw_castle(mason *self);
