/* The JSON chunk of a .glb file. */
#pragma once

#include "io/mesh_export/material_library.h"
#include "io/mesh_export/submesh_stream.h"

/* The binary chunk has every part's vertices, interleaved, and then every part's indices. Colours
 * are four floats: Godot 3 shows integers as white, and assimp takes a missing alpha for 0. */
enum { GLB_VERTEX_BYTES = 40, GLB_NORMAL_AT = 12, GLB_COLOUR_AT = 24, GLB_TRIANGLE_BYTES = 12 };

/* A primitive: what one tile has of one material. It is not empty. */
typedef struct gltf_part {
    submesh_kind kind;
    int tile;
    int material; /* in the library, if it has a finish */
    mesh_totals totals;
} gltf_part;

typedef struct gltf_contents {
    const gltf_part *parts; /* in the order of the binary chunk */
    int count;
    const material_library *library;
    int tiles_across; /* 0 if it is not tiled */
} gltf_contents;

typedef LIST(char) json_text;

/* The text is padded to a multiple of four bytes. False when out of memory. */
bool gltf_describe(json_text *text, allocator *memory, const gltf_contents *contents);
