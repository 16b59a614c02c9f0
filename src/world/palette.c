#include "world/palette.h"

#include "base/error.h"

#define OPAQUE 0xff000000u

static const struct {
    const char *name;
    uint32_t rgb;
} materials[MATERIAL_COUNT] = {
    [MATERIAL_SAND] = {"sand", 0xf0d9a0},     [MATERIAL_WET_SAND] = {"wet-sand", 0xe2cb94},
    [MATERIAL_REEF] = {"reef", 0xb5c898},     [MATERIAL_GRASS] = {"grass", 0x7fb548},
    [MATERIAL_MEADOW] = {"meadow", 0x9cc350}, [MATERIAL_MOSS] = {"moss", 0x64a046},
    [MATERIAL_SOIL] = {"soil", 0x9a6c45},     [MATERIAL_STONE] = {"stone", 0xa9a097},
    [MATERIAL_SLATE] = {"slate", 0x968f8b},   [MATERIAL_CHALK] = {"chalk", 0xbdb09d},
    [MATERIAL_SNOW] = {"snow", 0xf1f5fa},     [MATERIAL_WOOD] = {"wood", 0x7a5234},
    [MATERIAL_BIRCH] = {"birch", 0xe4ddcb},   [MATERIAL_LEAVES] = {"leaves", 0x4f9f3e},
    [MATERIAL_LIME] = {"lime", 0x79b236},     [MATERIAL_PINE] = {"pine", 0x35804f},
    [MATERIAL_PALM] = {"palm", 0x52ab46},     [MATERIAL_BLOSSOM] = {"blossom", 0xf5a9c0},
    [MATERIAL_AMBER] = {"amber", 0xedb03a},   [MATERIAL_MAPLE] = {"maple", 0xdb6534},
};

const char *material_name(material kind) {
    return materials[kind].name;
}

uint32_t material_colour(material kind) {
    return OPAQUE | materials[kind].rgb;
}

bool palette_init(palette *colours, allocator *memory) {
    colours->colours = NEW_ARRAY(memory, uint32_t, 256);
    if (!colours->colours)
        return false;
    for (material kind = MATERIAL_SAND; kind < MATERIAL_COUNT; kind++)
        colours->colours[kind] = material_colour(kind);
    colours->count = MATERIAL_COUNT;
    return true;
}

void palette_free(palette *colours) {
    memory_free(colours->colours);
}

static bool append(palette *colours, allocator *memory, uint32_t colour, islet_error *error) {
    if (colours->count == PALETTE_LIMIT)
        return fail(error, ISLET_ERROR_LIMIT, "a world holds at most %d colours",
                    PALETTE_LIMIT - 1);
    size_t capacity = (size_t)2 << highest_bit((uint64_t)colours->count);
    if (!RESERVE(memory, colours->colours, capacity))
        return fail_memory(error, "the palette");
    colours->colours[colours->count++] = colour;
    return true;
}

bool palette_entry(palette *colours, allocator *memory, uint32_t rgb, voxel *entry,
                   islet_error *error) {
    int index = 1;
    while (index < colours->count && colours->colours[index] != (OPAQUE | rgb))
        index++;
    *entry = (voxel)index;
    return index < colours->count || append(colours, memory, OPAQUE | rgb, error);
}
