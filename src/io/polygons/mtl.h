/* The materials of an OBJ file: one for each colour in use, as far as importers can bear. */
#pragma once

#include "base/os/file.h"
#include "world/palette.h"

enum { MOST_MATERIALS = 1024 };

typedef struct materials {
    uint16_t *of_entry; /* for each of the palette's. Before choosing, 1 if it is used */
    uint32_t colours[MOST_MATERIALS];
    int count;
    bool is_rounded; /* there were too many colours, so near ones share a material */
} materials;

/* Both are false when out of memory. Between them, mark the entries in use. */
bool materials_init(materials *self, const palette *colours, allocator *memory);
bool materials_choose(materials *self, const palette *colours, allocator *memory);
void materials_free(materials *self);

#define WATER_MATERIAL "water"

/* As in io/polygons/spool.h. */
char *put_material_name(char *out, uint32_t colour);
char *put_colour(char *out, uint32_t colour);

void mtl_write(const materials *self, bool with_water, FILE *stream);

/* The OBJ's path with another extension. Characters that an `mtllib` line cannot hold become '_',
 * and a hash of the name is added to keep it apart from others; it is then false. */
bool mtl_name(const char *obj_path, path_buffer *name);
