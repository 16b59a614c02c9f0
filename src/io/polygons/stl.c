#include "io/polygons/stl.h"

#include "io/polygons/mesh_file.h"
#include "mesh/export/watertight.h"

#include <math.h>

enum { TITLE_BYTES = 80 };

typedef struct stl_job {
    mesh_file file;
    file_space space;
    uint64_t count;
} stl_job;

/* ---- One facet ---- */

/* In doubles, as a thin facet's cross product is a small difference of large ones. */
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

static void write_facet(stl_job *job, facet next) {
    for (int i = 0; i < 3; i++)
        next.corners[i] = place_point(&job->space, next.corners[i]);
    char *out = put_vector(spool_next(&job->file.out), normal_of(next.corners));
    for (int i = 0; i < 3; i++)
        out = put_vector(out, next.corners[i]);
    spool_keep(&job->file.out, put_little_endian(out, 0, 2));
}

/* ---- The file ---- */

static bool count_facets(void *context, const facet_list *facets) {
    stl_job *job = context;
    job->count += facets->count;
    return job->count <= UINT32_MAX;
}

static bool write_facets(void *context, const facet_list *facets) {
    stl_job *job = context;
    for (size_t i = 0; i < facets->count; i++)
        write_facet(job, facets->items[i]);
    return spool_flush(&job->file.out);
}

/* In voxels. It keeps an edge's two midpoints 0.04 mm apart, so that slicers do not weld them,
 * unless the voxels are too small for that. It is never near the rounding of a float. */
static float mending_reach(float scale) {
    return clamp(0.02f / scale, 0.02f, 0.125f);
}

static bool run_pass(stl_job *job, facet_sink *sink) {
    const islet_export_desc *desc = job->file.desc;
    return watertight_stream(job->file.world, desc, mending_reach(desc->scale), sink, job) ||
           mesh_file_out_of_memory(&job->file);
}

static bool check_count(const stl_job *job) {
    return job->count <= UINT32_MAX ||
           fail(job->file.error, ISLET_ERROR_LIMIT,
                "%s: the surface has more than STL's %u triangles", job->file.path, UINT32_MAX);
}

/* A title that began with "solid" would pass for the text form of STL. */
static void write_header(const stl_job *job) {
    char header[TITLE_BYTES + 4] = "Islet";
    put_little_endian(header + TITLE_BYTES, (uint32_t)job->count, 4);
    fwrite(header, 1, sizeof header, job->file.out.stream);
}

bool stl_save(const islet_world *world, const islet_export_desc *desc, const char *path,
              note *remarks, islet_error *error) {
    stl_job job = {.file = {world, desc, path, remarks, .error = error},
                   .space = file_space_of(world, desc, ISLET_UP_Z)};
    if (!mesh_file_check(&job.file) || !run_pass(&job, count_facets) || !check_count(&job) ||
        !mesh_file_open(&job.file))
        return false;
    if (desc->sea)
        note_add(remarks, "STL is one solid, so the sea is left out");
    if (desc->bake_ao)
        note_add(remarks, "STL has no colour, so the occlusion is left out");
    write_header(&job);
    return mesh_file_close(&job.file, run_pass(&job, write_facets));
}
