/* Chooses and writes the materials of an OBJ file. If there are too many colours, they are
 * quantised on a uniform grid over the RGB cube, which grows coarser until few enough of its
 * bins are in use. */
#include "io/mesh_export/mtl.h"

#include "base/hash.h"
#include "io/mesh_export/submesh.h"
#include "io/writer.h"

#include <assert.h>
#include <stdlib.h>

/* ---- Choosing materials ---- */

/* A used entry, and the bin of the grid that it falls in. */
typedef struct used_entry {
    uint32_t bin;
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

/* Returns how many bins of this side are in use. */
static int sort_into_bins(used_entry *all, int count, const palette *colours, int side) {
    for (int i = 0; i < count; i++) {
        all[i].bin = 0;
        for (int channel = 0; channel < 3; channel++)
            all[i].bin = all[i].bin << 8 |
                         (uint32_t)(colour_channel(colours->colours[all[i].entry], channel) / side);
    }
    qsort(all, (size_t)count, sizeof *all, compare_bins);
    int bins = 0;
    for (int i = 0; i < count; i += run_length(all + i, count - i))
        bins++;
    return bins;
}

/* Its colour is their mean. */
static void add_material(mtl_library *self, const palette *colours, const used_entry *group,
                         int count) {
    assert(count > 0 && self->count < MOST_MATERIALS);
    uint32_t mean = 0;
    for (int channel = 0; channel < 3; channel++) {
        int sum = count / 2;
        for (int i = 0; i < count; i++)
            sum += colour_channel(colours->colours[group[i].entry], channel);
        mean = mean << 8 | (uint32_t)(sum / count);
    }
    for (int i = 0; i < count; i++)
        self->of_entry[group[i].entry] = (uint16_t)self->count;
    self->colours[self->count++] = mean;
}

bool mtl_init(mtl_library *self, const palette *colours, allocator *memory) {
    *self = (mtl_library){.of_entry = NEW_ARRAY(memory, uint16_t, colours->count)};
    return self->of_entry != NULL;
}

bool mtl_choose(mtl_library *self, const palette *colours, allocator *memory) {
    used_entry *used = NEW_ARRAY(memory, used_entry, colours->count);
    if (!used)
        return false;
    int count = 0, side = 1;
    for (int entry = AIR + 1; entry < colours->count; entry++)
        if (self->of_entry[entry])
            used[count++].entry = (voxel)entry;
    while (sort_into_bins(used, count, colours, side) > MOST_MATERIALS)
        side += max_int(1, side / 2);
    self->is_rounded = side > 1;
    for (int i = 0, length; i < count; i += length) {
        length = run_length(used + i, count - i);
        add_material(self, colours, used + i, length);
    }
    memory_free(used);
    return true;
}

void mtl_free(mtl_library *self) {
    memory_free(self->of_entry);
}

/* ---- Writing them ---- */

char *put_material_name(char *out, uint32_t colour) {
    out = put_text(out, "colour_");
    for (int shift = 20; shift >= 0; shift -= 4)
        *out++ = "0123456789abcdef"[colour >> shift & 15];
    return out;
}

/* Rounded up, so that it comes back the same whether a reader rounds or truncates. */
static char *put_level(char *out, int level) {
    return put_decimal(put_text(out, " "), (float)divide_up(level * 10000, 255) / 10000, 4);
}

char *put_colour(char *out, uint32_t colour) {
    for (int channel = 0; channel < 3; channel++)
        out = put_level(out, colour_channel(colour, channel));
    return out;
}

static void write_material(FILE *stream, uint32_t colour, bool is_water) {
    char text[MOST_RECORD_BYTES], *out = put_text(text, "\nnewmtl ");
    out = is_water ? put_text(out, WATER_MATERIAL) : put_material_name(out, colour);
    out = put_text(put_colour(put_text(out, "\nKd"), colour), "\nKs 0 0 0\nNs 1\nd");
    out = put_text(put_level(out, is_water ? colour_channel(colour, 3) : 255), "\nillum 1\n");
    fwrite(text, 1, (size_t)(out - text), stream);
}

void mtl_write(const mtl_library *self, bool with_water, FILE *stream) {
    fputs("# Made by Islet\n", stream);
    for (int i = 0; i < self->count; i++)
        write_material(stream, self->colours[i], false);
    if (with_water)
        write_material(stream, WATER_COLOUR, true);
}

/* ---- The file's name ---- */

/* The length of a character that some reader takes for a separator, a comment, a quote, an escape
 * or the end of the line; 0 for any other. */
static size_t awkward_length(const char *text) {
    static const char *const wide[] = {"\xc2\x85", "\xc2\xa0", "\xe2\x80\xa8", "\xe2\x80\xa9",
                                       "\xe3\x80\x80"};
    for (int i = 0; i < COUNT_OF(wide); i++)
        if (strncmp(text, wide[i], strlen(wide[i])) == 0)
            return strlen(wide[i]);
    return (unsigned char)*text <= ' ' || strchr("#\"\\%\x7f", *text);
}

bool mtl_name(const char *obj_path, path_buffer *name) {
    const char *leaf = path_leaf(obj_path), *end = path_extension(obj_path);
    char *out = name->path, *limit = name->path + PATH_BYTES - 16; /* past what can be opened */
    bool is_plain = true;
    for (const char *at = obj_path; at < end && out < limit; out++) {
        size_t awkward = at < leaf ? 0 : awkward_length(at);
        *out = (char)(awkward ? '_' : *at);
        at += awkward ? awkward : 1;
        is_plain &= !awkward;
    }
    if (!is_plain)
        out += snprintf(out, 8, "-%06x", (unsigned)(hash_text(leaf) & 0xffffff));
    *put_text(out, ".mtl") = '\0';
    return is_plain;
}
