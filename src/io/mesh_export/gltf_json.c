/* Describes a mesh in glTF 2.0. The land is one mesh, with a primitive for all that is matt and one
 * for each finish, and the sea is another. It holds no text of the user's. */
#include "io/mesh_export/gltf_json.h"

#include "base/error.h"
#include "io/mesh_export/material_library.h"
#include "io/writer.h"

#include <inttypes.h>
#include <stdarg.h>

/* glTF's own numbers. */
enum { UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT = 5126 };
enum { VERTEX_TARGET = 34962, INDEX_TARGET = 34963 };

enum { LAND_ACCESSORS = 4 }; /* of each part: indices, positions, normals and colours */

#define EMISSIVE_STRENGTH "KHR_materials_emissive_strength"
#define TRANSMISSION "KHR_materials_transmission"
#define IOR "KHR_materials_ior"

typedef struct gltf_writer {
    json_text *text;
    allocator *memory;
    bool failed;
    const gltf_part *parts;
    int count, land_count;
    srgb_table srgb;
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
    char text[MOST_EXACT_BYTES + 1];
    *put_decimal(text, value, 6) = '\0';
    add(self, "%s%s", before, text);
}

static void add_numbers(gltf_writer *self, const char *before, const float *values, int count) {
    add(self, "%s", before);
    for (int i = 0; i < count; i++) {
        char text[MOST_EXACT_BYTES + 1];
        *put_exact(text, values[i]) = '\0';
        add(self, "%c%s", i ? ',' : '[', text);
    }
    add(self, "]");
}

/* ---- Materials. All but the sea's are white, as the vertices hold the colours. ---- */

static bool is_bright(voxel_finish finish) {
    return glow_radiance(finish.glow) > 1;
}

