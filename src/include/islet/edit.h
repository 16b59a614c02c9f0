/* Editing. An edit that fails may be partly done, but leaves the world sound. */
#pragma once

#include <islet/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum islet_edit_mode {
    ISLET_ADD,   /* fills the shape */
    ISLET_CARVE, /* empties it */
    ISLET_PAINT, /* colours what is solid in it */
} islet_edit_mode;

typedef struct islet_shape {
    /* Positive inside and negative outside. It need have no derivative. NaN or infinity is an
     * error. It is called only on the editing thread. */
    float (*field)(const void *context, const float point[3]);
    const void *context;
    float min[3], max[3]; /* no voxel outside these is changed; they may be infinite */
} islet_shape;

/* [edits] Changes each voxel whose centre is inside the shape. The colour is a plain one: for a
 * material or a finish, use islet_world_apply(). */
bool islet_world_edit(islet_world *world, islet_edit_mode mode, const islet_shape *shape,
                      uint32_t colour, islet_error *error);

/* [edits] The same, and much faster, for a field that is one sample for each of the world's voxels,
 * with X changing fastest, then Z, then Y. */
bool islet_world_edit_samples(islet_world *world, islet_edit_mode mode, const float *samples,
                              uint32_t colour, islet_error *error);

/* [edits] Applies edit lines, such as "blast 64 20 64 8": see docs/edits.md. If any line is bad,
 * none is applied: so too if a model misses the world, or the colours do not fit. Only a lack of
 * memory leaves them partly done. */
bool islet_world_apply(islet_world *world, const char *lines, islet_error *error);

/* [edits] Gives a world the data that smooth surfaces are made from, out of its generator or its
 * heightmap, and makes every later edit exact. Without it they are guessed from the voxels. */
bool islet_world_smooth(islet_world *world, islet_error *error);

/* ---- Undo ---- */

/* Records every change to one world, whatever makes it. */
typedef struct islet_history islet_history;

#ifdef __cplusplus
}
#endif
