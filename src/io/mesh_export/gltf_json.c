/* Describes a mesh in glTF 2.0. Each tile's land is a node, with a primitive for all that is matt
 * and one for each finish, and its sea is another. It holds no text of the user's. */
#include "io/mesh_export/gltf_json.h"

#include "base/error.h"
#include "io/writer.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

/* glTF's own numbers. */
enum { UNSIGNED_INT = 5125, FLOAT = 5126 };
enum { VERTEX_TARGET = 34962, INDEX_TARGET = 34963 };

enum { PART_ACCESSORS = 4 }; /* indices, positions, normals and colours */

/* The buffer views. */
enum { VERTEX_VIEW, INDEX_VIEW, VIEW_COUNT };

/* Each material that a file may have: those of the library, and then these two. */
enum { MATT_SLOT = MAX_MATERIALS, SEA_SLOT, SLOT_COUNT };

#define EMISSIVE_STRENGTH "KHR_materials_emissive_strength"
#define TRANSMISSION "KHR_materials_transmission"
#define IOR "KHR_materials_ior"

typedef struct gltf_writer {
    json_text *text;
    allocator *memory;
    bool failed;
    gltf_contents contents;
    const gltf_part **by_node;          /* the parts, with each node's together */
    int material_in[SLOT_COUNT];        /* its number in the file, or -1 */
    const gltf_part *users[SLOT_COUNT]; /* a part that has each of the file's materials */
    int material_count;
} gltf_writer;

/* ---- Text ---- */

