/* What covers the land. There is no light in it: the engine brings its own. */
#include "valley.h"

#include "base/image.h"

enum { SALT_PATCH = 200, SALT_WOOD, SALT_TREE, SALT_FIELD, SALT_BEND };
enum { FIELD_SIDE = 32, TREE_SPACING = 4, SHADES = 4 };

static const float SNOW_LINE = 92, TREE_LINE = 66, STREAM_BASIN = 3000;

typedef struct site {
    int x, z;
    float height, slope, inland, basin;
    float patch; /* from -1 to 1, to roughen every border */
} site;

static site site_at(const valley *land, int cell) {
    int x = cell % SIDE, z = cell / SIDE;
    float east = land->height[cell_at(SIDE, x + 2, z)] - land->height[cell_at(SIDE, x - 2, z)];
    float south = land->height[cell_at(SIDE, x, z + 2)] - land->height[cell_at(SIDE, x, z - 2)];
    float basin = 0;
    for (int i = 0; i < 4; i++)
        basin = max_float(basin, land->basin[cell_at(SIDE, x + i % 2, z + i / 2)]);
    return (site){x,
                  z,
                  land->height[cell],
                  hypotf(east, south) / 4,
                  land->inland[cell],
                  basin,
                  noise(SALT_PATCH, (float)x, (float)z, 32, 4)};
}

/* In a few steps, which keeps the palette and the file small. */
static uint32_t shade(uint32_t from, uint32_t to, float amount) {
    return pixel_mix(from, to, (uint32_t)(clamp(amount, 0, 1) * SHADES + 0.5f) * 256 / SHADES);
}

/* From 0 to 1. */
static float woodedness(const site *at) {
    float wood = noise(SALT_WOOD, (float)at->x, (float)at->z, 12, 3) +
                 0.55f * smoothstep(5, 16, at->height) - 0.33f;
    return smoothstep(-0.08f, 0.15f, wood) *
           smoothstep(TREE_LINE, TREE_LINE - 25, at->height + 14 * at->patch) *
           smoothstep(1.7f, 1.3f, at->slope);
}

/* Slanted plots with hedges between. Returns 0 for one that is left as meadow. */
static uint32_t field_colour(const site *at) {
    static const uint32_t crops[] = {0xd9bb55, 0x8fb548, 0xc8a648, 0x6fa03c,
                                     0xe3cf70, 0xa07c50, 0xa9c04e, 0};
    int bend = floor_to_int(12 * noise(SALT_BEND, (float)at->x, (float)at->z, 8, 1));
    int down = (at->z + bend) & (SIDE - 1), row = down / (FIELD_SIDE / 2);
    int across =
        (at->x - bend + (int)(hash_at(SEED, SALT_FIELD, row, -1) % FIELD_SIDE)) & (SIDE - 1);
    uint32_t crop = crops[hash_at(SEED, SALT_FIELD, row, across / FIELD_SIDE) % COUNT_OF(crops)];
    if (crop && (across % FIELD_SIDE == 0 || down % (FIELD_SIDE / 2) == 0))
        return 0x477a34;
    return crop;
}

static uint32_t ground_colour(const site *at) {
    float height = at->height + 16 * at->patch;
    if (at->inland < 0)
        return shade(0x6cc0b8, 0x2470a8, -at->inland / 11);
    if (at->basin > STREAM_BASIN)
        return 0x4a9cc8;
    if (at->inland < 2.5f + 3 * at->patch)
        return 0xd8c898;
    if (height + (at->basin > 40 ? 16.0f : 0) > SNOW_LINE + 24 * (at->slope - 1.4f))
        return 0xf4f6fa;
    if (at->slope >
        1.9f + 0.3f * at->patch - 1.3f * smoothstep(TREE_LINE - 15, SNOW_LINE - 10, height))
        return shade(0x7a7270, 0xa89a88,
                     0.5f + 0.15f * sinf(0.45f * at->height) + 0.5f * at->patch);
    if (woodedness(at) > 0.5f)
        return 0x44702f;
    bool is_farmed = at->height < 11 && at->slope < 0.2f && at->inland > 7;
    uint32_t crop = is_farmed ? field_colour(at) : 0;
    return crop ? crop : shade(0x68a23e, 0xa0a858, height / (TREE_LINE + 15) + 0.2f * at->patch);
}

/* A cone of fir on the slopes, or a dome of leaves below them. */
static void plant_tree(valley *land, const site *at, uint32_t chance) {
    static const uint32_t firs[] = {0x265838, 0x2e663c, 0x214e36, 0x38723e};
    static const uint32_t leaves[] = {0x4a8a34, 0x3e7c34, 0x5c9838, 0x74a43a,
                                      0x4a8a34, 0x3e7c34, 0xd09a30, 0xc06a2c};
    bool is_fir = at->height + 25 * at->patch > (float)(8 + chance % 16);
    uint32_t colour =
        is_fir ? firs[chance / 16 % COUNT_OF(firs)] : leaves[chance / 16 % COUNT_OF(leaves)];
    float top = at->height + 3 + (float)(chance / 256 % 3) + (float)is_fir;
    for (int i = 0; i < 9; i++) {
        int cell = cell_at(SIDE, at->x + i % 3 - 1, at->z + i / 3 - 1),
            steps = (i % 3 != 1) + (i / 3 != 1);
        float height = top - (float)steps * (is_fir ? 2.2f : 0.9f);
        if (height > land->height[cell])
            land->height[cell] = height, land->colour[cell] = colour;
    }
}

void paint_land(valley *land) {
    static valley bare;
    bare = *land;
    for (int cell = 0; cell < AREA; cell++) {
        site at = site_at(&bare, cell);
        land->colour[cell] = ground_colour(&at);
    }
    for (int z = 0; z < SIDE; z += TREE_SPACING)
        for (int x = 0; x < SIDE; x += TREE_SPACING) {
            uint32_t chance = hash_at(SEED, SALT_TREE, x, z);
            site at =
                site_at(&bare, cell_at(SIDE, x + (int)(chance % 3), z + (int)(chance / 3 % 3)));
            float lone = at.height < 30 ? 0.015f : 0;
            if (at.inland > 5 && at.basin < STREAM_BASIN &&
                hash_between(chance, 0, 1) < 0.85f * woodedness(&at) + lone)
                plant_tree(land, &at, (uint32_t)hash_mix(chance));
        }
}
