/* The binary chunk is every vertex, interleaved, and then every index. The land is one mesh, and
 * the sea, which follows it in both, is another. */
#include "io/polygons/glb.h"

#include "io/polygons/mesh_file.h"
#include "mesh/export/shading.h"

#include <inttypes.h>
#include <stdarg.h>

enum { VERTEX_BYTES = 32, NORMAL_AT = 12, COLOUR_AT = 24, TRIANGLE_BYTES = 12 };
enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, JSON_BYTES = 4096 };

/* glTF's own numbers. */
enum { UNSIGNED_SHORT = 5123, UNSIGNED_INT = 5125, FLOAT = 5126 };
enum { VERTEX_TARGET = 34962, INDEX_TARGET = 34963 };

typedef struct glb_job {
    mesh_file file;
    shading shades;
    char json[JSON_BYTES];
    size_t json_length;
} glb_job;

static uint64_t binary_bytes(const mesh_file *file) {
    return mesh_file_vertices(file) * VERTEX_BYTES + mesh_file_triangles(file) * TRIANGLE_BYTES;
}

/* ---- The JSON chunk. It holds no text of the user's. ---- */

/* A single quote stands for a double one. */
static PRINTF_LIKE(2) void say(glb_job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(job->json + job->json_length, JSON_BYTES - job->json_length, format, arguments);
    va_end(arguments);
    for (; job->json[job->json_length]; job->json_length++)
        if (job->json[job->json_length] == '\'')
            job->json[job->json_length] = '"';
}

static void say_numbers(glb_job *job, const char *before, const float *values, int count) {
    say(job, "%s", before);
    for (int i = 0; i < count; i++) {
        char text[MOST_EXACT_BYTES + 1];
        *put_exact(text, values[i]) = '\0';
        say(job, "%c%s", i ? ',' : '[', text);
    }
    say(job, "]");
}

static void say_scene(glb_job *job, bool has_sea) {
    say(job, "'scene':0,'scenes':[{'nodes':[0%s]}],", has_sea ? ",1" : "");
    say(job, "'nodes':[{'name':'Land','mesh':0}%s],", has_sea ? ",{'name':'Sea','mesh':1}" : "");
    say(job, "'meshes':[{'name':'Land','primitives':[{'material':0,'indices':0,"
             "'attributes':{'POSITION':1,'NORMAL':2,'COLOR_0':3}}]}");
    if (has_sea)
        say(job, ",{'name':'Sea','primitives':[{'material':1,'indices':4,"
                 "'attributes':{'POSITION':5,'NORMAL':6}}]}");
    say(job, "],");
}

static void say_materials(glb_job *job, bool has_sea) {
    say(job, "'materials':[{'name':'Land',"
             "'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':1}}");
    if (has_sea) {
        float colour[4] = {[3] = (float)colour_channel(WATER_COLOUR, 3) / 255};
        for (int i = 0; i < 3; i++)
            colour[i] = job->shades.linear[colour_channel(WATER_COLOUR, i)];
        say(job, ",{'name':'Water','alphaMode':'BLEND','doubleSided':true,"
                 "'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0.2,");
        say_numbers(job, "'baseColorFactor':", colour, 4);
        say(job, "}}");
    }
    say(job, "],");
}

/* Leaves it open. */
static void say_accessor(glb_job *job, int view, uint64_t offset, int component, const char *type,
                         uint64_t count) {
    say(job,
        "{'bufferView':%d,'byteOffset':%" PRIu64 ",'componentType':%d,'type':'%s','count':%" PRIu64,
        view, offset, component, type, count);
}

/* Indices, positions and normals. */
static void say_shape(glb_job *job, const mesh_tally *mesh, const mesh_tally *before) {
    uint64_t start = before->vertices * VERTEX_BYTES;
    say_accessor(job, 1, before->triangles * TRIANGLE_BYTES, UNSIGNED_INT, "SCALAR",
                 3 * mesh->triangles);
    say(job, "},");
    say_accessor(job, 0, start, FLOAT, "VEC3", mesh->vertices);
    say_numbers(job, ",'min':", mesh->min.raw, 3);
    say_numbers(job, ",'max':", mesh->max.raw, 3);
    say(job, "},");
    say_accessor(job, 0, start + NORMAL_AT, FLOAT, "VEC3", mesh->vertices);
    say(job, "}");
}

