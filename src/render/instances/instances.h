/* A frame's instances, as every renderer takes them. The CPU draws them by casting rays through
 * their models' grids, so that one costs what it covers, whatever its number of voxels. */
#pragma once

#include "render/cpu/raster.h"
#include "render/instances/model_cache.h"
#include "render/photo/bvh.h"

/* Nothing of an instance is drawn nearer to the eye than this. */
#define NEAREST_INSTANCE_DEPTH 0.01f

/* Its own space is its model's; or if all of that lies in one brick, the brick's. */
typedef struct placed_instance {
    const cached_model *model;
    cell start;            /* the voxel of the model at which its own space starts */
    vec3s origin, axes[3]; /* of its own space, in the world. The axes are of unit length */
    float scale;
    region bounds;   /* of its voxels, in its own space */
    region box;      /* round those, in the world */
    bool has_bricks; /* it is not all in one */
    uint32_t cells;  /* where in the pool its grid of bricks starts, or else its one brick */
    bool has_grain;
    cell grain_origin; /* added to a voxel's place, for its grain */
    int number;        /* in the frame */
    float distance;    /* from the eye to its box */
} placed_instance;

/* A zeroed one is empty. */
typedef struct instance_set {
    model_cache cache;
    LIST(placed_instance) placed; /* those with any voxels, the nearest to the eye first */
    region box;                   /* round them all */
    bool has_finishes;            /* some may glow or shine */
    bvh tree;                     /* once it is built; an item's link is its index in `placed` */
} instance_set;

bool instances_check(const islet_frame *frame, islet_error *error);

/* For a frame that has been checked. Each is moved by `shift`. After this no model is read. */
bool instances_place(instance_set *set, islet_engine *engine, const islet_frame *frame, vec3s eye,
                     vec3s shift, islet_error *error);

/* For rays that may go anywhere. False when out of memory. */
bool instances_build_tree(instance_set *set);
void instances_free(instance_set *set);

/* A direction, or an offset from its origin, in its own space. */
static inline vec3s instance_direction(const placed_instance *instance, vec3s direction) {
    vec3s turned;
    for (int i = 0; i < 3; i++)
        turned.raw[i] = glms_vec3_dot(instance->axes[i], direction) / instance->scale;
    return turned;
}

static inline vec3s instance_position(const placed_instance *instance, vec3s position) {
    return instance_direction(instance, glms_vec3_sub(position, instance->origin));
}

/* Whether any of the faces that look one way may be turned toward an eye, in its own space. */
static inline bool instance_may_show(const placed_instance *instance, vec3s eye, int face) {
    int axis = face / 2;
    return face % 2 ? eye.raw[axis] > (float)instance->bounds.min.axis[axis]
                    : eye.raw[axis] < (float)instance->bounds.max.axis[axis];
}

/* ---- On the screen ---- */

typedef struct instance_sprite {
    pixel_rectangle bounds;
    const placed_instance *instance;
    float least_depth; /* of its corners, in a camera's view */
} instance_sprite;

typedef LIST(instance_sprite) instance_sprites;

/* Lists those that a camera sees, in the set's order. False when out of memory. */
bool instances_in_view(const instance_set *set, const raster_camera *camera,
                       instance_sprites *sprites);