/* Vertex colours do not tint it, and past 1 it takes an extension. */
static void add_emission(gltf_writer *self, substance what) {
    float factor[3], radiance = min_float(glow_radiance(what.finish.glow), 1);
    for (int i = 0; i < 3; i++)
        factor[i] = radiance * self->srgb.linear[colour_channel(what.colour, i)];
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

static void add_sea_material(gltf_writer *self) {
    float colour[4] = {[3] = (float)colour_channel(WATER_COLOUR, 3) / 255};
    for (int i = 0; i < 3; i++)
        colour[i] = self->srgb.linear[colour_channel(WATER_COLOUR, i)];
    add(self, "{'name':'Water','alphaMode':'BLEND','doubleSided':true,"
              "'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0.2,");
    add_numbers(self, "'baseColorFactor':", colour, 4);
    add(self, "}}");
}

static void add_materials(gltf_writer *self) {
    for (int i = 0; i < self->count; i++) {
        add(self, "%s", i ? "," : "'materials':[");
        if (self->parts[i].kind == SUBMESH_FINISHED)
            add_finished_material(self, self->parts[i].what);
        else if (self->parts[i].kind == SUBMESH_SEA)
            add_sea_material(self);
        else
            add(self,
                "{'name':'Land','pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':1}}");
    }
    add(self, "],");
}

static void add_extensions_used(gltf_writer *self) {
    bool has_bright = false, has_glass = false;
    for (int i = 0; i < self->count; i++) {
        has_bright |= is_bright(self->parts[i].what.finish);
        has_glass |= self->parts[i].what.finish.glass > 0;
    }
    if (has_bright || has_glass)
        add(self, "'extensionsUsed':[%s%s%s],", has_bright ? "'" EMISSIVE_STRENGTH "'" : "",
            has_bright && has_glass ? "," : "", has_glass ? "'" TRANSMISSION "','" IOR "'" : "");
}

/* ---- Geometry ---- */

static void add_primitive(gltf_writer *self, int part) {
    int first = LAND_ACCESSORS * part;
    add(self, "{'material':%d,'indices':%d,'attributes':{'POSITION':%d,'NORMAL':%d", part, first,
        first + 1, first + 2);
    if (part < self->land_count)
        add(self, ",'COLOR_0':%d", first + 3);
    add(self, "}}");
}

static void add_scene(gltf_writer *self) {
    bool has_sea = self->land_count < self->count;
    add(self, "'scene':0,'scenes':[{'nodes':[0%s]}],", has_sea ? ",1" : "");
    add(self, "'nodes':[{'name':'Land','mesh':0}%s],", has_sea ? ",{'name':'Sea','mesh':1}" : "");
    add(self, "'meshes':[{'name':'Land','primitives':[");
    for (int i = 0; i < self->count; i++) {
        if (i > 0)
            add(self, "%s", i < self->land_count ? "," : "]},{'name':'Sea','primitives':[");
        add_primitive(self, i);
    }
    add(self, "]}],");
}

/* Without the closing brace, so that more may be added. */
static void add_accessor(gltf_writer *self, int view, uint64_t offset, int component,
                         const char *type, uint64_t count) {
    add(self,
        "{'bufferView':%d,'byteOffset':%" PRIu64 ",'componentType':%d,'type':'%s','count':%" PRIu64,
        view, offset, component, type, count);
}

static void add_accessors(gltf_writer *self, const gltf_part *part, uint64_t vertices_at,
                          uint64_t indices_at) {
    const mesh_totals *mesh = &part->totals;
    add_accessor(self, 1, indices_at, UNSIGNED_INT, "SCALAR", 3 * mesh->triangles);
    add(self, "},");
    add_accessor(self, 0, vertices_at, FLOAT, "VEC3", mesh->vertices);
    add_numbers(self, ",'min':", mesh->min.raw, 3);
    add_numbers(self, ",'max':", mesh->max.raw, 3);
    add(self, "},");
    add_accessor(self, 0, vertices_at + GLB_NORMAL_AT, FLOAT, "VEC3", mesh->vertices);
    add(self, "}");
    if (part->kind == SUBMESH_SEA)
        return;
    add(self, ",");
    add_accessor(self, 0, vertices_at + GLB_COLOUR_AT, UNSIGNED_SHORT, "VEC4", mesh->vertices);
    add(self, ",'normalized':true}");
}

static void add_buffer(gltf_writer *self) {
    uint64_t vertex_bytes = 0, index_bytes = 0;
    for (int i = 0; i < self->count; i++) {
        add(self, "%s", i ? "," : "'accessors':[");
        add_accessors(self, &self->parts[i], vertex_bytes, index_bytes);
        vertex_bytes += self->parts[i].totals.vertices * GLB_VERTEX_BYTES;
        index_bytes += self->parts[i].totals.triangles * GLB_TRIANGLE_BYTES;
    }
    add(self, "],'bufferViews':[{'buffer':0,'byteLength':%" PRIu64 ",'byteStride':%d,'target':%d},",
        vertex_bytes, GLB_VERTEX_BYTES, VERTEX_TARGET);
    add(self, "{'buffer':0,'byteOffset':%" PRIu64 ",'byteLength':%" PRIu64 ",'target':%d}],",
        vertex_bytes, index_bytes, INDEX_TARGET);
    add(self, "'buffers':[{'byteLength':%" PRIu64 "}]", vertex_bytes + index_bytes);
}

bool gltf_describe(json_text *text, allocator *memory, const gltf_part *parts, int count) {
    assert(count > 0 && parts[0].kind != SUBMESH_SEA);
    gltf_writer self = {.text = text, .memory = memory, .parts = parts, .count = count};
    self.land_count = count - (parts[count - 1].kind == SUBMESH_SEA);
    srgb_table_init(&self.srgb);
    add(&self, "{'asset':{'version':'2.0','generator':'Islet " ISLET_VERSION "'},");
    add_extensions_used(&self);
    add_scene(&self);
    add_materials(&self);
    add_buffer(&self);
    add(&self, "}%*s", (int)(3 - text->count % 4), "");
    return !self.failed;
}
