/* Triangles that share nothing, and meet only by having equal corners. */
#pragma once

#include "base/memory.h"

#include <cglm/struct/vec3.h>

/* Anticlockwise from outside. */
typedef struct facet {
    vec3s corners[3];
} facet;

typedef LIST(facet) facet_list;
