/* Three-component float vectors: cglm's, with the few helpers that it lacks. */
#pragma once

#include <cglm/struct/vec3.h>

#define VEC3(x, y, z) ((vec3s){{x, y, z}})

static inline vec3s vec3_from(const float values[3]) {
    return VEC3(values[0], values[1], values[2]);
}

/* a + b * amount */
static inline vec3s vec3_muladd(vec3s a, vec3s b, float amount) {
    return glms_vec3_add(a, glms_vec3_scale(b, amount));
}
