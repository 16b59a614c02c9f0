/* The vector arithmetic that a path tracer needs beyond wide_vec3.inl. */
#pragma once

#include "render/cpu/wide_vec3.inl"
#include "render/raytrace/stream.h"

ALWAYS_INLINE wide_vec3 cross3(wide_vec3 a, wide_vec3 b) {
    return WIDE_VEC3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* Zero stays zero. */
ALWAYS_INLINE wide_vec3 normalise3(wide_vec3 a) {
    return scale3(a, 1 / vsqrt(dot3(a, a) + 1e-30f));
}

ALWAYS_INLINE wide_vec3 keep3(ints mask, wide_vec3 a) {
    return WIDE_VEC3(zero_unless(mask, a.x), zero_unless(mask, a.y), zero_unless(mask, a.z));
}

ALWAYS_INLINE wide_vec3 grey3(floats value) {
    return WIDE_VEC3(value, value, value);
}

ALWAYS_INLINE floats sum3(wide_vec3 a) {
    return a.x + a.y + a.z;
}

ALWAYS_INLINE floats greatest3(wide_vec3 a) {
    return vmax(a.x, vmax(a.y, a.z));
}

ALWAYS_INLINE floats least3(wide_vec3 a) {
    return vmin(a.x, vmin(a.y, a.z));
}

/* 1, with the sign of each value. */
ALWAYS_INLINE floats sign_of(floats value) {
    return (floats)(((ints)value & INT32_MIN) | (ints)splat(1));
}

ALWAYS_INLINE vec3s lane_of(const wide_vec3 *values, int lane) {
    return VEC3(values->x[lane], values->y[lane], values->z[lane]);
}

ALWAYS_INLINE void set_lane(wide_vec3 *values, int lane, vec3s value) {
    for (int i = 0; i < 3; i++)
        values->axis[i][lane] = value.raw[i];
}

ALWAYS_INLINE wide_vec3 origins_of(const ray_stream *stream, int first) {
    return load3((const float *)stream->origin + first, STREAM_ROOM);
}

ALWAYS_INLINE wide_vec3 directions_of(const ray_stream *stream, int first) {
    return load3((const float *)stream->direction + first, STREAM_ROOM);
}
