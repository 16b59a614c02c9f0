#include "io/polygons/ply.h"

#include "io/polygons/mesh_file.h"
#include "mesh/export/shading.h"

#include <inttypes.h>

typedef struct ply_job {
    mesh_file file;
    shading shades;
} ply_job;

/* Only water needs alpha. */
static int channel_count(const mesh_file *file) {
    return file->water.vertices ? 4 : 3;
}

static void write_header(const mesh_file *file) {
    fprintf(file->out.stream,
            "ply\nformat binary_little_endian 1.0\ncomment Made by Islet\n"
            "element vertex %" PRIu64 "\n"
            "property float x\nproperty float y\nproperty float z\n"
            "property float nx\nproperty float ny\nproperty float nz\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\n%s"
            "element face %" PRIu64 "\n"
            "property list uchar int vertex_indices\nend_header\n",
            mesh_file_vertices(file), channel_count(file) == 4 ? "property uchar alpha\n" : "",
            mesh_file_triangles(file));
}

static void write_vertices(void *context, const mesh_part *part) {
    ply_job *job = context;
    spool *to = &job->file.out;
    int channels = channel_count(&job->file);
    for (size_t i = 0; i < part->vertices.count; i++) {
        const part_vertex *vertex = &part->vertices.items[i];
        uint32_t colour = shade_srgb(&job->shades, vertex);
        char *out = put_vector(put_vector(spool_next(to), vertex->position), vertex->normal);
        for (int channel = 0; channel < channels; channel++)
            out = put_little_endian(out, colour_channel(colour, channel), 1);
        spool_keep(to, out);
    }
}

static void write_faces(void *context, const mesh_part *part) {
    mesh_file *file = context;
    uint32_t first = (uint32_t)file->vertices_passed;
    for (size_t i = 0; i < part->triangles.count; i++)
        spool_keep(&file->out, put_triangle(put_little_endian(spool_next(&file->out), 3, 1),
                                            part->triangles.items[i], first));
}

static bool fits(void *context, const mesh_part *part) {
    (void)part;
    return mesh_file_vertices(context) <= INT32_MAX;
}

static bool check_size(mesh_file *file) {
    return fits(file, NULL) ||
           fail(file->error, ISLET_ERROR_LIMIT, "%s: the mesh has more than PLY's %d vertices",
                file->path, INT32_MAX);
}

bool ply_save(const islet_world *world, const islet_export_desc *desc, const char *path,
              note *remarks, islet_error *error) {
    ply_job job = {.file = {world, desc, path, remarks, .error = error}};
    mesh_file *file = &job.file;
    if (!mesh_file_count(file, fits, file) || !check_size(file) || !mesh_file_open(file))
        return false;
    shading_init(&job.shades);
    write_header(file);
    return mesh_file_close(file, mesh_file_pass(file, write_vertices, &job) &&
                                     mesh_file_index_pass(file, write_faces, file));
}
