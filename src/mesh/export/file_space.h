/* From the world's space to a file's. Either way up, no point of the world is negative. */
#pragma once

#include "world/world.h"

#include <cglm/struct/vec3.h>

typedef struct file_space {
    float scale, depth;
    bool z_up; /* north is then +Y */
} file_space;

static inline file_space file_space_of(const islet_world *world, const islet_export_desc *desc,
                                       islet_up usual) {
    islet_up up = desc->up == ISLET_UP_USUAL ? usual : desc->up;
    return (file_space){desc->scale, (float)world->size.z, up == ISLET_UP_Z};
}

/* Z up is a quarter turn about X. Swapping two axes would mirror the model. */
static inline vec3s place_direction(const file_space *to, vec3s way) {
    return to->z_up ? (vec3s){{way.x, 0 - way.z, way.y}} : way;
}

static inline vec3s place_point(const file_space *to, vec3s at) {
    return glms_vec3_scale(to->z_up ? (vec3s){{at.x, to->depth - at.z, at.y}} : at, to->scale);
}
