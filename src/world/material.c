/* The table of named materials, and the arithmetic of finishes. */
#include "world/material.h"

#include "base/error.h"
#include "base/image.h"

#include <assert.h>
#include <math.h>

static const struct {
    const char *name;
    uint32_t rgb;
    uint8_t flags, glow, glass;
} materials[MATERIAL_COUNT] = {
    [MATERIAL_NONE] = {.name = "colour"},
    [MATERIAL_SAND] = {"sand", .rgb = 0xf0d9a0, .flags = VOXEL_LOOSE},
    [MATERIAL_WET_SAND] = {"wet-sand", .rgb = 0xe2cb94, .flags = VOXEL_LOOSE},
    [MATERIAL_REEF] = {"reef", .rgb = 0xb5c898},
    [MATERIAL_GRASS] = {"grass", .rgb = 0x7fb548},
    [MATERIAL_MEADOW] = {"meadow", .rgb = 0x9cc350},
    [MATERIAL_MOSS] = {"moss", .rgb = 0x64a046},
    [MATERIAL_SOIL] = {"soil", .rgb = 0x9a6c45},
    [MATERIAL_STONE] = {"stone", .rgb = 0xa9a097},
    [MATERIAL_SLATE] = {"slate", .rgb = 0x968f8b},
    [MATERIAL_CHALK] = {"chalk", .rgb = 0xbdb09d},
    [MATERIAL_SNOW] = {"snow", .rgb = 0xf1f5fa},
    [MATERIAL_WOOD] = {"wood", .rgb = 0x7a5234},
    [MATERIAL_BIRCH] = {"birch", .rgb = 0xe4ddcb},
    [MATERIAL_LEAVES] = {"leaves", .rgb = 0x4f9f3e},
    [MATERIAL_LIME] = {"lime", .rgb = 0x79b236},
    [MATERIAL_PINE] = {"pine", .rgb = 0x35804f},
    [MATERIAL_PALM] = {"palm", .rgb = 0x52ab46},
    [MATERIAL_BLOSSOM] = {"blossom", .rgb = 0xf5a9c0},
    [MATERIAL_AMBER] = {"amber", .rgb = 0xedb03a},
    [MATERIAL_MAPLE] = {"maple", .rgb = 0xdb6534},
    [MATERIAL_WATER] = {"water", .rgb = 0x58b8dc, .glass = 191},
    [MATERIAL_LAVA] = {"lava", .rgb = 0xf2500f, .glow = 115},
    [MATERIAL_ICE] = {"ice", .rgb = 0xd0f0fc},
    [MATERIAL_WINDOW] = {"window", .rgb = 0xffc060, .glow = 150},
    [MATERIAL_CHIMNEY] = {"chimney", .rgb = 0x3c3836},
    [MATERIAL_BEACON] = {"beacon", .rgb = 0xfff0b8, .glow = 220},
};

const char *material_name(material kind) {
    assert(kind < MATERIAL_COUNT);
    return materials[kind].name;
}

uint32_t material_colour(material kind) {
    assert(kind < MATERIAL_COUNT);
    return 0xff000000u | materials[kind].rgb;
}

substance material_substance(material kind) {
    voxel_finish finish = {materials[kind].glow, materials[kind].glass, 0, (uint8_t)kind};
    return (substance){material_colour(kind), materials[kind].flags, finish};
}

substance substance_scorched(substance clean) {
    enum { SOOT = 0x241c1a, SOOT_SHARE = 140 /* of 256 */ };
    return (substance){pixel_mix(clean.colour, SOOT, SOOT_SHARE),
                       (uint8_t)(clean.flags | VOXEL_SCORCHED), clean.finish};
}

uint8_t finish_byte(double amount) {
    return amount > 0 ? (uint8_t)fmin(fmax(amount * 255 + 0.5, 1), 255) : 0;
}

uint8_t glow_for_radiance(double radiance) {
    uint8_t glow = radiance > 0;
    while (glow < 255 && 2 * radiance > glow_radiance(glow) + glow_radiance((uint8_t)(glow + 1)))
        glow++;
    return glow;
}

_Static_assert((int)ISLET_MATERIAL_BEACON == MATERIAL_COUNT - 1, "the public materials are these");

bool voxel_check(islet_voxel given, islet_error *error) {
    if (given.material >= MATERIAL_COUNT)
        return fail(error, ISLET_ERROR_ARGUMENT, "there is no material %d", given.material);
    return given.flags <= VOXEL_ALL_FLAGS ||
           fail(error, ISLET_ERROR_ARGUMENT, "a voxel's flags are %d, outside 0 to %d", given.flags,
                VOXEL_ALL_FLAGS);
}

islet_voxel islet_voxel_of(islet_material kind) {
    if (kind == ISLET_MATERIAL_NONE || (unsigned)kind >= MATERIAL_COUNT)
        return (islet_voxel){0};
    return substance_to_public(material_substance((material)kind));
}

const char *islet_material_name(islet_material kind) {
    return (unsigned)kind < MATERIAL_COUNT ? materials[kind].name : NULL;
}
