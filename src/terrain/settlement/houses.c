/* What the buildings of a street look like. Each is hollow, and has a door. */
#include "terrain/settlement/mason.h"

enum { ALONG_X = 0, ALONG_Z = 2 };

/* Four walls, open above and below. */
static void lay_room(mason *self, region walls) {
    lay(self, walls, self->wall);
    lay(self, (region){cell_add(walls.min, CELL(1, 0, 1)), cell_add(walls.max, CELL(-1, 0, -1))},
        FABRIC_AIR);
    for (int i = 0; i < 4 && self->planner->plan->style->has_quoins; i++) {
        int x = i % 2 ? walls.min.x : walls.max.x - 1, z = i / 2 ? walls.min.z : walls.max.z - 1;
        lay(self, BOX(x, walls.min.y, z, x, walls.max.y - 1, z), FABRIC_TRIM);
    }
}

/* One on each side. Lamps cost frames, so only one of them is lit. */
static void lay_windows(mason *self, int x, int y, int z) {
    int lit = mason_roll(self, 0, 1) ? x : -x;
    lay_voxel(self, lit, y, z, FABRIC_WINDOW);
    lay_voxel(self, -lit, y, z, FABRIC_DARK_WINDOW);
}

/* A painted lintel and a dark floor within make it show in a pale wall. */
static void lay_doorway(mason *self, int y, int z) {
    cut_door(self, y, z);
    lay_voxel(self, 0, y + 2, z, self->accent);
    lay(self, BOX(0, y - 1, z, 0, y - 1, z + 2), FABRIC_TIMBER);
}

/* `foot` is inside the roof, and it rises clear of the ridge. */
static void lay_chimney(mason *self, cell foot) {
    lay(self, region_moved(BOX(0, 0, 0, 0, 3, 0), foot), FABRIC_STONE);
    lay_voxel(self, foot.x, foot.y + 4, foot.z, FABRIC_CHIMNEY);
}

/* ---- Pitched roofs ---- */

static void draw_gable_fronted(mason *self, int eaves) {
    region walls = BOX(-2, 0, 0, 2, eaves - 1, self->back);
    lay_room(self, walls);
    lay_gabled_roof(self, walls, ALONG_Z, 0);
    lay_doorway(self, 0, 0);
    lay_windows(self, 2, 1, 2);
    lay_voxel(self, 0, 1, self->back, FABRIC_WINDOW);
    lay_chimney(self, CELL(mason_roll(self, 0, 1) ? 1 : -1, eaves, self->back - 1));
}

void draw_cottage(mason *self) {
    draw_gable_fronted(self, 3);
    lay_voxel(self, 0, 3, 0, FABRIC_WINDOW);
}

void draw_townhouse(mason *self) {
    draw_gable_fronted(self, 5);
    lay_windows(self, 1, 3, 0);
    lay_pair(self, BOX(2, 3, self->back - 1, 2, 3, self->back - 1), FABRIC_DARK_WINDOW);
    lay_voxel(self, 0, 5, 0, FABRIC_DARK_WINDOW);
}

void draw_longhouse(mason *self) {
    region walls = BOX(-3, 0, 0, 3, mason_roll(self, 2, 3), 4);
    lay_room(self, walls);
    if (mason_roll(self, 0, 2) == 0)
        lay_hipped_roof(self, walls);
    else
        lay_gabled_roof(self, walls, ALONG_X, 0);
    lay_doorway(self, 0, 0);
    lay_pair(self, BOX(2, 1, 0, 2, 1, 0), FABRIC_WINDOW);
    lay_pair(self, BOX(3, 1, 2, 3, 1, 2), FABRIC_DARK_WINDOW);
    lay_windows(self, 1, 1, 4);
    lay_chimney(self, CELL(mason_roll(self, 0, 1) ? 2 : -2, walls.max.y, 2));
}

/* A long hall at the back, and a wing in front of it with flowers at its sides. */
void draw_farmhouse(mason *self) {
    region hall = BOX(-4, 0, 2, 4, 2, 6), wing = BOX(-1, 0, 0, 1, 2, 2);
    lay_room(self, hall);
    lay_room(self, wing);
    lay_gabled_roof(self, wing, ALONG_Z, 0);
    lay_gabled_roof(self, hall, ALONG_X, 0);
    lay_doorway(self, 0, 0);
    cut_door(self, 0, 2);
    lay_pair(self, BOX(3, 1, 2, 3, 1, 2), FABRIC_WINDOW);
    lay_windows(self, 2, 1, 6);
    lay_pair(self, BOX(4, 1, 4, 4, 1, 4), FABRIC_DARK_WINDOW);
    lay_pair(self, BOX(2, 0, 0, 4, 0, 0), FABRIC_HEDGE);
    lay_pair(self, BOX(3, 0, 0, 3, 0, 0), self->accent);
    lay_chimney(self, CELL(3, 3, 4));
}

