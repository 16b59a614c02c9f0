/* Where a rigid thing is, and the change of coordinates that follows. It uses only + - * / and
 * sqrt, in a fixed order, which cglm's vectorised quaternions do not promise. */
#pragma once

#include "base/maths.h"
#include "base/vec.h"
#include "world/cell_points.h"
#include "world/grid.h"

#include <cglm/struct/mat3.h>

/* Of any place, length or velocity that a caller gives. */
enum { LARGEST_PART = 1000000 };

typedef struct rigid_pose {
    vec3s position;
    float rotation[4]; /* a unit quaternion: x, y, z, w */
} rigid_pose;

/* Takes p to basis * p + origin. */
typedef struct rigid_transform {
    mat3s basis;
    vec3s origin;
} rigid_transform;

static inline vec3s vec3_limited(vec3s vector, float longest) {
    float length = glms_vec3_norm(vector);
    return length > longest ? glms_vec3_scale(vector, longest / length) : vector;
}

/* False for NaN too. */
static inline bool is_in_range(const float parts[3]) {
    return fabsf(parts[0]) <= LARGEST_PART && fabsf(parts[1]) <= LARGEST_PART &&
           fabsf(parts[2]) <= LARGEST_PART;
}

ALWAYS_INLINE vec3s transform_point(const rigid_transform *self, vec3s point) {
    const vec3s *axes = self->basis.col;
    return vec3_muladd(vec3_muladd(vec3_muladd(self->origin, axes[0], point.x), axes[1], point.y),
                       axes[2], point.z);
}

static inline rigid_transform transform_inverse(const rigid_transform *self) {
    mat3s back = glms_mat3_transpose(self->basis);
    return (rigid_transform){back, glms_vec3_negate(glms_mat3_mulv(back, self->origin))};
}

/* `first`, and then `second`. */
static inline rigid_transform transform_then(const rigid_transform *first,
                                             const rigid_transform *second) {
    return (rigid_transform){glms_mat3_mul(second->basis, first->basis),
                             transform_point(second, first->origin)};
}

static inline mat3s pose_basis(const rigid_pose *self) {
    float x = self->rotation[0], y = self->rotation[1], z = self->rotation[2],
          w = self->rotation[3];
    return (mat3s){{{1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
                    {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
                    {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)}}};
}

/* From the thing's own coordinates, in which `pivot` is the point that is at the pose's position.
 */
static inline rigid_transform pose_transform(const rigid_pose *self, vec3s pivot) {
    mat3s basis = pose_basis(self);
    return (rigid_transform){basis, glms_vec3_sub(self->position, glms_mat3_mulv(basis, pivot))};
}

static inline float quaternion_length(const float parts[4]) {
    return sqrtf(parts[0] * parts[0] + parts[1] * parts[1] + parts[2] * parts[2] +
                 parts[3] * parts[3]);
}

static inline void pose_normalise(rigid_pose *self) {
    float length = quaternion_length(self->rotation);
    for (int i = 0; i < 4; i++)
        self->rotation[i] /= length;
}

/* For two poses that are near each other. */
static inline rigid_pose pose_between(const rigid_pose *from, const rigid_pose *to, float amount) {
    rigid_pose between = {.position = vec3_muladd(
                              from->position, glms_vec3_sub(to->position, from->position), amount)};
    for (int i = 0; i < 4; i++)
        between.rotation[i] = mix(from->rotation[i], to->rotation[i], amount);
    pose_normalise(&between);
    return between;
}

/* The farthest that any point within `reach` of the position goes, from one pose to the other. */
static inline float pose_travel(const rigid_pose *from, const rigid_pose *to, float reach) {
    float turn[4];
    for (int i = 0; i < 4; i++)
        turn[i] = to->rotation[i] - from->rotation[i];
    return glms_vec3_distance(from->position, to->position) + 2 * reach * quaternion_length(turn);
}
