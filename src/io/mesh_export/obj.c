/* Writes Wavefront OBJ, submesh by submesh: its vertices, then its faces sorted by material. The
 * counting pass finds which colours need a material. */
#include "io/mesh_export/writers.h"

#include "base/os/file.h"
#include "io/mesh_export/mesh_file.h"
#include "io/mesh_export/mtl.h"
#include "io/mesh_export/submesh_sort.h"

#include <assert.h>

typedef struct obj_writer {
    mesh_file file;
    srgb_table srgb;
    material_library library;
    uint32_t sea_depths;   /* a bit for each that the sea has */
    size_t most_triangles; /* in any submesh */
    uint32_t *order;       /* a submesh's triangles, by material */
    int decimals;          /* in a position */
    int current;           /* the material in use, or -1 */
    bool in_sea;
} obj_writer;

static voxel entry_of(const obj_writer *self, const submesh *sub, size_t number) {
    return triangle_entry(&self->file.world->palette, sub, number);
}

/* The sea's are numbered by depth. */
static int material_of(const obj_writer *self, const submesh *sub, size_t number) {
    if (sub->kind == SUBMESH_SEA)
        return sub->vertices.items[sub->triangles.items[number].corners[0]].entry;
    return self->library.of_entry[entry_of(self, sub, number)];
}

/* Importers that multiply vertex colours by the material would apply the colour twice, so they
 * are written only for what a material cannot hold. */
static bool has_vertex_colours(const obj_writer *self) {
    return self->file.desc->bake_ao || self->library.is_rounded;
}

/* Blocks share six normals, in the order of the faces. */
static bool shares_normals(const obj_writer *self) {
    return self->file.desc->surface == ISLET_SURFACE_BLOCKS;
}

/* ---- Vertices ---- */

static char *put_triple(char *out, const char *key, vec3s values, int decimals) {
    out = put_text(out, key);
    for (int i = 0; i < 3; i++)
        out = put_decimal(put_text(out, " "), values.raw[i], decimals);
    return out;
}

static void write_vertices(obj_writer *self, const submesh *sub) {
    write_buffer *to = &self->file.out;
    for (size_t i = 0; i < sub->vertices.count; i++) {
        const submesh_vertex *vertex = &sub->vertices.items[i];
        char *out = put_triple(record_start(to), "v", vertex->position, self->decimals);
        if (has_vertex_colours(self))
            out = put_colour(out, vertex_srgb(&self->srgb, vertex));
        if (!shares_normals(self))
            out = put_triple(out, "\nvn", vertex->normal, 4);
        record_end(to, put_text(out, "\n"));
    }
}

/* ---- Faces ---- */

static uint64_t face_of_normal(vec3s normal) {
    uint64_t axis = normal.x != 0 ? 0 : normal.y != 0 ? 1 : 2;
    return 2 * axis + (normal.raw[axis] > 0);
}

static void write_face(obj_writer *self, const submesh *sub, triangle face) {
    char *out = put_text(record_start(&self->file.out), "f");
    uint64_t shared = face_of_normal(sub->vertices.items[face.corners[0]].normal) + 1;
    for (int i = 0; i < 3; i++) {
        uint64_t number = self->file.vertices_passed + face.corners[i] + 1;
        out = put_unsigned(put_text(out, " "), number);
        out = put_unsigned(put_text(out, "//"), shares_normals(self) ? shared : number);
    }
    record_end(&self->file.out, put_text(out, "\n"));
}

/* Some importers start a new mesh at each change of material. A counting sort makes those few. */
static void sort_faces(obj_writer *self, const submesh *sub) {
    assert(sub->triangles.count <= self->most_triangles);
    uint32_t starts[MAX_MATERIALS + 1] = {0};
    for (size_t i = 0; i < sub->triangles.count; i++)
        starts[material_of(self, sub, i) + 1]++;
    for (int i = 1; i < MAX_MATERIALS; i++)
        starts[i] += starts[i - 1];
    for (uint32_t i = 0; i < sub->triangles.count; i++)
        self->order[starts[material_of(self, sub, i)]++] = i;
}

