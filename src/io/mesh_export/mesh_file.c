/* The passes that a mesh writer makes over the stream of submeshes: one to count it for the
 * header, one for its vertices, and one for its indices. */
#include "io/mesh_export/mesh_file.h"

#include "world/world.h"

#include <assert.h>

typedef struct mesh_pass {
    mesh_file *file;
    submesh_sink *visit;
    submesh_writer *writer;
    void *context;
} mesh_pass;

bool mesh_file_check(const mesh_file *file) {
    if (!mesh_options_check(file->desc, file->error)) {
        error_prefix(file->error, "%s", file->path);
        return false;
    }
    return !region_is_empty(world_solid_bounds(file->world)) ||
           fail(file->error, ISLET_ERROR_FILE, "%s: the world is empty, so it has no surface",
                file->path);
}

bool mesh_file_out_of_memory(const mesh_file *file) {
    return fail(file->error, ISLET_ERROR_MEMORY, "%s: not enough memory for the mesh", file->path);
}

static bool is_wanted(const mesh_file *file, const submesh *sub) {
    return !file->only_matt || sub->kind == SUBMESH_MATT;
}

static bool count_submesh(void *context, const submesh *sub) {
    const mesh_pass *self = context;
    if (is_wanted(self->file, sub)) {
        self->file->vertices += sub->vertices.count;
        self->file->triangles += sub->triangles.count;
    }
    return !self->visit || self->visit(self->context, sub);
}

bool mesh_file_count(mesh_file *file, submesh_sink *visit, void *context) {
    if (!mesh_file_check(file))
        return false;
    if (file->desc->sea && file->world->sea_level == 0)
        note_add(file->desc->note, "the world has no sea to add");
    return stream_submeshes(file->world, file->desc, progress_take(&file->progress, 0.25f),
                            count_submesh, &(mesh_pass){file, visit, NULL, context}) ||
           mesh_file_out_of_memory(file);
}

bool mesh_file_open(mesh_file *file) {
    if (!output_open(&file->output, file->path, file->error))
        return false;
    file->out.stream = file->output.stream;
    return true;
}

bool mesh_file_flush(mesh_file *file) {
    output_write_behind(&file->output);
    return write_buffer_flush(&file->out);
}

static bool write_submesh(void *context, const submesh *sub) {
    const mesh_pass *self = context;
    if (!is_wanted(self->file, sub))
        return true;
    self->writer(self->context, sub);
    self->file->vertices_passed += sub->vertices.count;
    return mesh_file_flush(self->file);
}

bool mesh_file_pass(mesh_file *file, float share, submesh_writer *writer, void *context) {
    file->vertices_passed = 0;
    if (!stream_submeshes(file->world, file->desc, progress_take(&file->progress, share),
                          write_submesh, &(mesh_pass){file, NULL, writer, context}))
        return mesh_file_out_of_memory(file);
    assert(ferror(file->out.stream) || file->vertices_passed == file->vertices);
    return true;
}

/* False if cancelled. */
static bool write_quads(mesh_pass *self, uint64_t count) {
    const mesh_file *file = self->file;
    enum { BATCH = 512 };
    triangle faces[2 * BATCH];
    for (uint32_t i = 0; i < 2 * BATCH; i++)
        faces[i] = quad_triangle(i / 2 * 4, i % 2);
    for (size_t some; count > 0; count -= some) {
        some = count < BATCH ? (size_t)count : BATCH;
        if (!write_submesh(self, &(submesh){{NULL, 4 * some}, {faces, 2 * some}, SUBMESH_MATT, 0}))
            break;
        if (!progress_report(file->progress, file->vertices_passed, file->vertices))
            return false;
    }
    return true;
}

/* Blocks are all quads, so their count gives their indices with no more meshing. */
bool mesh_file_index_pass(mesh_file *file, submesh_writer *writer, void *context) {
    if (file->desc->surface != ISLET_SURFACE_BLOCKS)
        return mesh_file_pass(file, 1, writer, context);
    assert(file->vertices == 2 * file->triangles);
    mesh_pass self = {file, NULL, writer, context};
    file->vertices_passed = 0;
    return write_quads(&self, file->vertices / 4);
}
