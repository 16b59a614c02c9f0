/* Writes binary little-endian PLY: a text header with the counts, then every vertex, then every
 * face. */
#include "io/mesh_export/writers.h"

#include "io/mesh_export/mesh_file.h"

#include <inttypes.h>

typedef struct ply_writer {
    mesh_file file;
    srgb_table srgb;
    bool has_alpha; /* only the sea and glass need it */
} ply_writer;

static void write_header(const ply_writer *self) {
    const mesh_file *file = &self->file;
    fprintf(file->out.stream,
            "ply\nformat binary_little_endian 1.0\ncomment Made by Islet\n"
            "element vertex %" PRIu64 "\n"
            "property float x\nproperty float y\nproperty float z\n"
            "property float nx\nproperty float ny\nproperty float nz\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\n%s"
            "element face %" PRIu64 "\n"
            "property list uchar int vertex_indices\nend_header\n",
            file->vertices, self->has_alpha ? "property uchar alpha\n" : "", file->triangles);
}

static void write_vertices(void *context, const submesh *sub) {
    ply_writer *self = context;
    write_buffer *to = &self->file.out;
    int channels = self->has_alpha ? 4 : 3;
    for (size_t i = 0; i < sub->vertices.count; i++) {
        const submesh_vertex *vertex = &sub->vertices.items[i];
        uint32_t colour = vertex_srgb(&self->srgb, vertex);
        char *out = put_vector(put_vector(record_start(to), vertex->position), vertex->normal);
        for (int channel = 0; channel < channels; channel++)
            out = put_little_endian(out, colour_channel(colour, channel), 1);
        record_end(to, out);
    }
}

static void write_faces(void *context, const submesh *sub) {
    mesh_file *file = context;
    uint32_t first = (uint32_t)file->vertices_passed;
    for (size_t i = 0; i < sub->triangles.count; i++)
        record_end(&file->out, put_triangle(put_little_endian(record_start(&file->out), 3, 1),
                                            sub->triangles.items[i], first));
}

static bool fits(const mesh_file *file) {
    return file->vertices <= INT32_MAX;
}

static bool survey_submesh(void *context, const submesh *sub) {
    ply_writer *self = context;
    for (size_t i = 0; sub->kind != SUBMESH_MATT && i < sub->vertices.count; i++)
        self->has_alpha |= colour_channel(sub->vertices.items[i].colour, 3) < 255;
    return fits(&self->file);
}

static bool check_size(mesh_file *file) {
    return fits(file) ||
           fail(file->error, ISLET_ERROR_LIMIT, "%s: the mesh has more than PLY's %d vertices",
                file->path, INT32_MAX);
}

bool ply_save(const islet_world *world, const islet_export_desc *desc, const char *path, task *work,
              islet_error *error) {
    ply_writer self = {.file = {world, desc, path, error, .progress = progress_of(work)}};
    mesh_file *file = &self.file;
    if (!mesh_file_count(file, survey_submesh, &self) || !check_size(file) || !mesh_file_open(file))
        return false;
    srgb_table_init(&self.srgb);
    write_header(&self);
    bool whole = mesh_file_pass(file, 0.7f, write_vertices, &self) &&
                 mesh_file_index_pass(file, write_faces, file);
    return output_close(&file->output, whole, error);
}
