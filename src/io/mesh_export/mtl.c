/* Writes and names the .mtl file beside an OBJ file. The format does not say how its colours are
 * encoded. These are linear, which is how Blender takes them. */
#include "io/mesh_export/mtl.h"

#include "base/hash.h"
#include "io/mesh_export/sea_shades.h"
#include "io/mesh_export/submesh.h"
#include "io/writer.h"

/* ---- Materials ---- */

/* Rounded up, so that it comes back the same whether a reader rounds or truncates. */
static char *put_level(char *out, int level) {
    return put_decimal(put_text(out, " "), (float)divide_up(level * 10000, 255) / 10000, 4);
}

char *put_colour(char *out, uint32_t colour) {
    for (int channel = 0; channel < 3; channel++)
        out = put_level(out, colour_channel(colour, channel));
    return out;
}

static char *put_scaled_colour(char *out, const char *key, uint32_t colour, float scale) {
    out = put_text(out, key);
    for (int channel = 0; channel < 3; channel++)
        out = put_decimal(put_text(out, " "), scale * srgb_linear(colour_channel(colour, channel)),
                          6);
    return out;
}

/* Ke, Pm and Pr are later additions to the format, which a reader that lacks them skips. */
static char *put_finish(char *out, substance what) {
    voxel_finish finish = what.finish;
    if (finish.glow)
        out = put_scaled_colour(out, "\nKe", what.colour, glow_radiance(finish.glow));
    if (finish.glass)
        out = put_decimal(put_text(out, "\nNi "), refractive_index(finish), 3);
    if (finish.metal) {
        out = put_level(put_text(out, "\nPm"), finish.metal);
        out = put_level(put_text(out, "\nPr"), 255 - finish.metal);
    }
    return out;
}

/* Illumination model 1 is matt, 2 has highlights, and 3 reflections too. */
static void write_material(FILE *stream, const char *name, substance what, int opacity) {
    float smoothness = 1 - finish_roughness(what.finish);
    char text[MAX_RECORD_BYTES], *out = put_text(put_text(text, "\nnewmtl "), name);
    out = put_scaled_colour(out, "\nKd", what.colour, 1);
    out = what.finish.metal ? put_scaled_colour(out, "\nKs", what.colour, smoothness)
                            : put_scaled_colour(out, "\nKs", 0xffffff, smoothness / 2);
    out = put_decimal(put_text(out, "\nNs "), max_float(1000 * smoothness * smoothness, 1), 0);
    out = put_finish(put_level(put_text(out, "\nd"), opacity), what);
    out = put_unsigned(put_text(out, "\nillum "), what.finish.metal   ? 3
                                                  : what.finish.glass ? 2
                                                                      : 1);
    fwrite(text, 1, (size_t)(put_text(out, "\n") - text), stream);
}

char *put_sea_material_name(char *out, int depth) {
    return put_unsigned(put_text(out, "water_depth"), (uint64_t)depth);
}

void mtl_write(const material_library *library, const islet_world *world, uint32_t sea_depths,
               FILE *stream) {
    fputs("# Made by Islet\n", stream);
    for (int i = 0; i < library->count; i++) {
        substance what = library->materials[i];
        char name[MATERIAL_NAME_BYTES];
        *put_material_name(name, what) = '\0';
        write_material(stream, name, what, finish_opacity(what.finish));
    }
    sea_shades shades = sea_shades_of(world);
    FOR_EACH_BIT (depth, sea_depths) {
        char name[MATERIAL_NAME_BYTES];
        *put_sea_material_name(name, depth) = '\0';
        uint32_t colour = shades.at_depth[depth];
        write_material(stream, name, plain_colour(colour), colour_channel(colour, 3));
    }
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
