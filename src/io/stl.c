#include "io/stl.h"

#include "base/error.h"
#include "base/output.h"
#include "mesh/watertight.h"
#include "world/world.h"

#include <math.h>
#include <string.h>

enum { TITLE_BYTES = 80, RECORD_BYTES = 50 };

typedef struct stl_job {
    const islet_world *world;
    const mesh_options *options;
    const char *path;
    uint64_t count;
    FILE *stream;
} stl_job;

/* ---- One facet ---- */

static uint8_t *put_u32(uint8_t *out, uint32_t value) {
    for (int i = 0; i < 4; i++)
        *out++ = (uint8_t)(value >> 8 * i);
    return out;
}

static uint8_t *put_vector(uint8_t *out, vec3s vector) {
    uint32_t bits[3];
    memcpy(bits, vector.raw, sizeof bits);
    for (int i = 0; i < 3; i++)
        out = put_u32(out, bits[i]);
    return out;
}

/* Z up is a quarter turn about X. Swapping two axes would mirror the model. */
static vec3s place(const stl_job *job, vec3s at) {
    if (job->options->z_up)
        at = (vec3s){{at.x, (float)job->world->size.z - at.z, at.y}};
    return glms_vec3_scale(at, job->options->scale);
}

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

static void write_facet(const stl_job *job, facet next) {
    for (int i = 0; i < 3; i++)
        next.corners[i] = place(job, next.corners[i]);
    uint8_t record[RECORD_BYTES] = {0};
    uint8_t *out = put_vector(record, normal_of(next.corners));
    for (int i = 0; i < 3; i++)
        out = put_vector(out, next.corners[i]);
    fwrite(record, 1, sizeof record, job->stream);
}

/* ---- The file ---- */

static bool count_facets(void *context, const facet_list *facets) {
    stl_job *job = context;
    job->count += facets->count;
    return job->count <= UINT32_MAX;
}

static bool write_facets(void *context, const facet_list *facets) {
    const stl_job *job = context;
    for (size_t i = 0; i < facets->count; i++)
        write_facet(job, facets->items[i]);
    return !ferror(job->stream);
}

/* In voxels. It keeps an edge's two midpoints 0.04 mm apart, so that slicers do not weld them,
 * unless the voxels are too small for that. It is never near the rounding of a float. */
static float mending_reach(float scale) {
    return clamp(0.02f / scale, 0.02f, 0.125f);
}

static bool run_pass(stl_job *job, facet_sink *sink, islet_error *error) {
    const mesh_options *options = job->options;
    return watertight_stream(job->world, options->surface, mending_reach(options->scale), sink,
                             job) ||
           fail(error, ISLET_ERROR_MEMORY, "%s: not enough memory for the mesh", job->path);
}

static bool check_scale(const stl_job *job, islet_error *error) {
    float scale = job->options->scale;
    return (scale >= MIN_MESH_SCALE && scale <= MAX_MESH_SCALE) ||
           fail(error, ISLET_ERROR_ARGUMENT, "%s: the scale must be from 0.001 to 1000", job->path);
}

static bool check_count(const stl_job *job, islet_error *error) {
    if (job->count == 0)
        return fail(error, ISLET_ERROR_ARGUMENT, "%s: the world is empty, so it has no surface",
                    job->path);
    return job->count <= UINT32_MAX ||
           fail(error, ISLET_ERROR_LIMIT, "%s: the surface has more than STL's %u triangles",
                job->path, UINT32_MAX);
}

/* A title that began with "solid" would pass for the text form of STL. */
static void write_header(const stl_job *job) {
    uint8_t header[TITLE_BYTES + 4] = "Islet";
    put_u32(header + TITLE_BYTES, (uint32_t)job->count);
    fwrite(header, 1, sizeof header, job->stream);
}

bool stl_save(const islet_world *world, const mesh_options *options, const char *path,
              islet_error *error) {
    stl_job job = {.world = world, .options = options, .path = path};
    output_file file;
    if (!check_scale(&job, error) || !run_pass(&job, count_facets, error) ||
        !check_count(&job, error) || !output_open(&file, path, error))
        return false;
    job.stream = file.stream;
    write_header(&job);
    if (run_pass(&job, write_facets, error))
        return output_commit(&file, error);
    output_abandon(&file);
    return false;
}
