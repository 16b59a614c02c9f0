/* Light is worked in linear colour. The display curve is taken as a plain square, which is close to
 * sRGB's, costs one square root to undo, and returns a fully lit colour unchanged. */
#pragma once

#include <cglm/struct/vec3.h>

#include <stdint.h>

#define VEC3(x, y, z) ((vec3s){{x, y, z}})

static inline vec3s vec3_from(const float values[3]) {
    return VEC3(values[0], values[1], values[2]);
}

/* a + b * amount */
static inline vec3s vec3_step(vec3s a, vec3s b, float amount) {
    return glms_vec3_add(a, glms_vec3_scale(b, amount));
}

static inline vec3s colour_to_linear(uint32_t rgb) {
    vec3s shown = VEC3((float)(rgb >> 16 & 255), (float)(rgb >> 8 & 255), (float)(rgb & 255));
    return glms_vec3_scale(glms_vec3_mul(shown, shown), 1.0f / (255 * 255));
}
