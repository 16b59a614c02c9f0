/* The JSON chunk of a .glb file. */
#pragma once

#include "io/mesh_export/material_library.h"
#include "io/mesh_export/submesh_stream.h"

/* The binary chunk has the land's vertices, interleaved, then the sea's, and then all the indices.
 * Colours are floats, since Godot 3 shows any other kind as white. The sea's have an alpha. */
enum {
    GLB_NORMAL_AT = 12,
    GLB_COLOUR_AT = 24,
    GLB_LAND_VERTEX_BYTES = 36,
    GLB_SEA_VERTEX_BYTES = 40,
    GLB_TRIANGLE_BYTES = 12,
};

static inline int glb_vertex_bytes(submesh_kind kind) {
    return kind == SUBMESH_SEA ? GLB_SEA_VERTEX_BYTES : GLB_LAND_VERTEX_BYTES;
}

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
