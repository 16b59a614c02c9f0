/* The materials of an OBJ file: one for each colour in use, as far as importers can bear. */
#pragma once

#include "base/os/file.h"
#include "world/palette.h"

enum { MOST_MATERIALS = 1024 };

typedef struct mtl_library {
    uint16_t *of_entry; /* for each of the palette's. Before choosing, 1 if it is used */
    uint32_t colours[MOST_MATERIALS];
    int count;
    bool is_rounded; /* there were too many colours, so near ones share a material */
} mtl_library;

/* Both are false when out of memory. Between them, mark the entries in use. */
bool mtl_init(mtl_library *self, const palette *colours, allocator *memory);
bool mtl_choose(mtl_library *self, const palette *colours, allocator *memory);
void mtl_free(mtl_library *self);

#define WATER_MATERIAL "water"

/* As in io/writer.h. */
char *put_material_name(char *out, uint32_t colour);
char *put_colour(char *out, uint32_t colour);

void mtl_write(const mtl_library *self, bool with_water, FILE *stream);

/* The OBJ's path with another extension. Characters that an `mtllib` line cannot hold become '_',
 * and a hash of the name is added to keep it apart from others; it is then false. */
bool mtl_name(const char *obj_path, path_buffer *name);
