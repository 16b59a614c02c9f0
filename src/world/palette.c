/* The palette: an array of entries, with an open-addressing hash table to find one by its colour.
 */
#include "world/palette.h"

#include "base/error.h"
#include "base/hash.h"

#include <assert.h>
#include <string.h>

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

static uint64_t key_for(uint32_t rgb, unsigned flags, voxel_finish look) {
    uint32_t optics = (uint32_t)look.glow << 16 | (uint32_t)look.glass << 8 | look.metal;
    return (uint64_t)optics << 32 | flags << 24 | (rgb & 0xffffff);
}

static uint64_t key_of(const palette *colours, int entry) {
    return key_for(colours->colours[entry], colours->flags[entry], colours->finishes[entry]);
}

/* The slot that holds this key's entry, or the empty one where it would go. */
static voxel *slot_for(const palette *colours, uint64_t key) {
    size_t mask = 2 * (size_t)colours->capacity - 1, at = (size_t)hash_mix(key) & mask;
    while (colours->slots[at] != AIR && key_of(colours, colours->slots[at]) != key)
        at = (at + 1) & mask;
    return &colours->slots[at];
}

static void rehash(palette *colours) {
    memset(colours->slots, 0, 2 * (size_t)colours->capacity * sizeof(voxel));
    for (int entry = 1; entry < colours->count; entry++)
        if (colours->colours[entry] != 0)
            *slot_for(colours, key_of(colours, entry)) = (voxel)entry;
}

static bool grow(palette *colours, allocator *memory, int capacity) {
    voxel *slots = NEW_ARRAY(memory, voxel, 2 * capacity);
    if (!slots || !RESERVE(memory, colours->colours, (size_t)capacity) ||
        !RESERVE(memory, colours->flags, (size_t)capacity) ||
        !RESERVE(memory, colours->finishes, (size_t)capacity)) {
        memory_free(slots);
        return false;
    }
    memory_free(colours->slots);
    colours->slots = slots;
    colours->capacity = capacity;
    rehash(colours);
    for (int entry = colours->count; entry < capacity; entry++) {
        colours->colours[entry] = 0;
        colours->flags[entry] = 0;
        colours->finishes[entry] = (voxel_finish){0};
    }
    return true;
}

static void add(palette *colours, uint32_t rgb, unsigned flags, voxel_finish look) {
    int entry = colours->first_free++;
    assert(entry < colours->capacity && flags <= VOXEL_ALL_FLAGS);
    colours->count = max_int(colours->count, entry + 1);
    while (colours->first_free < colours->count && colours->colours[colours->first_free] != 0)
        colours->first_free++;
    colours->revision++;
    colours->colours[entry] = OPAQUE | rgb;
    colours->flags[entry] = (uint8_t)flags;
    colours->finishes[entry] = look;
    voxel_finish *most = &colours->strongest;
    most->glow = (uint8_t)max_int(most->glow, look.glow);
    most->glass = (uint8_t)max_int(most->glass, look.glass);
    most->metal = (uint8_t)max_int(most->metal, look.metal);
    *slot_for(colours, key_of(colours, entry)) = (voxel)entry;
}

bool palette_init(palette *colours, allocator *memory) {
    *colours = (palette){0};
    if (!grow(colours, memory, 256))
        return false;
    colours->count = colours->first_free = 1;
    for (material kind = MATERIAL_SAND; kind < MATERIAL_COUNT; kind++)
        add(colours, materials[kind].rgb, kind <= MATERIAL_WET_SAND ? VOXEL_LOOSE : 0,
            (voxel_finish){.kind = (uint8_t)kind});
    return true;
}

bool palette_copy(palette *copy, const palette *colours, allocator *memory) {
    size_t capacity = (size_t)colours->capacity;
    *copy = *colours;
    copy->colours = memory_copy(memory, colours->colours, capacity * sizeof *colours->colours);
    copy->flags = memory_copy(memory, colours->flags, capacity);
    copy->slots = memory_copy(memory, colours->slots, 2 * capacity * sizeof *colours->slots);
    copy->finishes = memory_copy(memory, colours->finishes, capacity * sizeof(voxel_finish));
    return copy->colours && copy->flags && copy->finishes && copy->slots;
}

void palette_free(palette *colours) {
    memory_free(colours->colours);
    memory_free(colours->flags);
    memory_free(colours->finishes);
    memory_free(colours->slots);
}

bool palette_variant(palette *colours, allocator *memory, uint32_t rgb, unsigned flags,
                     voxel *entry, islet_error *error) {
    return palette_finished(colours, memory, rgb, flags, (voxel_finish){0}, entry, error);
}

bool palette_finished(palette *colours, allocator *memory, uint32_t rgb, unsigned flags,
                      voxel_finish look, voxel *entry, islet_error *error) {
    *entry = *slot_for(colours, key_for(rgb, flags, look));
    if (*entry != AIR)
        return true;
    if (colours->first_free == PALETTE_LIMIT)
        return fail(error, ISLET_ERROR_LIMIT,
                    "a world holds at most %d colours at once, besides the %d materials",
                    MAX_OWN_COLOURS, MATERIAL_COUNT - 1);
    if (colours->first_free == colours->capacity && !grow(colours, memory, 2 * colours->capacity))
        return fail_memory(error, "the palette");
    *entry = (voxel)colours->first_free;
    add(colours, rgb, flags, look);
    return true;
}

bool palette_entry(palette *colours, allocator *memory, uint32_t rgb, voxel *entry,
                   islet_error *error) {
    *entry = *slot_for(colours, VOXEL_LOOSE << 24 | (rgb & 0xffffff));
    return (*entry != AIR && *entry < MATERIAL_COUNT) ||
           palette_variant(colours, memory, rgb, 0, entry, error);
}

/* ---- Mark and sweep ---- */

static void entry_set_add(entry_set *set, voxel entry) {
    set->words[entry / 64] |= 1ull << entry % 64;
}

void entry_set_add_chunk(entry_set *set, const chunk *part) {
    const chunk_cells *cells = part->cells;
    voxel last = chunk_get(part, 0, 0, 0);
    entry_set_add(set, last);
    for (int z = 0; cells && z < CHUNK_SIDE; z++)
        for (int x = 0; x < CHUNK_SIDE; x++) {
            const uint8_t *column = cells_column(cells, x, z);
            for (int y = 0; !cells_column_repeats(cells, x, z) && y < CHUNK_SIDE; y++) {
                voxel entry = cells_in_column(cells, column, y);
                if (entry != last)
                    entry_set_add(set, entry);
                last = entry;
            }
        }
}

void palette_sweep(palette *colours, const entry_set *used) {
    for (int entry = MATERIAL_COUNT; entry < colours->count; entry++)
        if (!(used->words[entry / 64] >> entry % 64 & 1)) {
            colours->colours[entry] = 0;
            colours->first_free = min_int(colours->first_free, entry);
        }
    rehash(colours);
}
