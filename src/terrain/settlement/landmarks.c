/* What all but the houses look like: the works of a village, its ruins, and the rare surprises. */
#include "terrain/settlement/mason.h"

#include <stdlib.h>

/* ---- The works of a village ---- */

/* Moored against the pier's piles, if the water there is free. */
static void lay_skiff(mason *self, int x, int z) {
    region berth = building_region(self->building, BOX(x - 1, 0, z, x + 1, 0, z + 4));
    FOR_EACH_CELL (at, berth)
        if (!is_open_water(self->planner, at))
            return;
    FOR_EACH_CELL (at, berth)
        claim_column(self->planner, at, USE_CLOSED);
    lay(self, BOX(x - 1, -2, z, x + 1, -1, z + 3), self->accent);
    lay(self, BOX(x, -2, z + 4, x, 0, z + 4), self->accent);
    lay(self, BOX(x, -2, z + 1, x, -2, z + 3), FABRIC_PLANK);
    lay(self, BOX(x, -1, z + 1, x, -1, z + 3), FABRIC_AIR);
}

void draw_pier(mason *self) {
    int side = mason_roll(self, 0, 1) ? 1 : -1;
    lay(self, BOX(-1, -1, 0, 1, -1, self->back), FABRIC_PLANK);
    for (int z = self->back; z > 1; z -= 4) {
        lay_post(self, -1, z == self->back ? 0 : -1, z, FABRIC_TIMBER);
        lay_post(self, 1, z == self->back ? 0 : -1, z, FABRIC_TIMBER);
    }
    lay_post(self, -side, 1, self->back, FABRIC_TIMBER);
    lay_voxel(self, -side, 2, self->back, FABRIC_WINDOW);
    lay_skiff(self, 3 * side, self->back - 6);
}

/* The ground floor of a tower that is five wide. */
static void hollow_tower(mason *self) {
    lay(self, BOX(-1, 0, 1, 1, 2, 3), FABRIC_AIR);
    cut_door(self, 0, 0);
}

/* A daymark has a letter for each layer: white, coloured or black. */
void draw_lighthouse(mason *self) {
    static const char *const daymarks[] = {"wwccwwccwwcc", "wwwcccwwwccc", "ccwwwwwwwww",
                                           "wwwwwwwcccww", "ccccwwwcccc",  "bbwwwwbbwwbbw"};
    const char *marks = daymarks[mason_roll(self, 0, COUNT_OF(daymarks) - 1)];
    int y = 0;
    for (; marks[y]; y++) {
        fabric dark = marks[y] == 'c' ? FABRIC_ACCENT : FABRIC_IRON;
        lay_round(self, CELL(0, y, 2), y < 6 ? "f" : "c",
                  marks[y] == 'w' ? FABRIC_WHITEWASH : dark);
    }
    hollow_tower(self);
    lay_voxel(self, 0, 4, 0, FABRIC_DARK_WINDOW);
    lay_round(self, CELL(0, y, 2), "f", FABRIC_IRON);
    lay_voxel(self, 0, y + 1, 2, FABRIC_GOLD);
    lay_voxel(self, 0, y + 2, 2, FABRIC_BEACON);
    lay_round(self, CELL(0, y + 3, 2), "ba", FABRIC_ACCENT);
}

/* Its sails stand as a saltire: canvas along both diagonals, round a timber hub. */
void draw_mill(mason *self) {
    enum { HUB = 8, SPAR = 4 };
    region sails = BOX(-SPAR, -SPAR, -1, SPAR, SPAR, -1);
    lay_round(self, CELL(0, 0, 2), "ff", FABRIC_STONE);
    lay_round(self, CELL(0, 2, 2), "ffffccc", FABRIC_TRIM);
    lay_round(self, CELL(0, 9, 2), "fca", self->roof);
    hollow_tower(self);
    lay_pair(self, BOX(2, 2, 2, 2, 2, 2), FABRIC_WINDOW);
    FOR_EACH_CELL (at, sails) {
        int off_diagonal = abs(abs(at.x) - abs(at.y));
        bool is_hub = abs(at.x) + abs(at.y) <= 1;
        if (off_diagonal <= 1)
            lay_voxel(self, at.x, HUB + at.y, at.z, is_hub ? FABRIC_TIMBER : FABRIC_CANVAS);
    }
    lay(self, BOX(0, HUB, -1, 0, HUB, 0), self->accent);
}

/* Rows of one crop, in a hedge or a wall with a gap for the gate. */
void draw_field(mason *self) {
    fabric fence = mason_roll(self, 0, 2) ? FABRIC_HEDGE : FABRIC_STONE;
    bool is_ripe = mason_roll(self, 0, 2) == 0;
    region plot = BOX(-self->half, 0, 0, self->half, 0, self->back);
    FOR_EACH_CELL (at, plot) {
        int y = mason_ground(self, at.x, at.z);
        if (abs(at.x) < self->half && at.z > 0 && at.z < self->back)
            lay_voxel(self, at.x, y - 1, at.z, is_ripe || at.x % 2 ? self->crop : FABRIC_FURROW);
        else if (at.x != 0 || at.z != 0)
            lay_voxel(self, at.x, y, at.z, fence);
    }
}

