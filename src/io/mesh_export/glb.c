/* Writes binary glTF 2.0: a JSON chunk, then a binary chunk of every vertex and every index. Each
 * primitive's triangles must lie together. So those with a finish, which are usually few, are
 * sorted into memory while the mesh is counted, and follow the matt ones, which are streamed. The
 * sea is held too. */
#include "io/mesh_export/writers.h"

#include "io/mesh_export/gltf_json.h"
#include "io/mesh_export/material_library.h"
#include "io/mesh_export/mesh_file.h"
#include "io/mesh_export/submesh_sort.h"

enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

/* A primitive that waits in memory. */
typedef struct held_part {
    submesh sub;
    int material;
} held_part;

typedef struct glb_writer {
    mesh_file file;
    srgb_table srgb;
    material_library library; /* of the entries with a finish */
    LIST(gltf_part) parts;    /* the matt ones, to which the held ones are added after the count */
    LIST(held_part) held;
    size_t filling[MAX_MATERIALS]; /* one more than each material's last place in `held`, or 0 */
    int tile;                      /* of the submesh that is being sorted */
    submesh_sorter sorter;
    uint64_t binary_bytes;
    bool out_of_memory;
    json_text json;
    const gltf_part *indexed; /* the matt part whose indices are being written */
    uint64_t first_indexed;   /* how many vertices come before it */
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

/* `held` has room. */
static submesh *place_for(void *context, voxel entry) {
    glb_writer *self = context;
    int number = self->library.of_entry[entry];
    size_t *filling = &self->filling[number];
    if (*filling == 0 || self->held.items[*filling - 1].sub.tile != self->tile) {
        self->held.items[self->held.count++] =
            (held_part){{.kind = SUBMESH_FINISHED, .tile = self->tile}, number};
        *filling = self->held.count;
    }
    return &self->held.items[*filling - 1].sub;
}

/* `held` has room, and already has all the land's parts. */
static submesh *place_for_sea(void *context, voxel depth) {
    (void)depth;
    glb_writer *self = context;
    size_t count = self->held.count;
    if (count == 0 || self->held.items[count - 1].sub.kind != SUBMESH_SEA ||
        self->held.items[count - 1].sub.tile != self->tile)
        self->held.items[self->held.count++] =
            (held_part){.sub = {.kind = SUBMESH_SEA, .tile = self->tile}};
    return &self->held.items[self->held.count - 1].sub;
}

static bool hold(glb_writer *self, const submesh *sub) {
    const islet_world *world = self->file.world;
    self->tile = sub->tile;
    return LIST_RESERVE(&world->engine->memory, self->held, (size_t)self->library.count + 1) &&
           submesh_sort(&self->sorter, world, sub,
                        sub->kind == SUBMESH_SEA ? place_for_sea : place_for, self);
}

static bool count_matt(glb_writer *self, const submesh *sub) {
    size_t count = self->parts.count;
    if ((count == 0 || self->parts.items[count - 1].tile != sub->tile) &&
        !APPEND(&self->file.world->engine->memory, self->parts, (gltf_part){.tile = sub->tile}))
        return false;
    mesh_totals_add(&self->parts.items[self->parts.count - 1].totals, sub);
    return true;
}

static uint64_t file_bytes(const glb_writer *self) {
    return HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + self->json.count + self->binary_bytes;
}

static bool gather(void *context, const submesh *sub) {
    glb_writer *self = context;
    bool is_matt = sub->kind == SUBMESH_MATT;
    self->out_of_memory = !(is_matt ? count_matt(self, sub) : hold(self, sub));
    uint64_t vertices = is_matt ? sub->vertices.count : self->sorter.vertices_made;
    self->binary_bytes +=
        vertices * GLB_VERTEX_BYTES + (uint64_t)sub->triangles.count * GLB_TRIANGLE_BYTES;
    return !self->out_of_memory && file_bytes(self) <= UINT32_MAX;
}

static bool describe(glb_writer *self) {
    const mesh_file *file = &self->file;
    allocator *memory = &file->world->engine->memory;
    for (size_t i = 0; i < self->held.count; i++) {
        const held_part *held = &self->held.items[i];
        gltf_part part = {held->sub.kind, held->sub.tile, .material = held->material};
        mesh_totals_add(&part.totals, &held->sub);
        if (!APPEND(memory, self->parts, part))
            return false;
    }
    gltf_contents contents = {self->parts.items, (int)self->parts.count, &self->library,
                              file->desc->tile > 0 ? tiles_across(file->world, file->desc) : 0};
    return gltf_describe(&self->json, memory, &contents);
}

static bool check_size(const glb_writer *self) {
    return file_bytes(self) <= UINT32_MAX ||
           fail(self->file.error, ISLET_ERROR_LIMIT,
                "%s: the mesh is larger than the 4 GB that a .glb can hold; .ply holds more",
                self->file.path);
}

static bool prepare(glb_writer *self) {
    mesh_file *file = &self->file;
    srgb_table_init(&self->srgb);
    if (!choose_materials(self))
        return mesh_file_out_of_memory(file);
    if (!mesh_file_count(file, gather, self) || !check_size(self))
        return false;
    if (self->out_of_memory || !describe(self))
        return mesh_file_out_of_memory(file);
    return check_size(self);
}

/* ---- Writing ---- */

static void write_headers(const glb_writer *self) {
    FILE *stream = self->file.out.stream;
    uint32_t json = (uint32_t)self->json.count, binary = (uint32_t)self->binary_bytes;
    char header[HEADER_BYTES + CHUNK_HEADER_BYTES];
    char *out = put_little_endian(put_text(header, "glTF"), 2, 4);
    out = put_little_endian(out, file_bytes(self), 4);
    put_text(put_little_endian(out, json, 4), "JSON");
    fwrite(header, 1, sizeof header, stream);
    fwrite(self->json.items, 1, json, stream);
    *put_text(put_little_endian(header, binary, 4), "BIN") = '\0';
    fwrite(header, 1, CHUNK_HEADER_BYTES, stream);
}

static char *put_float(char *out, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return put_little_endian(out, bits, 4);
}

static void write_vertices(void *context, const submesh *sub) {
    glb_writer *self = context;
    write_buffer *to = &self->file.out;
    for (size_t i = 0; i < sub->vertices.count; i++) {
        submesh_vertex vertex = sub->vertices.items[i];
        char *out = put_vector(put_vector(record_start(to), vertex.position), vertex.normal);
        vec3s colour;
        for (int channel = 0; channel < 3; channel++)
            colour.raw[channel] = vertex_linear(&self->srgb, &vertex, channel);
        float alpha = sub->kind == SUBMESH_SEA ? (float)colour_channel(vertex.colour, 3) / 255 : 1;
        record_end(to, put_float(put_vector(out, colour), alpha));
    }
}

/* Each primitive's indices start from 0, and a submesh of indices may run on into the next. */
static void write_matt_indices(void *context, const submesh *sub) {
    glb_writer *self = context;
    mesh_file *file = &self->file;
    for (size_t i = 0; i < sub->triangles.count; i++) {
        triangle face = sub->triangles.items[i];
        uint64_t end = self->first_indexed + self->indexed->totals.vertices;
        if (file->vertices_passed + face.corners[0] >= end) {
            self->first_indexed = end;
            self->indexed++;
        }
        uint32_t first = (uint32_t)(file->vertices_passed - self->first_indexed); /* may wrap */
        record_end(&file->out, put_triangle(record_start(&file->out), face, first));
    }
}

static void write_held_indices(void *context, const submesh *sub) {
    write_buffer *to = &((glb_writer *)context)->file.out;
    for (size_t i = 0; i < sub->triangles.count; i++)
        record_end(to, put_triangle(record_start(to), sub->triangles.items[i], 0));
}

static void write_held(glb_writer *self, submesh_writer *writer) {
    for (size_t i = 0; i < self->held.count; i++)
        writer(self, &self->held.items[i].sub);
    mesh_file_flush(&self->file);
}

static bool write_chunks(glb_writer *self) {
    write_headers(self);
    if (!mesh_file_pass(&self->file, 0.7f, write_vertices, self))
        return false;
    write_held(self, write_vertices);
    self->indexed = self->parts.items;
    if (!mesh_file_index_pass(&self->file, write_matt_indices, self))
        return false;
    write_held(self, write_held_indices);
    return true;
}

static void writer_destroy(glb_writer *self) {
    for (size_t i = 0; i < self->held.count; i++)
        submesh_free(&self->held.items[i].sub);
    memory_free(self->held.items);
    memory_free(self->parts.items);
    submesh_sorter_free(&self->sorter);
    material_library_free(&self->library);
    memory_free(self->json.items);
    memory_free(self);
}

bool glb_save(const islet_world *world, const islet_export_desc *desc, const char *path, task *work,
              islet_error *error) {
    mesh_file start = {world, desc, path, error, .progress = progress_of(work), .only_matt = true};
    glb_writer *self = NEW(&world->engine->memory, glb_writer);
    if (!self)
        return mesh_file_out_of_memory(&start);
    self->file = start;
    bool done = prepare(self) && mesh_file_open(&self->file) &&
                output_close(&self->file.output, write_chunks(self), error);
    if (done && self->library.is_rounded)
        note_add(desc->note, "glow, glass and metal were rounded to %d materials",
                 self->library.count);
    writer_destroy(self);
    return done;
}
