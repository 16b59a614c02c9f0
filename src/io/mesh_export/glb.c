/* Writes binary glTF 2.0: a JSON chunk, then a binary chunk of every vertex, interleaved, and
 * every index. The land is one mesh. The sea is another, and follows it in both arrays. */
#include "io/mesh_export/writers.h"

#include "io/mesh_export/mesh_file.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>

enum { VERTEX_BYTES = 32, NORMAL_AT = 12, COLOUR_AT = 24, TRIANGLE_BYTES = 12 };
enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, JSON_BYTES = 4096 };

/* glTF's own numbers. */
enum { UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT = 5126 };
enum { VERTEX_TARGET = 34962, INDEX_TARGET = 34963 };

typedef struct glb_writer {
    mesh_file file;
    srgb_table srgb;
    char json[JSON_BYTES];
    size_t json_length;
} glb_writer;

static uint64_t binary_bytes(const mesh_file *file) {
    return mesh_file_vertices(file) * VERTEX_BYTES + mesh_file_triangles(file) * TRIANGLE_BYTES;
}

/* ---- The JSON chunk. It holds no text of the user's. ---- */

/* A single quote stands for a double one. */
static PRINTF_LIKE(2) void json_add(glb_writer *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t room = JSON_BYTES - self->json_length;
    int length = vsnprintf(self->json + self->json_length, room, format, arguments);
    va_end(arguments);
    assert(length >= 0 && (size_t)length < room);
    (void)length;
    for (; self->json[self->json_length]; self->json_length++)
        if (self->json[self->json_length] == '\'')
            self->json[self->json_length] = '"';
}

static void json_add_numbers(glb_writer *self, const char *before, const float *values, int count) {
    json_add(self, "%s", before);
    for (int i = 0; i < count; i++) {
        char text[MOST_EXACT_BYTES + 1];
        *put_exact(text, values[i]) = '\0';
        json_add(self, "%c%s", i ? ',' : '[', text);
    }
    json_add(self, "]");
}

static void json_add_scene(glb_writer *self, bool has_sea) {
    json_add(self, "'scene':0,'scenes':[{'nodes':[0%s]}],", has_sea ? ",1" : "");
    json_add(self, "'nodes':[{'name':'Land','mesh':0}%s],",
             has_sea ? ",{'name':'Sea','mesh':1}" : "");
    json_add(self, "'meshes':[{'name':'Land','primitives':[{'material':0,'indices':0,"
                   "'attributes':{'POSITION':1,'NORMAL':2,'COLOR_0':3}}]}");
    if (has_sea)
        json_add(self, ",{'name':'Sea','primitives':[{'material':1,'indices':4,"
                       "'attributes':{'POSITION':5,'NORMAL':6}}]}");
    json_add(self, "],");
}

static void json_add_materials(glb_writer *self, bool has_sea) {
    json_add(self, "'materials':[{'name':'Land',"
                   "'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':1}}");
    if (has_sea) {
        float colour[4] = {[3] = (float)colour_channel(WATER_COLOUR, 3) / 255};
        for (int i = 0; i < 3; i++)
            colour[i] = self->srgb.linear[colour_channel(WATER_COLOUR, i)];
        json_add(self, ",{'name':'Water','alphaMode':'BLEND','doubleSided':true,"
                       "'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0.2,");
        json_add_numbers(self, "'baseColorFactor':", colour, 4);
        json_add(self, "}}");
    }
    json_add(self, "],");
}

/* Without the closing brace, so that more may be added. */
static void json_add_accessor(glb_writer *self, int view, uint64_t offset, int component,
                              const char *type, uint64_t count) {
    json_add(self,
             "{'bufferView':%d,'byteOffset':%" PRIu64
             ",'componentType':%d,'type':'%s','count':%" PRIu64,
             view, offset, component, type, count);
}

/* Indices, positions and normals. */
static void json_add_geometry(glb_writer *self, const mesh_totals *mesh,
                              const mesh_totals *before) {
    uint64_t start = before->vertices * VERTEX_BYTES;
    json_add_accessor(self, 1, before->triangles * TRIANGLE_BYTES, UNSIGNED_INT, "SCALAR",
                      3 * mesh->triangles);
    json_add(self, "},");
    json_add_accessor(self, 0, start, FLOAT, "VEC3", mesh->vertices);
    json_add_numbers(self, ",'min':", mesh->min.raw, 3);
    json_add_numbers(self, ",'max':", mesh->max.raw, 3);
    json_add(self, "},");
    json_add_accessor(self, 0, start + NORMAL_AT, FLOAT, "VEC3", mesh->vertices);
    json_add(self, "}");
}

