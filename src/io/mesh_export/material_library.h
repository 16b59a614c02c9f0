/* The materials of a mesh file: one for each colour and finish in use, as far as importers can
 * bear. */
#pragma once

#include "world/palette.h"

enum { MAX_MATERIALS = 1024 };

typedef struct material_library {
    uint16_t *of_entry; /* for each of the palette's. Before choosing, 1 if it is used */
    substance materials[MAX_MATERIALS];
    int count;
    bool is_rounded; /* there were too many, so near ones share a material */
} material_library;

/* Both are false when out of memory. Between them, mark the entries in use. */
bool material_library_init(material_library *self, const palette *colours, allocator *memory);
bool material_library_choose(material_library *self, const palette *colours, allocator *memory);
void material_library_free(material_library *self);

/* As in io/writer.h. It is such as "stone_a9a097" or "colour_ff0000_glow128". */
enum { MATERIAL_NAME_BYTES = 64 };
char *put_material_name(char *out, substance what);