static void say_accessors(glb_job *job, bool has_sea) {
    const mesh_file *file = &job->file;
    say(job, "'accessors':[");
    say_shape(job, &file->land, &(mesh_tally){0});
    say(job, ",");
    say_accessor(job, 0, COLOUR_AT, UNSIGNED_SHORT, "VEC4", file->land.vertices);
    say(job, ",'normalized':true}%s", has_sea ? "," : "");
    if (has_sea)
        say_shape(job, &file->water, &file->land);
    say(job, "],");
}

static void say_buffer(glb_job *job) {
    uint64_t split = mesh_file_vertices(&job->file) * VERTEX_BYTES, all = binary_bytes(&job->file);
    say(job, "'bufferViews':[{'buffer':0,'byteLength':%" PRIu64 ",'byteStride':%d,'target':%d},",
        split, VERTEX_BYTES, VERTEX_TARGET);
    say(job, "{'buffer':0,'byteOffset':%" PRIu64 ",'byteLength':%" PRIu64 ",'target':%d}],", split,
        all - split, INDEX_TARGET);
    say(job, "'buffers':[{'byteLength':%" PRIu64 "}]", all);
}

static void compose_json(glb_job *job) {
    bool has_sea = job->file.water.vertices > 0;
    say(job, "{'asset':{'version':'2.0','generator':'Islet " ISLET_VERSION "'},");
    say_scene(job, has_sea);
    say_materials(job, has_sea);
    say_accessors(job, has_sea);
    say_buffer(job);
    say(job, "}%*s", (int)(3 - job->json_length % 4), ""); /* a chunk is whole words */
}

/* ---- The file ---- */

static void write_headers(const glb_job *job) {
    FILE *stream = job->file.out.stream;
    uint32_t json = (uint32_t)job->json_length, binary = (uint32_t)binary_bytes(&job->file);
    char header[HEADER_BYTES + CHUNK_HEADER_BYTES];
    char *out = put_little_endian(put_text(header, "glTF"), 2, 4);
    out = put_little_endian(out, HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + json + binary, 4);
    put_text(put_little_endian(out, json, 4), "JSON");
    fwrite(header, 1, sizeof header, stream);
    fwrite(job->json, 1, json, stream);
    *put_text(put_little_endian(header, binary, 4), "BIN") = '\0';
    fwrite(header, 1, CHUNK_HEADER_BYTES, stream);
}

static void write_vertices(void *context, const mesh_part *part) {
    glb_job *job = context;
    spool *to = &job->file.out;
    for (size_t i = 0; i < part->vertices.count; i++) {
        part_vertex vertex = part->vertices.items[i];
        char *out = put_vector(put_vector(spool_next(to), vertex.position), vertex.normal);
        for (int channel = 0; channel < 3; channel++) {
            float linear = shade_linear(&job->shades, &vertex, channel);
            out = put_little_endian(out, (uint32_t)floor_to_int(linear * UINT16_MAX + 0.5f), 2);
        }
        spool_keep(to, put_little_endian(out, UINT16_MAX, 2));
    }
}

static void write_indices(void *context, const mesh_part *part) {
    mesh_file *file = context;
    uint32_t first = part->is_water ? 0 : (uint32_t)file->vertices_passed;
    for (size_t i = 0; i < part->triangles.count; i++)
        spool_keep(&file->out,
                   put_triangle(spool_next(&file->out), part->triangles.items[i], first));
}

static bool fits(void *context, const mesh_part *part) {
    (void)part;
    return binary_bytes(context) + HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + JSON_BYTES <= UINT32_MAX;
}

static bool check_size(mesh_file *file) {
    return fits(file, NULL) ||
           fail(file->error, ISLET_ERROR_LIMIT,
                "%s: the mesh is larger than the 4 GB that a .glb can hold; .ply holds more",
                file->path);
}

bool glb_save(const islet_world *world, const islet_export_desc *desc, const char *path,
              note *remarks, islet_error *error) {
    glb_job job = {.file = {world, desc, path, remarks, .error = error}};
    mesh_file *file = &job.file;
    if (!mesh_file_count(file, fits, file) || !check_size(file) || !mesh_file_open(file))
        return false;
    shading_init(&job.shades);
    compose_json(&job);
    write_headers(&job);
    return mesh_file_close(file, mesh_file_pass(file, write_vertices, &job) &&
                                     mesh_file_index_pass(file, write_indices, file));
}
