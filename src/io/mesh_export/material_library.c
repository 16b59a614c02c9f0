/* Chooses and names the materials of a mesh file. If there are too many, colours and finishes are
 * quantised on a uniform grid, which grows coarser until few enough of its bins are in use. */
#include "io/mesh_export/material_library.h"

#include "io/writer.h"

#include <stdlib.h>

/* The bytes of substance_levels(). */
enum { COLOUR_LEVELS = 3, LEVELS = 6 };

/* A used entry, and the bin of the grid that it falls in. */
typedef struct used_entry {
    uint64_t bin;
    voxel entry;
} used_entry;

static int compare_bins(const void *one, const void *other) {
    const used_entry *a = one, *b = other;
    return (a->bin > b->bin) - (a->bin < b->bin);
}

static int run_length(const used_entry *from, int count) {
    int length = 1;
    while (length < count && from[length].bin == from->bin)
        length++;
    return length;
}

/* Kinds never share a bin, and nor does a little of a finish with none. */
static uint64_t bin_of(substance what, int side) {
    uint64_t bin = 0;
    for (int i = LEVELS - 1; i >= 0; i--) {
        int level = (int)(substance_levels(what) >> 8 * i & 255);
        bin = bin << 8 | (uint64_t)(i < COLOUR_LEVELS ? level / side : divide_up(level, side));
    }
    return bin << 8 | what.finish.kind;
}

/* Returns how many bins of this side are in use. */
static int sort_into_bins(used_entry *all, int count, const palette *colours, int side) {
    for (int i = 0; i < count; i++)
        all[i].bin = bin_of(palette_substance(colours, all[i].entry), side);
    qsort(all, (size_t)count, sizeof *all, compare_bins);
    int bins = 0;
    for (int i = 0; i < count; i += run_length(all + i, count - i))
        bins++;
    return bins;
}

/* It is their mean. */
static void add_material(material_library *self, const palette *colours, const used_entry *group,
                         int count) {
    assert(count > 0 && self->count < MAX_MATERIALS);
    uint64_t mean = 0;
    for (int level = 0; level < LEVELS; level++) {
        int sum = count / 2;
        for (int i = 0; i < count; i++)
            sum += (int)(substance_levels(palette_substance(colours, group[i].entry)) >> 8 * level &
                         255);
        mean |= (uint64_t)(sum / count) << 8 * level;
    }
    for (int i = 0; i < count; i++)
        self->of_entry[group[i].entry] = (uint16_t)self->count;
    self->materials[self->count++] =
        substance_of_levels(mean, colours->finishes[group->entry].kind);
}

bool material_library_init(material_library *self, const palette *colours, allocator *memory) {
    *self = (material_library){.of_entry = NEW_ARRAY(memory, uint16_t, colours->count)};
    return self->of_entry != NULL;
}

bool material_library_choose(material_library *self, const palette *colours, allocator *memory) {
    _Static_assert(8 * MATERIAL_COUNT <= MAX_MATERIALS, "the coarsest grid has few enough bins");
    used_entry *used = NEW_ARRAY(memory, used_entry, colours->count);
    if (!used)
        return false;
    int count = 0, side = 1;
    for (int entry = AIR + 1; entry < colours->count; entry++)
        if (self->of_entry[entry])
            used[count++].entry = (voxel)entry;
    while (sort_into_bins(used, count, colours, side) > MAX_MATERIALS)
        side += max_int(1, side / 2);
    self->is_rounded = side > 1;
    for (int i = 0, length; i < count; i += length) {
        length = run_length(used + i, count - i);
        add_material(self, colours, used + i, length);
    }
    memory_free(used);
    return true;
}

void material_library_free(material_library *self) {
    memory_free(self->of_entry);
}

static char *put_amount(char *out, const char *name, uint8_t amount) {
    return amount > 0 ? put_unsigned(put_text(out, name), amount) : out;
}

char *put_material_name(char *out, substance what) {
    out = put_text(put_text(out, material_name(what.finish.kind)), "_");
    for (int shift = 20; shift >= 0; shift -= 4)
        *out++ = "0123456789abcdef"[what.colour >> shift & 15];
    out = put_amount(out, "_glow", what.finish.glow);
    out = put_amount(out, "_glass", what.finish.glass);
    return put_amount(out, "_metal", what.finish.metal);
}
