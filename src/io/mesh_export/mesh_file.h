/* What the mesh formats share. Each counts its mesh and then makes it again to write it, so that
 * none holds it whole or has to seek. Messages name the path. */
#pragma once

#include "base/error.h"
#include "base/os/file.h"
#include "io/mesh_export/submesh_stream.h"
#include "io/writer.h"

typedef struct mesh_file {
    const islet_world *world;
    const islet_export_desc *desc;
    const char *path;
    islet_error *error;
    progress_span progress; /* what is left for the passes to come */
    bool only_matt; /* other submeshes are shown to the count's visitor, and then left out */
    uint64_t vertices, triangles; /* in all, once it has been counted */
    uint64_t vertices_passed;     /* in this pass, before the current submesh */
    output_file output;
    write_buffer out;
} mesh_file;

/* Checks the description, and that the world has something in it. */
bool mesh_file_check(const mesh_file *file);
bool mesh_file_out_of_memory(const mesh_file *file);

/* Checks, and counts the vertices and triangles. `visit`, which may be NULL, sees each submesh once
 * it is counted, and may stop the count. */
bool mesh_file_count(mesh_file *file, submesh_sink *visit, void *context);

bool mesh_file_open(mesh_file *file);

/* Sends what is in `out` on its way to the disk. False once any write has failed. */
bool mesh_file_flush(mesh_file *file);

/* Meshes the world again, and has `writer` put each submesh into `out`. A failed write ends it
 * early, for output_close() to report. It is `share` of the work that is left. */
typedef void submesh_writer(void *context, const submesh *sub);
bool mesh_file_pass(mesh_file *file, float share, submesh_writer *writer, void *context);

/* The same, as the last pass, for a writer that needs only triangles. The submeshes may be divided
 * differently, and have no kind and no array of vertices. */
bool mesh_file_index_pass(mesh_file *file, submesh_writer *writer, void *context);

/* As three 32-bit indices, for a submesh whose vertices start at `first`. */
static inline char *put_triangle(char *out, triangle face, uint32_t first) {
    for (int i = 0; i < 3; i++)
        out = put_little_endian(out, first + face.corners[i], 4);
    return out;
}
