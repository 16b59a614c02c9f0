/* Editing. An edit that fails may be partly done, but leaves the world sound. */
#pragma once

#include <islet/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Voxels. What falls outside the world is left out, and nothing is made to fall. ---- */

/* [edits] Air empties the place. */
bool islet_world_set(islet_world *world, int x, int y, int z, islet_voxel what, islet_error *error);

/* [edits] The same for a region, as islet_world_read() has it. */
bool islet_world_fill(islet_world *world, const int min[3], const int max[3], islet_voxel what,
                      islet_error *error);

/* [edits] The reverse of islet_world_read(): air is written too. */
bool islet_world_write(islet_world *world, const int min[3], const int max[3],
                       const islet_voxel *voxels, islet_error *error);

/* [edits] Copies in another world's solid voxels, as a `place` line does: the middle of the base of
 * their box goes to `base`. They are first turned about Y, anticlockwise seen from above. It fails
 * if none lands inside the world. */
bool islet_world_place(islet_world *world, const islet_world *model, const float base[3],
                       int quarter_turns, islet_error *error);

/* [edits] From 0, for no sea, to the world's height. */
bool islet_world_set_sea_level(islet_world *world, int level, islet_error *error);

/* [edits] The seed places the clouds and stars. Set it before you make a scene. */
void islet_world_set_seed(islet_world *world, uint64_t seed);

/* ---- Shapes ---- */

typedef enum islet_edit_mode {
    ISLET_ADD,   /* fills the shape */
    ISLET_CARVE, /* empties it */
    ISLET_PAINT, /* colours what is solid in it */
} islet_edit_mode;

typedef enum islet_primitive_kind {
    ISLET_PRIMITIVE_SPHERE,     /* size: the radius */
    ISLET_PRIMITIVE_BOX,        /* half of each side */
    ISLET_PRIMITIVE_CYLINDER,   /* the radius, and half the height */
    ISLET_PRIMITIVE_CONE,       /* the radius of its base, and half the height; its tip is up */
    ISLET_PRIMITIVE_TORUS,      /* the major radius and the minor; it lies flat */
    ISLET_PRIMITIVE_HALF_SPACE, /* none: it is everything below the centre */
} islet_primitive_kind;

/* A shape of the edit lines. Each number is within +/-100000, and no size is negative. */
typedef struct islet_primitive {
    islet_primitive_kind kind;
    float centre[3];
    float size[3];
    float rotation[3]; /* degrees about X, then Y, then Z, anticlockwise from the positive end */
} islet_primitive;

/* [edits] Changes each voxel whose centre is inside the shape. Carving ignores `what`, and the
 * other modes refuse air. */
bool islet_world_edit_primitive(islet_world *world, islet_edit_mode mode,
                                const islet_primitive *shape, islet_voxel what, islet_error *error);

typedef struct islet_shape {
    /* Positive inside and negative outside. It need have no derivative. NaN or infinity is an
     * error. It is called only on the editing thread. */
    float (*field)(const void *context, const float point[3]);
    const void *context;
    float min[3], max[3]; /* no voxel outside these is changed; they may be infinite */
} islet_shape;

/* [edits] The same for a shape of your own, in a plain colour. */
bool islet_world_edit(islet_world *world, islet_edit_mode mode, const islet_shape *shape,
                      uint32_t colour, islet_error *error);

/* [edits] The same, and much faster, for a field that is one sample for each of the world's voxels,
 * with X changing fastest, then Z, then Y. */
bool islet_world_edit_samples(islet_world *world, islet_edit_mode mode, const float *samples,
                              uint32_t colour, islet_error *error);

/* ---- Edit lines ---- */

/* [edits] Applies edit lines, such as "blast 64 20 64 8": see docs/edits.md. If any line is bad,
 * none is applied: so too if a model misses the world, or the colours do not fit. Only a lack of
 * memory leaves them partly done. */
bool islet_world_apply(islet_world *world, const char *lines, islet_error *error);

/* A world that `place` lines may name. */
typedef struct islet_named_model {
    const char *name;
    const islet_world *model;
} islet_named_model;

typedef struct islet_apply_desc {
    const islet_named_model *models; /* NULL only with a count of 0 */
    int model_count;
    bool open_files;         /* for any other name, as islet_world_apply() does */
    islet_progress progress; /* cancelling keeps the edits so far, and stops what is falling */
    uint64_t reserved[12];
} islet_apply_desc;

/* [any] */
islet_apply_desc islet_apply_defaults(void);

/* [edits] The same, but by default it opens no file, which suits text from other people. `desc`
 * may be NULL. docs/library.md says what bounds its time and memory. */
bool islet_world_apply_with(islet_world *world, const char *lines, const islet_apply_desc *desc,
                            islet_error *error);

/* ---- Smooth surfaces ---- */

/* [edits] Gives a world the data that smooth surfaces are made from, out of its generator or its
 * heightmap, and makes every later edit exact. Without it they are guessed from the voxels. */
bool islet_world_smooth(islet_world *world, islet_error *error);

/* [edits] The same. `progress` may be NULL. Cancelling leaves the voxels as they were. */
bool islet_world_smooth_with(islet_world *world, const islet_progress *progress,
                             islet_error *error);

/* ---- Undo ---- */

/* Records every change to one world's voxels, whatever makes it. */
typedef struct islet_history islet_history;

/* [edits] It borrows the world for as long as it lives, and a world has one at a time. Past
 * `byte_limit` it forgets its oldest steps, though never the newest; 0 means 256 MB. */
islet_history *islet_history_create(islet_world *world, size_t byte_limit, islet_error *error);

/* [edits] [last] */
void islet_history_destroy(islet_history *steps);

/* [edits] Changes from now on belong to a new step. One that changes nothing is not kept. */
void islet_history_begin(islet_history *steps);

/* [edits] Each is false if there is no such step. A new change drops the steps left to redo. */
bool islet_history_undo(islet_history *steps);
bool islet_history_redo(islet_history *steps);

#ifdef __cplusplus
}
#endif
