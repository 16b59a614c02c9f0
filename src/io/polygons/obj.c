#include "io/polygons/obj.h"

#include "base/os/file.h"
#include "io/polygons/mesh_file.h"
#include "io/polygons/mtl.h"
#include "mesh/export/shading.h"

typedef struct obj_job {
    mesh_file file;
    shading shades;
    materials looks;
    size_t most_triangles; /* in any part */
    uint32_t *order;       /* a part's triangles, by material */
    int places;            /* after the point, in positions */
    int current;           /* the material in use, or -1 */
} obj_job;

/* A face has one material, so it takes the colour of most of its corners. */
static voxel entry_of(const mesh_part *part, size_t number) {
    const uint32_t *corners = part->triangles.items[number].corners;
    const part_vertex *all = part->vertices.items;
    return all[corners[all[corners[1]].entry == all[corners[2]].entry]].entry;
}

static int material_of(const obj_job *job, const mesh_part *part, size_t number) {
    return job->looks.of_entry[entry_of(part, number)];
}

/* Importers that multiply them by the material would show the colour twice over, so they are
 * written only for what a material cannot hold. */
static bool has_vertex_colours(const obj_job *job) {
    return job->file.desc->bake_ao || job->looks.is_rounded;
}

/* Blocks share six normals, in the order of the faces. */
static bool shares_normals(const obj_job *job) {
    return job->file.desc->surface == ISLET_SURFACE_BLOCKS;
}

/* ---- Vertices ---- */

static char *put_triple(char *out, const char *key, vec3s values, int places) {
    out = put_text(out, key);
    for (int i = 0; i < 3; i++)
        out = put_decimal(put_text(out, " "), values.raw[i], places);
    return out;
}

static void write_vertices(obj_job *job, const mesh_part *part) {
    spool *to = &job->file.out;
    for (size_t i = 0; i < part->vertices.count; i++) {
        const part_vertex *vertex = &part->vertices.items[i];
        char *out = put_triple(spool_next(to), "v", vertex->position, job->places);
        if (has_vertex_colours(job))
            out = put_colour(out, shade_srgb(&job->shades, vertex));
        if (!shares_normals(job))
            out = put_triple(out, "\nvn", vertex->normal, 4);
        spool_keep(to, put_text(out, "\n"));
    }
}

/* ---- Faces ---- */

static uint64_t face_looking(vec3s normal) {
    uint64_t axis = normal.x != 0 ? 0 : normal.y != 0 ? 1 : 2;
    return 2 * axis + (normal.raw[axis] > 0);
}

static void write_face(obj_job *job, const mesh_part *part, triangle face) {
    char *out = put_text(spool_next(&job->file.out), "f");
    uint64_t shared = face_looking(part->vertices.items[face.corners[0]].normal) + 1;
    for (int i = 0; i < 3; i++) {
        uint64_t number = job->file.vertices_passed + face.corners[i] + 1;
        out = put_whole(put_text(out, " "), number);
        out = put_whole(put_text(out, "//"), shares_normals(job) ? shared : number);
    }
    spool_keep(&job->file.out, put_text(out, "\n"));
}

/* Some importers start a new mesh at each change of material. A counting sort makes those few. */
static void sort_faces(obj_job *job, const mesh_part *part) {
    uint32_t starts[MOST_MATERIALS + 1] = {0};
    for (size_t i = 0; i < part->triangles.count; i++)
        starts[material_of(job, part, i) + 1]++;
    for (int i = 1; i < MOST_MATERIALS; i++)
        starts[i] += starts[i - 1];
    for (uint32_t i = 0; i < part->triangles.count; i++)
        job->order[starts[material_of(job, part, i)]++] = i;
}

static void use_material(obj_job *job, int number) {
    if (number == job->current)
        return;
    job->current = number;
    char *out = put_text(spool_next(&job->file.out), "usemtl ");
    spool_keep(&job->file.out, put_text(put_material_name(out, job->looks.colours[number]), "\n"));
}

static void write_part(void *context, const mesh_part *part) {
    obj_job *job = context;
    spool *to = &job->file.out;
    if (part->is_water)
        spool_keep(to, put_text(spool_next(to), "o Sea\nusemtl " WATER_MATERIAL "\n"));
    write_vertices(job, part);
    sort_faces(job, part);
    for (size_t i = 0; i < part->triangles.count; i++) {
        if (!part->is_water)
            use_material(job, material_of(job, part, job->order[i]));
        write_face(job, part, part->triangles.items[job->order[i]]);
    }
}

/* ---- The files ---- */

static bool survey_part(void *context, const mesh_part *part) {
    obj_job *job = context;
    if (part->triangles.count > job->most_triangles)
        job->most_triangles = part->triangles.count;
    for (size_t i = 0; !part->is_water && i < part->triangles.count; i++)
        job->looks.of_entry[entry_of(part, i)] = 1;
    return true;
}

/* Enough for a ten-thousandth of a voxel. */
static int places_for(float scale) {
    return 4 + (scale < 1) + (scale < 0.1f) + (scale < 0.01f);
}

static bool prepare(obj_job *job) {
    const islet_world *world = job->file.world;
    allocator *memory = &world->engine->memory;
    shading_init(&job->shades);
    if (!materials_init(&job->looks, &world->palette, memory))
        return mesh_file_out_of_memory(&job->file);
    if (!mesh_file_count(&job->file, survey_part, job))
        return false;
    return (materials_choose(&job->looks, &world->palette, memory) &&
            RESERVE(memory, job->order, job->most_triangles)) ||
           mesh_file_out_of_memory(&job->file);
}

static bool write_geometry(obj_job *job, const char *library) {
    FILE *stream = job->file.out.stream;
    fprintf(stream, "# Made by Islet\nmtllib %s\no Land\n", path_leaf(library));
    if (shares_normals(job))
        fputs("vn -1 0 0\nvn 1 0 0\nvn 0 -1 0\nvn 0 1 0\nvn 0 0 -1\nvn 0 0 1\n", stream);
    return mesh_file_pass(&job->file, write_part, job);
}

static bool write_both(obj_job *job, const char *library_path) {
    mesh_file *file = &job->file;
    output_file library;
    if (!output_pair_open(&file->output, file->path, &library, library_path, file->error))
        return false;
    file->out.stream = file->output.stream;
    mtl_write(&job->looks, file->water.vertices > 0, library.stream);
    return output_pair_close(&file->output, &library, write_geometry(job, library_path),
                             file->error);
}

static void add_remarks(const obj_job *job, const char *renamed_library) {
    note *remarks = job->file.remarks;
    if (renamed_library)
        note_add(remarks, "the materials are in %s", path_leaf(renamed_library));
    if (job->looks.is_rounded)
        note_add(remarks, "the colours were rounded to %d materials", job->looks.count);
    if (job->file.desc->bake_ao)
        note_add(remarks, "OBJ has the occlusion in vertex colours, which some programs ignore");
}

bool obj_save(const islet_world *world, const islet_export_desc *desc, const char *path,
              note *remarks, islet_error *error) {
    obj_job job = {.file = {world, desc, path, remarks, .error = error},
                   .places = places_for(desc->scale),
                   .current = -1};
    path_buffer library;
    bool is_plain = mtl_name(path, &library);
    bool done = prepare(&job) && write_both(&job, library.path);
    if (done)
        add_remarks(&job, is_plain ? NULL : library.path);
    materials_free(&job.looks);
    memory_free(job.order);
    return done;
}