static void use_material(obj_writer *self, int number) {
    if (number == self->current)
        return;
    self->current = number;
    char *out = put_text(record_start(&self->file.out), "usemtl ");
    out = self->in_sea ? put_sea_material_name(out, number)
                       : put_material_name(out, self->library.materials[number]);
    record_end(&self->file.out, put_text(out, "\n"));
}

static void write_submesh(void *context, const submesh *sub) {
    obj_writer *self = context;
    write_buffer *to = &self->file.out;
    if (sub->kind == SUBMESH_SEA && !self->in_sea) {
        record_end(to, put_text(record_start(to), "o Sea\n"));
        self->in_sea = true;
        self->current = -1;
    }
    write_vertices(self, sub);
    sort_faces(self, sub);
    for (size_t i = 0; i < sub->triangles.count; i++) {
        use_material(self, material_of(self, sub, self->order[i]));
        write_face(self, sub, sub->triangles.items[self->order[i]]);
    }
}

/* ---- The files ---- */

static bool survey_submesh(void *context, const submesh *sub) {
    obj_writer *self = context;
    if (sub->triangles.count > self->most_triangles)
        self->most_triangles = sub->triangles.count;
    for (size_t i = 0; i < sub->triangles.count; i++)
        if (sub->kind == SUBMESH_SEA)
            self->sea_depths |= 1u << material_of(self, sub, i);
        else
            self->library.of_entry[entry_of(self, sub, i)] = 1;
    return true;
}

/* Enough for a ten-thousandth of a voxel. */
static int decimals_for(float scale) {
    return 4 + (scale < 1) + (scale < 0.1f) + (scale < 0.01f);
}

static bool prepare(obj_writer *self) {
    const islet_world *world = self->file.world;
    allocator *memory = &world->engine->memory;
    srgb_table_init(&self->srgb);
    if (!material_library_init(&self->library, &world->palette, memory))
        return mesh_file_out_of_memory(&self->file);
    if (!mesh_file_count(&self->file, survey_submesh, self))
        return false;
    return (material_library_choose(&self->library, &world->palette, memory) &&
            RESERVE(memory, self->order, self->most_triangles)) ||
           mesh_file_out_of_memory(&self->file);
}

static bool write_geometry(obj_writer *self, const char *library) {
    FILE *stream = self->file.out.stream;
    fprintf(stream, "# Made by Islet\nmtllib %s\no Land\n", path_leaf(library));
    if (shares_normals(self))
        fputs("vn -1 0 0\nvn 1 0 0\nvn 0 -1 0\nvn 0 1 0\nvn 0 0 -1\nvn 0 0 1\n", stream);
    return mesh_file_pass(&self->file, 1, write_submesh, self);
}

static bool write_both(obj_writer *self, const char *library_path) {
    mesh_file *file = &self->file;
    output_file library;
    if (!output_pair_open(&file->output, file->path, &library, library_path, file->error))
        return false;
    file->out.stream = file->output.stream;
    mtl_write(&self->library, file->world, self->sea_depths, library.stream);
    return output_pair_close(&file->output, &library, write_geometry(self, library_path),
                             file->error);
}

static void add_remarks(const obj_writer *self, const char *renamed_library) {
    note *remarks = self->file.desc->note;
    if (renamed_library)
        note_add(remarks, "the materials are in %s", path_leaf(renamed_library));
    if (self->library.is_rounded)
        note_add(remarks, "the colours were rounded to %d materials", self->library.count);
    if (self->file.desc->bake_ao)
        note_add(remarks, "OBJ has the occlusion in vertex colours, which some programs ignore");
}

bool obj_save(const islet_world *world, const islet_export_desc *desc, const char *path, task *work,
              islet_error *error) {
    obj_writer self = {.file = {world, desc, path, error, .progress = progress_of(work)},
                       .decimals = decimals_for(desc->scale),
                       .current = -1};
    path_buffer library;
    bool is_plain = mtl_name(path, &library);
    bool done = prepare(&self) && write_both(&self, library.path);
    if (done)
        add_remarks(&self, is_plain ? NULL : library.path);
    material_library_free(&self.library);
    memory_free(self.order);
    return done;
}
