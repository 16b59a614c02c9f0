/* Writes binary STL: a count, then each triangle of the watertight mesh with its normal. The
 * mesh is made twice, first only to count it. */
#include "io/mesh_export/writers.h"

#include "io/mesh_export/mesh_file.h"
#include "io/mesh_export/watertight.h"

#include <math.h>

enum { TITLE_BYTES = 80 };

typedef struct stl_writer {
    mesh_file file;
    file_space space;
    uint64_t count;
} stl_writer;

/* ---- One triangle ---- */

/* In doubles, as a thin triangle's cross product is a small difference of large ones. */
static vec3s normal_of(const vec3s corners[3]) {
    double a[3], b[3], cross[3];
    for (int i = 0; i < 3; i++) {
        a[i] = (double)corners[1].raw[i] - corners[0].raw[i];
        b[i] = (double)corners[2].raw[i] - corners[0].raw[i];
    }
    for (int i = 0; i < 3; i++)
        cross[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    double length = sqrt(cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2]);
    double scale = length > 0 ? 1 / length : 0;
    return (vec3s){
        {(float)(cross[0] * scale), (float)(cross[1] * scale), (float)(cross[2] * scale)}};
}

static void write_triangle(stl_writer *self, soup_triangle next) {
    for (int i = 0; i < 3; i++)
        next.corners[i] = file_point(&self->space, next.corners[i]);
    char *out = put_vector(record_start(&self->file.out), normal_of(next.corners));
    for (int i = 0; i < 3; i++)
        out = put_vector(out, next.corners[i]);
    record_end(&self->file.out, put_little_endian(out, 0, 2));
}

/* ---- The file ---- */

static bool count_triangles(void *context, const triangle_soup *triangles) {
    stl_writer *self = context;
    self->count += triangles->count;
    return self->count <= UINT32_MAX;
}

static bool write_triangles(void *context, const triangle_soup *triangles) {
    stl_writer *self = context;
    for (size_t i = 0; i < triangles->count; i++)
        write_triangle(self, triangles->items[i]);
    return mesh_file_flush(&self->file);
}

/* In voxels. It keeps an edge's two midpoints 0.04 mm apart, so that slicers do not weld them,
 * unless the voxels are too small for that. It is never near the rounding of a float. */
static float midpoint_offset(float scale) {
    return clamp(0.02f / scale, 0.02f, 0.125f);
}

static bool run_pass(stl_writer *self, float share, soup_sink *sink) {
    const islet_export_desc *desc = self->file.desc;
    return watertight_stream(self->file.world, desc, midpoint_offset(desc->scale),
                             progress_take(&self->file.progress, share), sink, self) ||
           mesh_file_out_of_memory(&self->file);
}

static bool check_count(const stl_writer *self) {
    return self->count <= UINT32_MAX ||
           fail(self->file.error, ISLET_ERROR_LIMIT,
                "%s: the surface has more than STL's %u triangles", self->file.path, UINT32_MAX);
}

/* A title that began with "solid" would pass for the text form of STL. */
static void write_header(const stl_writer *self) {
    char header[TITLE_BYTES + 4] = "Islet";
    put_little_endian(header + TITLE_BYTES, (uint32_t)self->count, 4);
    fwrite(header, 1, sizeof header, self->file.out.stream);
}

bool stl_save(const islet_world *world, const islet_export_desc *desc, const char *path, task *work,
              islet_error *error) {
    stl_writer self = {.file = {world, desc, path, error, .progress = progress_of(work)},
                       .space = file_space_of(world, desc, ISLET_UP_Z)};
    if (!mesh_file_check(&self.file) || !run_pass(&self, 0.45f, count_triangles) ||
        !check_count(&self) || !mesh_file_open(&self.file))
        return false;
    if (desc->sea)
        note_add(desc->note, "STL is one solid, so the sea is left out");
    if (desc->bake_ao)
        note_add(desc->note, "STL has no colour, so the occlusion is left out");
    write_header(&self);
    return output_close(&self.file.output, run_pass(&self, 1, write_triangles), error);
}
