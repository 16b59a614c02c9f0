/* The table of formats that a world can be written in, and the options that go with each. */
#include "io/export.h"

#include "base/maths.h"
#include "base/os/file.h"
#include "io/heightmap/heightmap.h"
#include "io/mesh_export/mtl.h"
#include "io/mesh_export/submesh_stream.h"
#include "io/mesh_export/writers.h"
#include "io/save.h"
#include "io/vox.h"
#include "world/world.h"

typedef bool world_writer(const islet_world *world, const islet_export_desc *desc, const char *path,
                          task *work, islet_error *error);

/* Which fields of islet_export_desc a format takes, as bits. The rest must keep their defaults. */
enum {
    TAKES_NOTHING = 0,
    TAKES_MESH_OPTIONS = 1,
    TAKES_COLORMAP = 2,
    TAKES_ORIGIN = 4,
    TAKES_TILE = 8,
};

/* Which of glow, glass and metal a format can hold. */
typedef enum held_finishes { HOLDS_NONE, HOLDS_GLASS, HOLDS_ALL } held_finishes;

typedef struct export_format {
    const char *extension;
    world_writer *write;
    unsigned options;
    held_finishes holds;
} export_format;

/* The time goes in compressing. Whatever that fails to do, islet_saver_write() tries again and
 * reports. */
static bool write_save(const islet_world *world, const islet_export_desc *desc, const char *path,
                       task *work, islet_error *error) {
    (void)desc;
    islet_saver *chunks = islet_saver_create(world, NULL);
    if (!chunks)
        return fail(error, ISLET_ERROR_MEMORY, "%s: not enough memory to save the world", path);
    task *compressing = islet_saver_task(chunks);
    bool go_on = true;
    while (go_on && compressing && task_step(compressing))
        go_on = task_report(work, compressing->progress);
    task_destroy(compressing);
    bool written = go_on && islet_saver_write(chunks, path, error);
    islet_saver_destroy(chunks);
    return written;
}

static const export_format formats[] = {
    {".islet", write_save, TAKES_NOTHING, HOLDS_ALL},
    {".vox", vox_export, TAKES_ORIGIN, HOLDS_ALL},
    {".glb", glb_save, TAKES_MESH_OPTIONS | TAKES_ORIGIN | TAKES_TILE, HOLDS_ALL},
    {".obj", obj_save, TAKES_MESH_OPTIONS | TAKES_ORIGIN, HOLDS_ALL},
    {".ply", ply_save, TAKES_MESH_OPTIONS | TAKES_ORIGIN, HOLDS_GLASS},
    {".stl", stl_save, TAKES_MESH_OPTIONS | TAKES_ORIGIN, HOLDS_NONE},
    {".png", heightmap_save, TAKES_COLORMAP, HOLDS_NONE},
    {".r16", heightmap_save, TAKES_COLORMAP, HOLDS_NONE},
    {".raw", heightmap_save, TAKES_COLORMAP, HOLDS_NONE},
};

static const export_format *format_of(const char *path) {
    for (const export_format *each = formats; each < formats + COUNT_OF(formats); each++)
        if (path_ends_in(path, each->extension))
            return each;
    return NULL;
}

/* NULL if they all have their defaults. */
static const char *first_mesh_option(const islet_export_desc *desc) {
    if (desc->scale != 1)
        return "`scale`";
    if (desc->up != ISLET_UP_USUAL)
        return "`up`";
    if (!desc->merge)
        return "`merge`";
    if (desc->bake_ao)
        return "`bake_ao`";
    return desc->sea ? "`sea`" : NULL;
}