static void json_add_accessors(glb_writer *self, bool has_sea) {
    const mesh_file *file = &self->file;
    json_add(self, "'accessors':[");
    json_add_geometry(self, &file->land, &(mesh_totals){0});
    json_add(self, ",");
    json_add_accessor(self, 0, COLOUR_AT, UNSIGNED_SHORT, "VEC4", file->land.vertices);
    json_add(self, ",'normalized':true}%s", has_sea ? "," : "");
    if (has_sea)
        json_add_geometry(self, &file->water, &file->land);
    json_add(self, "],");
}

static void json_add_buffer(glb_writer *self) {
    uint64_t split = mesh_file_vertices(&self->file) * VERTEX_BYTES,
             all = binary_bytes(&self->file);
    json_add(self,
             "'bufferViews':[{'buffer':0,'byteLength':%" PRIu64 ",'byteStride':%d,'target':%d},",
             split, VERTEX_BYTES, VERTEX_TARGET);
    json_add(self, "{'buffer':0,'byteOffset':%" PRIu64 ",'byteLength':%" PRIu64 ",'target':%d}],",
             split, all - split, INDEX_TARGET);
    json_add(self, "'buffers':[{'byteLength':%" PRIu64 "}]", all);
}

static void compose_json(glb_writer *self) {
    bool has_sea = self->file.water.vertices > 0;
    json_add(self, "{'asset':{'version':'2.0','generator':'Islet " ISLET_VERSION "'},");
    json_add_scene(self, has_sea);
    json_add_materials(self, has_sea);
    json_add_accessors(self, has_sea);
    json_add_buffer(self);
    json_add(self, "}%*s", (int)(3 - self->json_length % 4),
             ""); /* pads it to a multiple of four bytes */
}

/* ---- The file ---- */

static void write_headers(const glb_writer *self) {
    FILE *stream = self->file.out.stream;
    uint32_t json = (uint32_t)self->json_length, binary = (uint32_t)binary_bytes(&self->file);
    char header[HEADER_BYTES + CHUNK_HEADER_BYTES];
    char *out = put_little_endian(put_text(header, "glTF"), 2, 4);
    out = put_little_endian(out, HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + json + binary, 4);
    put_text(put_little_endian(out, json, 4), "JSON");
    fwrite(header, 1, sizeof header, stream);
    fwrite(self->json, 1, json, stream);
    *put_text(put_little_endian(header, binary, 4), "BIN") = '\0';
    fwrite(header, 1, CHUNK_HEADER_BYTES, stream);
}

static void write_vertices(void *context, const submesh *sub) {
    glb_writer *self = context;
    write_buffer *to = &self->file.out;
    for (size_t i = 0; i < sub->vertices.count; i++) {
        submesh_vertex vertex = sub->vertices.items[i];
        char *out = put_vector(put_vector(record_start(to), vertex.position), vertex.normal);
        for (int channel = 0; channel < 3; channel++) {
            float linear = vertex_linear(&self->srgb, &vertex, channel);
            out = put_little_endian(out, (uint32_t)floor_to_int(linear * UINT16_MAX + 0.5f), 2);
        }
        record_end(to, put_little_endian(out, UINT16_MAX, 2));
    }
}

static void write_indices(void *context, const submesh *sub) {
    mesh_file *file = context;
    uint32_t first = sub->is_water ? 0 : (uint32_t)file->vertices_passed;
    for (size_t i = 0; i < sub->triangles.count; i++)
        record_end(&file->out,
                   put_triangle(record_start(&file->out), sub->triangles.items[i], first));
}

static bool fits(void *context, const submesh *sub) {
    (void)sub;
    return binary_bytes(context) + HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + JSON_BYTES <= UINT32_MAX;
}

static bool check_size(mesh_file *file) {
    return fits(file, NULL) ||
           fail(file->error, ISLET_ERROR_LIMIT,
                "%s: the mesh is larger than the 4 GB that a .glb can hold; .ply holds more",
                file->path);
}

bool glb_save(const islet_world *world, const islet_export_desc *desc, const char *path, task *work,
              note *remarks, islet_error *error) {
    glb_writer self = {.file = {world, desc, path, remarks, error, .progress = progress_of(work)}};
    mesh_file *file = &self.file;
    if (!mesh_file_count(file, fits, file) || !check_size(file) || !mesh_file_open(file))
        return false;
    srgb_table_init(&self.srgb);
    compose_json(&self);
    write_headers(&self);
    bool whole = mesh_file_pass(file, 0.7f, write_vertices, &self) &&
                 mesh_file_index_pass(file, write_indices, file);
    return output_close(&file->output, whole, error);
}
