/* Writes binary glTF 2.0: a JSON chunk, then a binary chunk of every vertex and every index. Each
 * material's triangles must lie together. So those with a finish, which are usually few, are sorted
 * into memory while the mesh is counted, and follow the matt ones, which are streamed. */
#include "io/mesh_export/writers.h"

#include "io/mesh_export/gltf_json.h"
#include "io/mesh_export/material_library.h"
#include "io/mesh_export/mesh_file.h"
#include "io/mesh_export/submesh_sort.h"

enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, MOST_JSON_BYTES = 2048 * (MOST_MATERIALS + 2) };

typedef struct glb_writer {
    mesh_file file;
    srgb_table srgb;
    material_library library;         /* of the entries with a finish */
    submesh finished[MOST_MATERIALS]; /* for each of those materials */
    submesh sea;
    submesh_sorter sorter;
    uint64_t binary_bytes;
    bool out_of_memory;
    gltf_part parts[MOST_MATERIALS + 2];
    json_text json;
} glb_writer;

/* ---- Counting ---- */

static bool choose_materials(glb_writer *self) {
    const palette *colours = &self->file.world->palette;
    allocator *memory = &self->file.world->engine->memory;
    if (!material_library_init(&self->library, colours, memory))
        return false;
    for (int entry = AIR + 1; entry < colours->count; entry++)
        self->library.of_entry[entry] = finish_optics(colours->finishes[entry]) != 0;
    return material_library_choose(&self->library, colours, memory);
}

static submesh *place_for(void *context, voxel entry) {
    glb_writer *self = context;
    return entry == AIR ? &self->sea : &self->finished[self->library.of_entry[entry]];
}

static bool fits(const glb_writer *self) {
    return self->binary_bytes + HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + MOST_JSON_BYTES <=
           UINT32_MAX;
}

static bool gather(void *context, const submesh *sub) {
    glb_writer *self = context;
    size_t vertices = sub->vertices.count;
    if (sub->kind != SUBMESH_MATT) {
        self->out_of_memory = !submesh_sort(&self->sorter, self->file.world, sub, place_for, self);
        vertices = self->sorter.vertices_made;
    }
    self->binary_bytes +=
        (uint64_t)vertices * GLB_VERTEX_BYTES + (uint64_t)sub->triangles.count * GLB_TRIANGLE_BYTES;
    return !self->out_of_memory && fits(self);
}

static bool describe(glb_writer *self) {
    const mesh_file *file = &self->file;
    int count = 0;
    if (file->land.triangles > 0)
        self->parts[count++] = (gltf_part){.kind = SUBMESH_MATT, .totals = file->land};
    for (int i = 0; i < self->library.count; i++)
        if (self->finished[i].triangles.count > 0) {
            self->parts[count] =
                (gltf_part){.kind = SUBMESH_FINISHED, .what = self->library.materials[i]};
            mesh_totals_add(&self->parts[count++].totals, &self->finished[i]);
        }
    if (self->sea.triangles.count > 0) {
        self->parts[count] = (gltf_part){.kind = SUBMESH_SEA};
        mesh_totals_add(&self->parts[count++].totals, &self->sea);
    }
    return gltf_describe(&self->json, &file->world->engine->memory, self->parts, count);
}

static bool prepare(glb_writer *self) {
    mesh_file *file = &self->file;
    srgb_table_init(&self->srgb);
    if (!choose_materials(self))
        return mesh_file_out_of_memory(file);
    if (!mesh_file_count(file, gather, self))
        return false;
    if (!fits(self))
        return fail(file->error, ISLET_ERROR_LIMIT,
                    "%s: the mesh is larger than the 4 GB that a .glb can hold; .ply holds more",
                    file->path);
    return (!self->out_of_memory && describe(self)) || mesh_file_out_of_memory(file);
}

/* ---- Writing ---- */

static void write_headers(const glb_writer *self) {
    FILE *stream = self->file.out.stream;
    uint32_t json = (uint32_t)self->json.count, binary = (uint32_t)self->binary_bytes;
    char header[HEADER_BYTES + CHUNK_HEADER_BYTES];
    char *out = put_little_endian(put_text(header, "glTF"), 2, 4);
    out = put_little_endian(out, HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + json + binary, 4);
    put_text(put_little_endian(out, json, 4), "JSON");
    fwrite(header, 1, sizeof header, stream);
    fwrite(self->json.items, 1, json, stream);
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
    mesh_file *file = &((glb_writer *)context)->file;
    uint32_t first = (uint32_t)file->vertices_passed;
    for (size_t i = 0; i < sub->triangles.count; i++)
        record_end(&file->out,
                   put_triangle(record_start(&file->out), sub->triangles.items[i], first));
}

/* Each is a primitive, whose indices start from 0. */
static void write_gathered(glb_writer *self, submesh_writer *writer) {
    self->file.vertices_passed = 0;
    for (int i = 0; i < self->library.count; i++)
        writer(self, &self->finished[i]);
    writer(self, &self->sea);
    mesh_file_flush(&self->file);
}

static bool write_chunks(glb_writer *self) {
    write_headers(self);
    if (!mesh_file_pass(&self->file, 0.7f, write_vertices, self))
        return false;
    write_gathered(self, write_vertices);
    if (!mesh_file_index_pass(&self->file, write_indices, self))
        return false;
    write_gathered(self, write_indices);
    return true;
}

static void writer_destroy(glb_writer *self) {
    for (int i = 0; i < self->library.count; i++)
        submesh_free(&self->finished[i]);
    submesh_free(&self->sea);
    submesh_sorter_free(&self->sorter);
    material_library_free(&self->library);
    memory_free(self->json.items);
    memory_free(self);
}

bool glb_save(const islet_world *world, const islet_export_desc *desc, const char *path, task *work,
              note *remarks, islet_error *error) {
    mesh_file start = {
        world, desc, path, remarks, error, .progress = progress_of(work), .only_matt = true};
    glb_writer *self = NEW(&world->engine->memory, glb_writer);
    if (!self)
        return mesh_file_out_of_memory(&start);
    self->file = start;
    bool done = prepare(self) && mesh_file_open(&self->file) &&
                output_close(&self->file.output, write_chunks(self), error);
    if (done && self->library.is_rounded)
        note_add(remarks, "glow, glass and metal were rounded to %d materials",
                 self->library.count);
    writer_destroy(self);
    return done;
}