/* `format` is NULL for an unknown extension. */
static bool check_options(const export_format *format, const char *path,
                          const islet_export_desc *desc, islet_error *error) {
    if (!format)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "%s: a world is written as .islet, .vox, .glb, .obj, .ply, .stl, .png or .r16",
                    path);
    if (!(format->options & TAKES_MESH_OPTIONS) && first_mesh_option(desc))
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "%s: %s goes with a mesh: .glb, .obj, .ply or .stl", path,
                    first_mesh_option(desc));
    if (!(format->options & TAKES_COLORMAP) && desc->colormap)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "%s: the export's `colormap` goes with a heightmap: .png or .r16", path);
    if (!(format->options & TAKES_ORIGIN) && desc->origin != ISLET_ORIGIN_USUAL)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "%s: `origin` goes with a mesh or voxels: .glb, .obj, .ply, .stl or .vox",
                    path);
    if (!(format->options & TAKES_TILE) && desc->tile != 0)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "%s: `tile` makes glTF nodes, so it goes with .glb", path);
    return true;
}

static bool check_values(const export_format *format, const char *path,
                         const islet_export_desc *desc, islet_error *error) {
    if (format->options & TAKES_COLORMAP)
        return heightmap_check_paths(path, desc->colormap, error);
    if ((format->options & TAKES_ORIGIN) && !mesh_options_check(desc, error)) {
        error_prefix(error, "%s", path);
        return false;
    }
    return true;
}

path_buffer export_companion(const char *path, const islet_export_desc *desc) {
    path_buffer companion = path_copy(desc->colormap ? desc->colormap : "");
    if (path_ends_in(path, ".obj"))
        mtl_name(path, &companion);
    return companion;
}

bool export_check(const char *path, const islet_export_desc *desc, islet_error *error) {
    const export_format *format = format_of(path);
    path_buffer companion = export_companion(path, desc);
    return check_options(format, path, desc, error) && check_values(format, path, desc, error) &&
           output_check(path, error) && (!*companion.path || output_check(companion.path, error));
}

static void note_lost_finishes(const islet_world *world, const export_format *format,
                               note *remarks) {
    material_counts found = world_count_materials(world);
    const char *lost[3] = {""};
    int count = 0;
    if (found.glow > 0)
        lost[count++] = "glow";
    if (found.glass + found.water > 0 && format->holds != HOLDS_GLASS)
        lost[count++] = found.glass > 0 ? "glass" : "water";
    if (found.metal > 0)
        lost[count++] = "metal";
    if (count > 0)
        note_add(remarks, "%s cannot hold %s%s%s%s%s, so those voxels are written as plain ones",
                 format->extension, lost[0], count == 3 ? ", " : "", count == 3 ? lost[1] : "",
                 count > 1 ? " or " : "", count > 1 ? lost[count - 1] : "");
}

static bool write_world(const islet_world *world, const char *path, const islet_export_desc *desc,
                        task *work, islet_error *error) {
    const export_format *format = format_of(path);
    note *remarks = desc->note;
    note_clear(remarks);
    if (!check_options(format, path, desc, error) || !check_values(format, path, desc, error) ||
        !format->write(world, desc, path, work, error))
        return false;
    if (desc->origin == ISLET_ORIGIN_FILE && !world->origin.is_known)
        note_add(remarks, "the world has no `origin` from a .vox file, so its %s was used",
                 format->options & TAKES_MESH_OPTIONS ? "corner" : "centre");
    if (remarks && format->holds != HOLDS_ALL)
        note_lost_finishes(world, format, remarks);
    return true;
}

typedef struct export_work {
    const islet_world *world;
    const char *path;
    islet_export_desc desc;
} export_work;

static bool write_file(task *work) {
    const export_work *self = work->context;
    return write_world(self->world, self->path, &self->desc, work, &work->error);
}

task *islet_export_task(const islet_world *world, const char *path, const islet_export_desc *desc) {
    static const task_stage stages[] = {{write_file, 1}, {0}};
    export_work start = {world, path, desc ? *desc : islet_export_defaults()};
    return task_create(world->engine, stages, &start, sizeof start, NULL);
}

bool islet_world_export(const islet_world *world, const char *path, const islet_export_desc *desc,
                        islet_error *error) {
    islet_export_desc wanted = desc ? *desc : islet_export_defaults();
    if (!wanted.progress.report)
        return write_world(world, path, &wanted, NULL, error);
    return task_finish_with(islet_export_task(world, path, &wanted), &wanted.progress, error);
}