/* ---- Ruins ---- */

static void lay_weathered(mason *self, region box) {
    FOR_EACH_CELL (at, box)
        lay_voxel(self, at.x, at.y, at.z,
                  mason_roll(self, 0, 3) ? FABRIC_OLD_STONE : FABRIC_WORN_STONE);
}

/* Its walls fall away from the one corner that still stands. */
void draw_ruined_tower(mason *self) {
    int corner = mason_roll(self, 0, 1) ? 3 : -3;
    region plot = BOX(-3, 0, 0, 3, 0, 6);
    FOR_EACH_CELL (at, plot) {
        if (abs(at.x) < 3 && at.z % 6 != 0)
            continue;
        int top = 11 - abs(at.x - corner) - (6 - at.z) * 2 / 3 - mason_roll(self, 1, 2);
        lay_weathered(self, BOX(at.x, 0, at.z, at.x, at.z == 0 && abs(at.x) < 2 ? 3 : top, at.z));
    }
    lay(self, BOX(0, 0, 0, 0, 2, 0), FABRIC_AIR);
    lay(self, BOX(corner / 3, 4, 6, corner / 3, 5, 6), FABRIC_AIR);
    lay(self, BOX(corner, 4, 4, corner, 5, 4), FABRIC_AIR);
}

/* Broken columns round an altar. Those at the back still carry their pediment. */
void draw_ruined_temple(mason *self) {
    lay(self, BOX(-3, -1, 0, 3, -1, 6), FABRIC_WORN_STONE);
    for (int z = 0; z <= 6; z += 2)
        for (int x = -3; x <= 3; x += z == 6 ? 2 : 6) {
            int top = z == 6 ? 4 : mason_roll(self, z / 2, 4);
            lay_weathered(self, BOX(x, 0, z, x, top, z));
        }
    lay_weathered(self, BOX(-3, 5, 6, 3, 5, 6));
    lay_weathered(self, BOX(-2, 6, 6, 1, 6, 6));
    lay_weathered(self, BOX(0, 7, 6, 0, 7, 6));
    lay_weathered(self, BOX(0, 0, 4, 0, 0, 4));
}

/* ---- Ships ---- */

/* Each letter is the half breadth at one rib, from the stern, with 'a' as 0. */
static void lay_hull(mason *self, int stern, bool is_wrecked) {
    static const char ribs[] = "bccccccccccbbaa";
    for (int i = 0; ribs[i]; i++) {
        int z = stern + i, half = ribs[i] - 'a', rail = i < 4 ? 2 : i > 10 ? 1 + i / 13 : 0;
        bool is_stove = is_wrecked && i > 4 && i < 10;
        lay_post(self, 0, -2, z, FABRIC_TIMBER);
        lay(self, BOX(-half, -2, z, half, is_stove ? -2 : rail, z), FABRIC_TIMBER);
        if (is_stove && i % 2)
            lay_pair(self, BOX(half, -1, z, half, mason_roll(self, 0, 2), z), FABRIC_PLANK);
        if (is_stove)
            continue;
        lay(self, BOX(-half, rail, z, half, rail, z), FABRIC_PLANK);
        lay_pair(self, BOX(half, rail + 1, z, half, rail + 1, z), self->accent);
    }
}

/* The sail is set fore and aft, so that it shows from the side. */
static void lay_mast(mason *self, int z, int top, int tatters) {
    lay(self, BOX(0, -1, z, 0, top, z), FABRIC_TIMBER);
    for (int aft = 1; aft <= 5; aft++) {
        int head = top - aft, foot = min_int(4 + mason_roll(self, 0, tatters), head - 1);
        lay(self, BOX(0, foot, z - aft, 0, head, z - aft), FABRIC_CANVAS);
    }
    lay_voxel(self, 0, top, z - 1, FABRIC_ACCENT);
}

void draw_wreck(mason *self) {
    lay_hull(self, 0, true);
    lay_mast(self, 9, 10, 2);
    lay(self, BOX(0, 1, 2, 0, 4, 2), FABRIC_TIMBER);
}

void draw_icebound_ship(mason *self) {
    region plot = BOX(-self->half, 0, 0, self->half, 0, self->back);
    FOR_EACH_CELL (at, plot) {
        int along = at.z - self->back / 2;
        if (3 * at.x * at.x + along * along > 75 + mason_roll(self, 0, 25))
            continue;
        lay_post(self, at.x, -2, at.z, FABRIC_ICE);
        lay_voxel(self, at.x, -1, at.z, FABRIC_SNOW);
    }
    lay_hull(self, 2, false);
    lay_mast(self, 8, 12, 0);
    lay_mast(self, 14, 14, 0);
    lay_pair(self, BOX(2, 1, 4, 2, 1, 4), FABRIC_WINDOW);
}

/* ---- Surprises on land ---- */

