/* A world's exposed faces, unmerged, as the peers want them. */
#pragma once

#include "base/vec.h"
#include "world/world.h"

typedef struct face_vertex {
    vec3s position;
    uint32_t colour; /* with a fixed shade for its direction */
} face_vertex;

/* Four vertices to a face, anticlockwise from outside, chunk after chunk. */
typedef struct face_list {
    face_vertex *vertices;
    size_t count; /* of faces */
} face_list;

face_list list_faces(const islet_world *world);
