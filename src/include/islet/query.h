/* Asking where things are: rays and boxes against the voxels, and points on the screen. */
#pragma once

#include <islet/render.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct islet_hit {
    int voxel[3];
    int normal[3];  /* of the face that the ray entered by; all 0 if it started inside */
    float distance; /* in lengths of the direction */
} islet_hit;

/* [reads] Finds the first voxel that a ray passes through, no farther than `reach`. Merely touching
 * an edge does not count. A ray that is not finite, or starts over a million voxels away, misses.
 */
bool islet_world_cast(const islet_world *world, const float origin[3], const float direction[3],
                      float reach, islet_hit *hit);

/* [reads] Whether a box shares any space with a voxel. Merely touching does not count. A box that
 * is not finite, or whose `max` is below its `min`, overlaps nothing. */
bool islet_world_overlaps(const islet_world *world, const float min[3], const float max[3]);

/* [reads] Casts such a box as a ray is cast, and finds the first voxel that it would overlap. So it
 * slides along what it touches, and passes through nothing however far it goes. Move it a little
 * less than the distance, or rounding may leave it overlapping. */
bool islet_world_sweep(const islet_world *world, const float min[3], const float max[3],
                       const float direction[3], float reach, islet_hit *hit);

/* ---- The screen, in pixels from its top left corner: the first pixel's centre is 0.5, 0.5.
 * These read only the frame's size, camera and projection, and are false if those are bad. ---- */

/* [any] The ray that shows at a place on the screen. Its direction is of unit length. */
bool islet_frame_ray(const islet_frame *frame, float x, float y, float origin[3],
                     float direction[3]);

/* [any] Where a point shows, which may be off the screen. False if it is not ahead of the eye. */
bool islet_frame_project(const islet_frame *frame, const float point[3], float screen[2]);

#ifdef __cplusplus
}
#endif