/* A single quote stands for a double one. */
static PRINTF_LIKE(2) void add(gltf_writer *self, const char *format, ...) {
    char piece[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    assert(length >= 0 && (size_t)length < sizeof piece);
    self->failed = self->failed || !LIST_RESERVE(self->memory, *self->text, (size_t)length);
    for (int i = 0; !self->failed && i < length; i++)
        self->text->items[self->text->count++] = (char)(piece[i] == '\'' ? '"' : piece[i]);
}

static void add_number(gltf_writer *self, const char *before, float value) {
    char text[MAX_EXACT_BYTES + 1];
    *put_decimal(text, value, 6) = '\0';
    add(self, "%s%s", before, text);
}

static void add_numbers(gltf_writer *self, const char *before, const float *values, int count) {
    add(self, "%s", before);
    for (int i = 0; i < count; i++) {
        char text[MAX_EXACT_BYTES + 1];
        *put_exact(text, values[i]) = '\0';
        add(self, "%c%s", i ? ',' : '[', text);
    }
    add(self, "]");
}

/* ---- Materials. All are white, as the vertices hold the colours. ---- */

static bool is_bright(voxel_finish finish) {
    return glow_radiance(finish.glow) > 1;
}

/* Vertex colours do not tint it, and past 1 it takes an extension. */
static void add_emission(gltf_writer *self, substance what) {
    float factor[3], radiance = min_float(glow_radiance(what.finish.glow), 1);
    for (int i = 0; i < 3; i++)
        factor[i] = radiance * srgb_linear(colour_channel(what.colour, i));
    add_numbers(self, ",'emissiveFactor':", factor, 3);
}

/* Glass is transmission, for which the specification wants the alpha mode left opaque. */
static void add_material_extensions(gltf_writer *self, voxel_finish finish) {
    add(self, ",'extensions':{");
    if (is_bright(finish)) {
        add_number(self,
                   "'" EMISSIVE_STRENGTH "':{'emissiveStrength':", glow_radiance(finish.glow));
        add(self, "}%s", finish.glass ? "," : "");
    }
    if (finish.glass) {
        add_number(self, "'" TRANSMISSION "':{'transmissionFactor':", (float)finish.glass / 255);
        add_number(self, "},'" IOR "':{'ior':", refractive_index(finish));
        add(self, "}");
    }
    add(self, "}");
}

static void add_finished_material(gltf_writer *self, substance what) {
    char name[MATERIAL_NAME_BYTES];
    *put_material_name(name, what) = '\0';
    add(self, "{'name':'%s','pbrMetallicRoughness':{", name);
    add_number(self, "'metallicFactor':", (float)what.finish.metal / 255);
    add_number(self, ",'roughnessFactor':", finish_roughness(what.finish));
    add(self, "}");
    if (what.finish.glow)
        add_emission(self, what);
    if (what.finish.glass || is_bright(what.finish))
        add_material_extensions(self, what.finish);
    add(self, "}");
}

static int slot_of(const gltf_part *part) {
    return part->kind == SUBMESH_FINISHED ? part->material
           : part->kind == SUBMESH_SEA    ? SEA_SLOT
                                          : MATT_SLOT;
}

/* Tiles share them. */
static void number_materials(gltf_writer *self) {
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        self->material_in[slot] = -1;
    for (int i = 0; i < self->contents.count; i++) {
        const gltf_part *part = &self->contents.parts[i];
        if (self->material_in[slot_of(part)] >= 0)
            continue;
        self->material_in[slot_of(part)] = self->material_count;
        self->users[self->material_count++] = part;
    }
}

/* It has no finish unless the part is of that kind. */
static substance substance_of(const gltf_writer *self, const gltf_part *part) {
    return part->kind == SUBMESH_FINISHED ? self->contents.library->materials[part->material]
                                          : (substance){0};
}

static void add_materials(gltf_writer *self) {
    for (int i = 0; i < self->material_count; i++) {
        add(self, "%s", i ? "," : "'materials':[");
        if (self->users[i]->kind == SUBMESH_FINISHED)
            add_finished_material(self, substance_of(self, self->users[i]));
        else if (self->users[i]->kind == SUBMESH_SEA)
            add(self, "{'name':'Water','alphaMode':'BLEND','doubleSided':true,"
                      "'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0.2}}");
        else
            add(self,
                "{'name':'Land','pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':1}}");
    }
    add(self, "],");
}

static void add_extensions_used(gltf_writer *self) {
    bool has_bright = false, has_glass = false;
    for (int i = 0; i < self->material_count; i++) {
        voxel_finish finish = substance_of(self, self->users[i]).finish;
        has_bright |= is_bright(finish);
        has_glass |= finish.glass > 0;
    }
    if (has_bright || has_glass)
        add(self, "'extensionsUsed':[%s%s%s],", has_bright ? "'" EMISSIVE_STRENGTH "'" : "",
            has_bright && has_glass ? "," : "", has_glass ? "'" TRANSMISSION "','" IOR "'" : "");
}

/* ---- Nodes, each with a mesh of its own ---- */

/* The land's come first, and then the sea's. */
static int compare_nodes(const gltf_part *a, const gltf_part *b) {
    int order = (a->kind == SUBMESH_SEA) - (b->kind == SUBMESH_SEA);
    return order ? order : a->tile - b->tile;
}

static int compare_parts(const void *one, const void *other) {
    const gltf_part *a = *(const gltf_part *const *)one, *b = *(const gltf_part *const *)other;
    int order = compare_nodes(a, b);
    return order ? order : (a > b) - (a < b);
}

static bool sort_by_node(gltf_writer *self) {
    self->by_node = NEW_ARRAY(self->memory, const gltf_part *, self->contents.count);
    if (!self->by_node)
        return false;
    for (int i = 0; i < self->contents.count; i++)
        self->by_node[i] = &self->contents.parts[i];
    qsort((void *)self->by_node, (size_t)self->contents.count, sizeof(const gltf_part *),
          compare_parts);
    return true;
}

static bool starts_node(const gltf_writer *self, int i) {
    return i == 0 || compare_nodes(self->by_node[i - 1], self->by_node[i]) != 0;
}

/* Opens a node or a mesh. */
static void add_name(gltf_writer *self, const gltf_part *part) {
    int across = self->contents.tiles_across;
    add(self, "{'name':'%s", part->kind == SUBMESH_SEA ? "Sea" : "Land");
    if (across > 0)
        add(self, "_%d_%d", part->tile % across, part->tile / across);
    add(self, "',");
}

static void add_nodes(gltf_writer *self) {
    int count = 0;
    for (int i = 0; i < self->contents.count; i++)
        if (starts_node(self, i)) {
            add(self, "%s", i ? "," : "'nodes':[");
            add_name(self, self->by_node[i]);
            add(self, "'mesh':%d}", count++);
        }
    for (int node = 0; node < count; node++)
        add(self, "%s%d", node ? "," : "],'scene':0,'scenes':[{'nodes':[", node);
    add(self, "]}],");
}

static void add_primitive(gltf_writer *self, const gltf_part *part) {
    int first = PART_ACCESSORS * (int)(part - self->contents.parts);
    add(self, "{'material':%d,'indices':%d,'attributes':{'POSITION':%d,'NORMAL':%d,'COLOR_0':%d}}",
        self->material_in[slot_of(part)], first, first + 1, first + 2, first + 3);
}

static void add_meshes(gltf_writer *self) {
    for (int i = 0; i < self->contents.count; i++) {
        if (starts_node(self, i)) {
            add(self, "%s", i ? "]}," : "'meshes':[");
            add_name(self, self->by_node[i]);
        }
        add(self, "%s", starts_node(self, i) ? "'primitives':[" : ",");
        add_primitive(self, self->by_node[i]);
    }
    add(self, "]}],");
}

/* ---- The buffer ---- */

/* Without the closing brace, so that more may be added. */
static void add_accessor(gltf_writer *self, int view, uint64_t offset, int component,
                         const char *type, uint64_t count) {
    add(self,
        "{'bufferView':%d,'byteOffset':%" PRIu64 ",'componentType':%d,'type':'%s','count':%" PRIu64,
        view, offset, component, type, count);
}

/* `lengths` is how much of each view the parts before it take, and gains this one's. */
static void add_accessors(gltf_writer *self, const gltf_part *part, uint64_t lengths[VIEW_COUNT]) {
    const mesh_totals *mesh = &part->totals;
    uint64_t at = lengths[VERTEX_VIEW];
    add_accessor(self, INDEX_VIEW, lengths[INDEX_VIEW], UNSIGNED_INT, "SCALAR",
                 3 * mesh->triangles);
    add(self, "},");
    add_accessor(self, VERTEX_VIEW, at, FLOAT, "VEC3", mesh->vertices);
    add_numbers(self, ",'min':", mesh->min.raw, 3);
    add_numbers(self, ",'max':", mesh->max.raw, 3);
    add(self, "},");
    add_accessor(self, VERTEX_VIEW, at + GLB_NORMAL_AT, FLOAT, "VEC3", mesh->vertices);
    add(self, "},");
    add_accessor(self, VERTEX_VIEW, at + GLB_COLOUR_AT, FLOAT, "VEC4", mesh->vertices);
    add(self, "}");
    lengths[VERTEX_VIEW] += mesh->vertices * GLB_VERTEX_BYTES;
    lengths[INDEX_VIEW] += mesh->triangles * GLB_TRIANGLE_BYTES;
}

static void add_buffer(gltf_writer *self) {
    uint64_t lengths[VIEW_COUNT] = {0};
    for (int i = 0; i < self->contents.count; i++) {
        add(self, "%s", i ? "," : "'accessors':[");
        add_accessors(self, &self->contents.parts[i], lengths);
    }
    uint64_t vertex_bytes = lengths[VERTEX_VIEW], index_bytes = lengths[INDEX_VIEW];
    add(self, "],'bufferViews':[{'buffer':0,'byteLength':%" PRIu64 ",'byteStride':%d,'target':%d},",
        vertex_bytes, GLB_VERTEX_BYTES, VERTEX_TARGET);
    add(self, "{'buffer':0,'byteOffset':%" PRIu64 ",'byteLength':%" PRIu64 ",'target':%d}],",
        vertex_bytes, index_bytes, INDEX_TARGET);
    add(self, "'buffers':[{'byteLength':%" PRIu64 "}]", vertex_bytes + index_bytes);
}

bool gltf_describe(json_text *text, allocator *memory, const gltf_contents *contents) {
    assert(contents->count > 0 && contents->parts[0].kind != SUBMESH_SEA);
    gltf_writer self = {.text = text, .memory = memory, .contents = *contents};
    if (!sort_by_node(&self))
        return false;
    number_materials(&self);
    add(&self, "{'asset':{'version':'2.0','generator':'Islet " ISLET_VERSION "'},");
    add_extensions_used(&self);
    add_nodes(&self);
    add_meshes(&self);
    add_materials(&self);
    add_buffer(&self);
    add(&self, "}%*s", (int)(3 - text->count % 4), "");
    memory_free((void *)self.by_node);
    return !self.failed;
}
