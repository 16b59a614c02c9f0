/* The .mtl file that holds the materials of an OBJ file. */
#pragma once

#include "base/os/file.h"
#include "io/mesh_export/material_library.h"

/* As in io/writer.h. The colour is written in sRGB. */
char *put_colour(char *out, uint32_t colour);
char *put_sea_material_name(char *out, int depth);

/* `sea_depths` has a bit for each depth of the world's sea that needs a material. */
void mtl_write(const material_library *library, const islet_world *world, uint32_t sea_depths,
               FILE *stream);

/* The OBJ's path with another extension. Characters that an `mtllib` line cannot hold become '_',
 * and a hash of the name is added to keep it apart from others; it is then false. */
bool mtl_name(const char *obj_path, path_buffer *name);
