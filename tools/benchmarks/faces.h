/* A world's exposed faces, as the peers want them. */
#pragma once

#include "base/vec.h"
#include "world/world.h"

typedef struct face_vertex {
    vec3s position;
    uint32_t colour; /* with a fixed shade for its direction */
} face_vertex;

/* Four vertices to a face, anticlockwise from outside. */
typedef struct face_list {
    face_vertex *vertices;
    size_t count; /* of faces */
} face_list;

/* The corners of one side of a box of voxels. */
void write_face(face_vertex corners[4], region voxels, int face, uint32_t colour);

/* Unmerged, chunk after chunk. */
face_list list_faces(const islet_world *world);

typedef struct merged_face {
    region voxels; /* that it covers one side of */
    int face;
    voxel entry;
} merged_face;

typedef LIST(merged_face) merged_face_list;

/* Greedily, across the whole world, where they have the same palette entry. */
merged_face_list merge_faces(const islet_world *world);
