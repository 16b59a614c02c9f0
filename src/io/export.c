#include "io/export.h"

#include "base/maths.h"
#include "base/os/file.h"
#include "io/heightmap/heightmap.h"
#include "io/polygons/glb.h"
#include "io/polygons/obj.h"
#include "io/polygons/ply.h"
#include "io/polygons/stl.h"
#include "io/save.h"
#include "io/vox.h"
#include "mesh/export/parts.h"

typedef bool mesh_writer(const islet_world *world, const islet_export_desc *desc, const char *path,
                         note *remarks, islet_error *error);

typedef enum format_kind { FORMAT_SAVE, FORMAT_VOX, FORMAT_HEIGHTMAP, FORMAT_MESH } format_kind;

typedef struct format {
    const char *extension;
    format_kind kind;
    mesh_writer *write_mesh;
} format;

static const format formats[] = {
    {".islet", FORMAT_SAVE, NULL},    {".vox", FORMAT_VOX, NULL},
    {".glb", FORMAT_MESH, glb_save},  {".obj", FORMAT_MESH, obj_save},
    {".ply", FORMAT_MESH, ply_save},  {".stl", FORMAT_MESH, stl_save},
    {".png", FORMAT_HEIGHTMAP, NULL}, {".r16", FORMAT_HEIGHTMAP, NULL},
    {".raw", FORMAT_HEIGHTMAP, NULL},
};

static const format *format_of(const char *path) {
    for (const format *each = formats; each < formats + COUNT_OF(formats); each++)
        if (path_ends_in(path, each->extension))
            return each;
    return NULL;
}

/* NULL if they all have their defaults. */
static const char *first_mesh_option(const islet_export_desc *desc) {
    if (desc->scale != 1 || desc->up != ISLET_UP_USUAL)
        return desc->scale != 1 ? "--scale" : "--up";
    return !desc->merge ? "--merge" : desc->bake_ao ? "--bake-ao" : desc->sea ? "--sea" : NULL;
}

static bool check_options(const char *path, const islet_export_desc *desc, islet_error *error) {
    const format *chosen = format_of(path);
    if (!chosen)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "%s: a world is written as .islet, .vox, .glb, .obj, .ply, .stl, .png or .r16",
                    path);
    if (chosen->kind != FORMAT_MESH && first_mesh_option(desc))
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "%s: %s goes with a mesh: .glb, .obj, .ply or .stl", path,
                    first_mesh_option(desc));
    return chosen->kind == FORMAT_HEIGHTMAP || !desc->colormap ||
           fail(error, ISLET_ERROR_ARGUMENT,
                "%s: --colormap-out goes with a heightmap: .png or .r16", path);
}

/* The writers check these too, but only once there is a world. */
static bool check_values(const char *path, const islet_export_desc *desc, islet_error *error) {
    format_kind kind = format_of(path)->kind;
    if (kind == FORMAT_HEIGHTMAP)
        return heightmap_check_paths(path, desc->colormap, error);
    if (kind != FORMAT_MESH || parts_check(desc, error))
        return true;
    error_prefix(error, "%s", path);
    return false;
}

bool export_check(const char *path, const islet_export_desc *desc, islet_error *error) {
    return check_options(path, desc, error) && check_values(path, desc, error) &&
           output_check(path, error) && (!desc->colormap || output_check(desc->colormap, error));
}

bool export_world(const islet_world *world, const char *path, const islet_export_desc *desc,
                  note *remarks, islet_error *error) {
    if (!check_options(path, desc, error))
        return false;
    const format *chosen = format_of(path);
    switch (chosen->kind) {
    case FORMAT_SAVE:
        return save_write(world, path, error);
    case FORMAT_VOX:
        return vox_save(world, path, remarks, error);
    case FORMAT_HEIGHTMAP:
        return heightmap_save(world, path, desc->colormap, remarks, error);
    case FORMAT_MESH:
        break;
    }
    return chosen->write_mesh(world, desc, path, remarks, error);
}

bool islet_world_export(const islet_world *world, const char *path, const islet_export_desc *desc,
                        islet_error *error) {
    islet_export_desc usual = islet_export_defaults();
    return export_world(world, path, desc ? desc : &usual, NULL, error);
}
