/* Draws plants voxel by voxel, with a pen that goes up the trunk. */
#include "terrain/biome/plant_shapes.h"

#include "world/row_mask.h"

#include <stdlib.h>

typedef struct pen {
    const land *island;
    islet_world *world;
    region clip;
    cell at;
    uint32_t chance;
    bool failed;
} pen;

/* From `low` to `high`, both included. */
static int roll(pen *self, int low, int high) {
    self->chance = self->chance * 1664525u + 1013904223u;
    return low + (int)((self->chance >> 16) % (uint32_t)(high - low + 1));
}

static void put(pen *self, cell offset, paint colour) {
    cell at = cell_add(self->at, offset);
    row_mask row = row_mask_of_cell(at);
    if (region_holds(self->clip, at) && !(world_row(self->world, row) & row.bits))
        self->failed |= !world_set(self->world, at, self->island->entries[colour]);
}

/* Draws `count` voxels along a direction, and ends on the last. */
static void advance(pen *self, cell way, int count, paint colour) {
    for (int i = 0; i < count; i++) {
        self->at = cell_add(self->at, way);
        put(self, CELL(0, 0, 0), colour);
    }
}

static void climb(pen *self, int count, paint colour) {
    advance(self, CELL(0, 1, 0), count, colour);
}

/* The voxels of a layer whose squared distance from the pen is at most `reach`. */
static void disc(pen *self, int y, int reach, paint colour) {
    int radius = (int)sqrtf((float)reach);
    for (int z = -radius; z <= radius; z++)
        for (int x = -radius; x <= radius; x++)
            if (x * x + z * z <= reach)
                put(self, CELL(x, y, z), colour);
}

/* A stack of discs from the pen's layer up. Each letter is one's `reach`, with 'a' as 0. */
static void crown(pen *self, const char *profile, paint colour) {
    for (int y = 0; profile[y]; y++)
        disc(self, y, profile[y] - 'a', colour);
}

#define PICK(self, choices) (choices)[roll(self, 0, COUNT_OF(choices) - 1)]

/* ---- Trees. Each has at least two voxels of bare trunk, to walk under. ---- */

static void broadleaf(pen *self, paint foliage) {
    static const char *const crowns[] = {"cffc", "cfc", "fiif", "cfifc", "fkkfb", "effb"};
    climb(self, roll(self, 3, 4), PAINT_BARK);
    crown(self, PICK(self, crowns), foliage);
}

static void birch(pen *self, paint foliage) {
    static const char *const crowns[] = {"bccba", "bcccba", "ccecb"};
    climb(self, roll(self, 3, 4), PAINT_PALE_BARK);
    crown(self, PICK(self, crowns), foliage);
}

/* Snow lies on whatever the tier above leaves bare. */
static void conifer(pen *self, bool is_snowy) {
    static const char *const crowns[] = {"ebcbaa", "fcebcbaa", "cbbaa", "fcfcebbaa"};
    climb(self, 3, PAINT_BARK);
    const char *profile = PICK(self, crowns);
    crown(self, profile, PAINT_NEEDLES);
    for (int y = 0; is_snowy && profile[y]; y++)
        if (y % 2 == 0 || !profile[y + 1])
            disc(self, y + 1, min_int(profile[y] - 'a', 2), PAINT_SNOW);
}

static void palm(pen *self, paint foliage) {
    cell lean = PICK(self, SIDES);
    climb(self, roll(self, 2, 3), PAINT_BARK);
    advance(self, lean, 1, PAINT_BARK);
    climb(self, roll(self, 3, 5), PAINT_BARK);
    climb(self, 1, foliage);
    put(self, CELL(0, 1, 0), foliage);
    cell top = self->at;
    for (int i = 0; i < 4; i++) {
        self->at = top;
        advance(self, SIDES[i], 2, foliage);
        advance(self, CELL(0, -1, 0), 1, foliage);
        advance(self, SIDES[i], roll(self, 0, 3) > 0, foliage);
    }
}

static void emergent(pen *self, paint foliage) {
    static const char *const crowns[] = {"knf", "nqkc", "iqnf"};
    climb(self, roll(self, 7, 9), PAINT_PALE_BARK);
    crown(self, PICK(self, crowns), foliage);
}

/* A stem with arms that turn up: a cactus, a dead tree or a branching coral. */
static void branching(pen *self, int height, int arm_length, paint colour) {
    cell foot = self->at;
    climb(self, height, colour);
    int side = roll(self, 0, 3);
    for (int arm = roll(self, 1, 2); arm > 0; arm--, side += 2) {
        self->at = cell_add(
            foot, CELL(0, roll(self, (height + 1) / 2, max_int(height - 2, (height + 1) / 2)), 0));
        advance(self, SIDES[side % 4], arm_length, colour);
        climb(self, min_int(roll(self, 1, 2), height - 1), colour);
    }
}

