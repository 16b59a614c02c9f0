/* The .mtl file that holds the materials of an OBJ file. */
#pragma once

#include "base/os/file.h"
#include "io/mesh_export/material_library.h"

#define WATER_MATERIAL "water"

/* As in io/writer.h. */
char *put_colour(char *out, uint32_t colour);

void mtl_write(const material_library *library, bool with_water, FILE *stream);

/* The OBJ's path with another extension. Characters that an `mtllib` line cannot hold become '_',
 * and a hash of the name is added to keep it apart from others; it is then false. */
bool mtl_name(const char *obj_path, path_buffer *name);
