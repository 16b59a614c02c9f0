/* The palette: an array of entries, with an open-addressing hash table to find one by its contents.
 */
#include "world/palette.h"

#include "base/error.h"
#include "base/hash.h"

#include <assert.h>
#include <string.h>

#define OPAQUE 0xff000000u

static uint64_t key_for(substance what) {
    uint32_t finish = (uint32_t)what.finish.kind << 24 | finish_optics(what.finish);
    return (uint64_t)finish << 32 | (uint32_t)what.flags << 24 | (what.colour & 0xffffff);
}

static uint64_t key_of(const palette *colours, int entry) {
    return key_for(palette_substance(colours, entry));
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

static void add(palette *colours, substance what) {
    int entry = colours->first_free++;
    assert(entry < colours->capacity && what.flags <= VOXEL_ALL_FLAGS &&
           what.finish.kind < MATERIAL_COUNT);
    colours->count = max_int(colours->count, entry + 1);
    while (colours->first_free < colours->count && colours->colours[colours->first_free] != 0)
        colours->first_free++;
    colours->revision++;
    colours->colours[entry] = OPAQUE | what.colour;
    colours->flags[entry] = what.flags;
    colours->finishes[entry] = what.finish;
    colours->has_liquid |= finish_is_liquid(what.finish);
    voxel_finish *most = &colours->strongest;
    most->glow = (uint8_t)max_int(most->glow, what.finish.glow);
    most->glass = (uint8_t)max_int(most->glass, what.finish.glass);
    most->metal = (uint8_t)max_int(most->metal, what.finish.metal);
    *slot_for(colours, key_of(colours, entry)) = (voxel)entry;
}

bool palette_init(palette *colours, allocator *memory) {
    *colours = (palette){0};
    if (!grow(colours, memory, 256))
        return false;
    colours->count = colours->first_free = 1;
    for (int entry = 1; entry < FIXED_ENTRIES; entry++)
        add(colours, material_substance((material)entry));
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

bool palette_find(palette *colours, allocator *memory, substance wanted, voxel *entry,
                  islet_error *error) {
    *entry = *slot_for(colours, key_for(wanted));
    if (*entry != AIR)
        return true;
    if (colours->first_free == PALETTE_LIMIT)
        return fail(error, ISLET_ERROR_LIMIT,
                    "a world holds at most %d colours at once, besides the %d materials",
                    MAX_OWN_COLOURS, FIXED_ENTRIES - 1);
    if (colours->first_free == colours->capacity && !grow(colours, memory, 2 * colours->capacity))
        return fail_memory(error, "the palette");
    *entry = (voxel)colours->first_free;
    add(colours, wanted);
    return true;
}

bool palette_entry(palette *colours, allocator *memory, uint32_t rgb, voxel *entry,
                   islet_error *error) {
    return palette_find(colours, memory, plain_colour(rgb), entry, error);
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

bool chunk_has_finish(const chunk *part, const palette *colours, bool (*test)(voxel_finish)) {
    if (!part->cells)
        return test(colours->finishes[part->fill]);
    entry_set used = {0};
    entry_set_add_chunk(&used, part);
    for (int word = 0; word < divide_up(colours->count, 64); word++)
        for (uint64_t bits = used.words[word]; bits; bits &= bits - 1)
            if (test(colours->finishes[64 * word + lowest_bit(bits)]))
                return true;
    return false;
}

void palette_sweep(palette *colours, const entry_set *used) {
    for (int entry = FIXED_ENTRIES; entry < colours->count; entry++)
        if (!(used->words[entry / 64] >> entry % 64 & 1)) {
            colours->colours[entry] = 0;
            colours->finishes[entry] = (voxel_finish){0};
            colours->first_free = min_int(colours->first_free, entry);
        }
    rehash(colours);
}