/* One enters the nave through the foot of the tower. */
void draw_church(mason *self) {
    region nave = BOX(-2, 0, 2, 2, 3, self->back), tower = BOX(-1, 0, 0, 1, 9, 2);
    self->wall = FABRIC_WALL;
    self->roof = FABRIC_ROOF;
    lay_room(self, nave);
    lay_gabled_roof(self, nave, ALONG_Z, 0);
    lay(self, tower, self->wall);
    lay(self, BOX(0, 0, 0, 0, 2, 2), FABRIC_AIR);
    lay(self, BOX(-1, 6, 0, 1, 6, 2), FABRIC_TRIM);
    lay(self, BOX(-1, 7, 1, 1, 8, 1), FABRIC_AIR);
    lay(self, BOX(0, 7, 0, 0, 8, 2), FABRIC_AIR);
    lay_voxel(self, 0, 8, 1, FABRIC_GOLD);
    lay_round(self, CELL(0, 10, 1), "cbaa", self->roof);
    lay_voxel(self, 0, 14, 1, FABRIC_GOLD);
    lay_voxel(self, 0, 4, 0, FABRIC_WINDOW);
    for (int z = 4; z < self->back; z += 2)
        lay_pair(self, BOX(2, 1, z, 2, 2, z), z == 6 ? FABRIC_WINDOW : FABRIC_DARK_WINDOW);
}

/* ---- Stilts ---- */

/* Its floor is two above the path, with a step let into the porch. */
void draw_hut(mason *self) {
    int half = self->half, back = self->back;
    region walls = BOX(-half, 2, 1, half, 4, back);
    for (int side = -half; side <= half; side += 2 * half) {
        lay_post(self, side, 0, 0, FABRIC_TIMBER);
        lay_post(self, side, 0, back, FABRIC_TIMBER);
    }
    lay(self, BOX(-half, 1, 0, half, 1, back), FABRIC_PLANK);
    lay_post(self, 0, 0, 0, FABRIC_PLANK);
    lay_voxel(self, 0, 1, 0, FABRIC_AIR);
    lay_room(self, walls);
    lay_doorway(self, 2, 1);
    lay_windows(self, half, 3, (back + 1) / 2);
    lay_voxel(self, 0, 3, back, FABRIC_WINDOW);
    if (half == 2 && mason_roll(self, 0, 2) > 0) {
        lay_hipped_roof(self, walls);
        return;
    }
    lay_gabled_roof(self, walls, ALONG_Z, 1);
    lay_voxel(self, 0, 5, 1, FABRIC_WINDOW);
    lay_voxel(self, 0, 7 + half, 0, self->accent);
    lay_voxel(self, 0, 7 + half, back + 1, self->accent);
}

/* ---- Flat roofs ---- */

/* A room under a terrace, whose parapet rises at the corners. */
static void lay_terraced(mason *self, region walls) {
    int y = walls.max.y - 1;
    lay_room(self, walls);
    lay(self, BOX(walls.min.x + 1, y, walls.min.z + 1, walls.max.x - 2, y, walls.max.z - 2),
        FABRIC_TRIM);
    for (int i = 0; i < 4; i++)
        lay_voxel(self, i % 2 ? walls.min.x : walls.max.x - 1, y + 1,
                  i / 2 ? walls.min.z : walls.max.z - 1, self->wall);
}

static void lay_awning(mason *self, int half) {
    for (int x = -half; x <= half; x++)
        lay_voxel(self, x, 3, -1, x % 2 ? self->accent : FABRIC_CANVAS);
}

void draw_adobe(mason *self) {
    lay_terraced(self, BOX(-2, 0, 0, 2, 3, self->back));
    lay_doorway(self, 0, 0);
    lay_pair(self, BOX(2, 2, 2, 2, 2, 2), FABRIC_WINDOW);
    lay_voxel(self, 0, 2, self->back, FABRIC_WINDOW);
    lay_awning(self, 1);
    if (mason_roll(self, 0, 1))
        lay_round(self, CELL(0, 4, 2), "cca", self->roof);
}

void draw_tall_adobe(mason *self) {
    int west = mason_roll(self, 0, 1) ? -3 : 0;
    lay_terraced(self, BOX(-3, 0, 0, 3, 3, self->back));
    lay_terraced(self, BOX(west, 4, 1, west + 3, 6, self->back));
    lay_doorway(self, 0, 0);
    lay_windows(self, 2, 1, 0);
    lay_windows(self, 3, 2, 2);
    lay_pair(self, BOX(1, 2, self->back, 1, 2, self->back), FABRIC_DARK_WINDOW);
    lay_voxel(self, west + 1, 5, 1, FABRIC_WINDOW);
    lay_voxel(self, west + 2, 5, 1, self->accent);
    lay_awning(self, 2);
}

/* A dome over the hall, and a slender tower behind. */
void draw_domed_hall(mason *self) {
    self->wall = FABRIC_WALL;
    lay_round(self, CELL(0, 0, 7), "cccccccccccb", self->wall);
    lay_round(self, CELL(0, 9, 7), "e", FABRIC_TRIM);
    lay_round(self, CELL(0, 12, 7), "ca", self->roof);
    lay_voxel(self, 0, 14, 7, FABRIC_GOLD);
    lay_voxel(self, 0, 10, 6, FABRIC_WINDOW);
    lay_terraced(self, BOX(-3, 0, 0, 3, 4, 6));
    lay_round(self, CELL(0, 5, 3), "fffc", self->roof);
    lay_voxel(self, 0, 9, 3, FABRIC_GOLD);
    lay(self, BOX(-1, 0, 0, 1, 3, 0), self->roof);
    lay(self, BOX(0, 0, 0, 0, 2, 0), FABRIC_AIR);
    lay_pair(self, BOX(3, 2, 2, 3, 2, 2), FABRIC_WINDOW);
    lay_pair(self, BOX(3, 2, 4, 3, 2, 4), FABRIC_DARK_WINDOW);
}
