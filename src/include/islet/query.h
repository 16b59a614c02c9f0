/* Asking where things are: rays and boxes against the voxels. */
#pragma once

#include <islet/world.h>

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

#ifdef __cplusplus
}
#endif
