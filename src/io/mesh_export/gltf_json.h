/* The JSON chunk of a .glb file. */
#pragma once

#include "io/mesh_export/submesh_stream.h"

/* The binary chunk has every part's vertices, interleaved, and then every part's indices. */
enum { GLB_VERTEX_BYTES = 32, GLB_NORMAL_AT = 12, GLB_COLOUR_AT = 24, GLB_TRIANGLE_BYTES = 12 };

/* A primitive, with a material of its own. It is not empty. */
typedef struct gltf_part {
    submesh_kind kind;
    substance what; /* if it has a finish */
    mesh_totals totals;
} gltf_part;

typedef LIST(char) json_text;

/* The parts are in the order of the binary chunk, with any sea last. The text is padded to a
 * multiple of four bytes. False when out of memory. */
bool gltf_describe(json_text *text, allocator *memory, const gltf_part *parts, int count);