static void giant(pen *self, paint foliage) {
    self->at.y -= 3;
    crown(self, "nnnnkfeccccccccc", PAINT_BARK);
    self->at.y += 14;
    cell fork = self->at;
    for (int i = 0; i < 4; i++) {
        self->at = cell_add(fork, CELL(0, roll(self, -3, 0), 0));
        advance(self, SIDES[i], roll(self, 4, 6), PAINT_BARK);
        advance(self, SIDES[(i + 1) % 4], roll(self, 0, 2), PAINT_BARK);
        climb(self, 2, PAINT_BARK);
        crown(self, "kuzuk", foliage);
    }
    self->at = fork;
    climb(self, 5, PAINT_BARK);
    crown(self, "uzzzuk", foliage);
}

/* ---- Small things. One that spreads sits on the ground at each column. ---- */

static void move_to_ground(pen *self, cell root, int east, int south) {
    int x = root.x + east, z = root.z + south;
    self->at = CELL(x, land_top(self->island, x, z) - 1, z);
}

static void scatter(pen *self, int count, int tallest, paint stem, paint tip) {
    cell root = self->at;
    for (int i = 0; i < count; i++) {
        int east = roll(self, -2, 2), south = roll(self, -2, 2),
            height = roll(self, (tallest + 1) / 2, tallest);
        move_to_ground(self, root, east, south);
        if (abs(self->at.y - root.y) > 1 ||
            *land_cover(self->island, self->at.x, self->at.z) != COVER_NATURAL)
            continue;
        climb(self, height - 1, stem);
        climb(self, 1, tip);
    }
}

static void coral(pen *self, paint colour) {
    static const char *const heads[] = {"cb", "bb", "ec", "c"};
    int room = self->island->sea_level - 1 - (self->at.y + 1);
    if (room >= 3 && roll(self, 0, 2) == 0) {
        branching(self, 2, 1, colour);
        return;
    }
    climb(self, clamp_int(room - 1, 0, 3), colour);
    crown(self, PICK(self, heads), colour);
}

static const struct {
    int spread, stature;
} sizes[] = {
    [PLANT_BROADLEAF] = {3, 8},  [PLANT_BIRCH] = {2, 9},      [PLANT_CONIFER] = {2, 11},
    [PLANT_SNOWY_FIR] = {2, 12}, [PLANT_PALM_TREE] = {4, 10}, [PLANT_EMERGENT] = {4, 12},
    [PLANT_SNAG] = {2, 7},       [PLANT_CACTUS] = {2, 7},     [PLANT_SHRUB] = {1, 2},
    [PLANT_FLOWERS] = {2, 2},    [PLANT_REEDS] = {2, 4},      [PLANT_LOG] = {4, 1},
    [PLANT_ROCK] = {2, 2},       [PLANT_CORAL] = {2, 3},      [PLANT_GIANT] = {11, 22},
};

int plant_spread(plant_shape shape) {
    return sizes[shape].spread;
}

int plant_stature(plant_shape shape) {
    return sizes[shape].stature;
}

static void draw(pen *self, plant_shape shape, paint foliage) {
    static const char *const shrubs[] = {"bb", "cb", "cba", "bca"}, *const rocks[] = {"cb", "ec",
                                                                                      "cca", "ba"};
    switch (shape) {
    case PLANT_BROADLEAF:
        broadleaf(self, foliage);
        break;
    case PLANT_BIRCH:
        birch(self, foliage);
        break;
    case PLANT_CONIFER:
    case PLANT_SNOWY_FIR:
        conifer(self, shape == PLANT_SNOWY_FIR);
        break;
    case PLANT_PALM_TREE:
        palm(self, foliage);
        break;
    case PLANT_EMERGENT:
        emergent(self, foliage);
        break;
    case PLANT_SNAG:
    case PLANT_CACTUS:
        branching(self, roll(self, 4, 6), 2, shape == PLANT_SNAG ? PAINT_BARK : PAINT_NEEDLES);
        break;
    case PLANT_SHRUB:
        crown(self, PICK(self, shrubs), foliage);
        break;
    case PLANT_FLOWERS:
        scatter(self, 4, 1, foliage, foliage);
        break;
    case PLANT_REEDS:
        scatter(self, 4, 3, PAINT_REED, PAINT_REED);
        break;
    case PLANT_LOG:
        climb(self, 1, PAINT_BARK);
        advance(self, PICK(self, SIDES), 3, PAINT_BARK);
        break;
    case PLANT_ROCK:
        crown(self, PICK(self, rocks), PAINT_ROCK + 1);
        break;
    case PLANT_CORAL:
        coral(self, foliage);
        break;
    case PLANT_GIANT:
        giant(self, foliage);
        break;
    case PLANT_NOTHING:
        break;
    }
}

/* The pen starts in the ground's top voxel. */
bool plant_grow(const land *island, islet_world *world, region clip, const seedling *one) {
    pen self = {island, world, clip, cell_add(one->root, CELL(0, -1, 0)), one->variety, false};
    draw(&self, one->shape, one->foliage);
    return !self.failed;
}