/* Four trilithons, with a lone stone between each two. */
void draw_stone_circle(mason *self) {
    for (int way = 0; way < WAY_COUNT; way++) {
        cell out = COMPASS[way], along = COMPASS[(way + 1) % WAY_COUNT];
        for (int i = -1; i <= 1; i++) {
            cell at = cell_add(CELL(6 * out.x, 0, 6 + 6 * out.z), cell_scaled(along, i));
            lay_post(self, at.x, i == 0 ? -1 : 3, at.z, FABRIC_OLD_STONE);
            lay_voxel(self, at.x, 4, at.z, FABRIC_WORN_STONE);
        }
        cell lone = cell_scaled(cell_add(out, along), 4);
        lay_post(self, lone.x, mason_roll(self, 2, 3), 6 + lone.z, FABRIC_OLD_STONE);
    }
    for (int x = -1; x <= 1; x++)
        lay_post(self, x, 0, 6, FABRIC_WORN_STONE);
}

/* A stair climbs its front to a shrine. */
void draw_pyramid(mason *self) {
    for (int y = 0; y < 10; y++) {
        int in = y / 2 + (y >= 6), half = 7 - in;
        lay(self, BOX(-half, y, in, half, y, 14 - in),
            y % 2 ? FABRIC_OLD_STONE : FABRIC_WORN_STONE);
    }
    for (int z = 0; z < 5; z++) {
        lay(self, BOX(-1, z, z, 1, 9, z), FABRIC_AIR);
        lay(self, BOX(-1, z, z, 1, z, z), FABRIC_STONE);
    }
    lay(self, BOX(0, 5, 5, 0, 7, 7), FABRIC_AIR);
    lay_voxel(self, 0, 6, 8, FABRIC_WINDOW);
    lay_round(self, CELL(0, 10, 7), "cca", FABRIC_GOLD);
}

/* A great head on its shoulders, with a red topknot and eyes that light at dusk. */
void draw_colossus(mason *self) {
    lay(self, BOX(-4, 0, 1, 4, 0, 6), FABRIC_STONE);
    lay_weathered(self, BOX(-3, 1, 2, 3, 5, 5));
    lay_pair(self, BOX(4, 1, 3, 4, 4, 4), FABRIC_WORN_STONE);
    lay_pair(self, BOX(1, 2, 1, 4, 2, 2), FABRIC_WORN_STONE);
    lay(self, BOX(-2, 6, 1, 2, 15, 5), FABRIC_OLD_STONE);
    lay_pair(self, BOX(3, 9, 3, 3, 13, 3), FABRIC_WORN_STONE);
    lay(self, BOX(-2, 14, 0, 2, 14, 0), FABRIC_OLD_STONE);
    lay(self, BOX(0, 10, 0, 0, 13, 0), FABRIC_OLD_STONE);
    lay(self, BOX(-1, 10, 0, 1, 10, 0), FABRIC_OLD_STONE);
    lay(self, BOX(-1, 8, 1, 1, 8, 1), FABRIC_IRON);
    lay_pair(self, BOX(1, 13, 1, 2, 13, 1), FABRIC_IRON);
    lay_pair(self, BOX(1, 12, 1, 1, 12, 1), FABRIC_WINDOW);
    lay_round(self, CELL(0, 16, 3), "ffc", FABRIC_ACCENT);
}

static void lay_battlemented(mason *self, region walls) {
    region top = {CELL(walls.min.x, walls.max.y, walls.min.z), cell_above(walls.max)};
    lay(self, walls, FABRIC_OLD_STONE);
    FOR_EACH_CELL (at, top)
        if (!region_holds(region_grow(walls, -1), CELL(at.x, 1, at.z)) && (at.x + at.z) % 2 == 0)
            lay_voxel(self, at.x, at.y, at.z, FABRIC_OLD_STONE);
}

/* A curtain wall with a turret at each corner, and a keep at the back of the ward. */
void draw_castle(mason *self) {
    lay_battlemented(self, BOX(-5, 0, 1, 5, 4, 11));
    lay(self, BOX(-4, 0, 2, 4, 4, 10), FABRIC_AIR);
    for (int i = 0; i < 4; i++) {
        cell foot = CELL(i % 2 ? 5 : -5, 0, i / 2 ? 11 : 1);
        lay_round(self, foot, "cccccccc", FABRIC_OLD_STONE);
        lay_round(self, cell_step(foot, 1, 8), "fcba", FABRIC_ROOF);
        lay_voxel(self, foot.x, 5, foot.z - 1, FABRIC_DARK_WINDOW);
    }
    lay_battlemented(self, BOX(-2, 0, 6, 2, 11, 10));
    lay(self, BOX(-1, 0, 7, 1, 3, 9), FABRIC_AIR);
    lay(self, BOX(-1, 0, 1, 1, 2, 1), FABRIC_AIR);
    cut_door(self, 0, 6);
    lay_pair(self, BOX(1, 8, 6, 1, 9, 6), FABRIC_WINDOW);
    lay(self, BOX(0, 12, 8, 0, 16, 8), FABRIC_TIMBER);
    lay(self, BOX(1, 15, 8, 3, 16, 8), FABRIC_ACCENT);
}
