/* A rigid body of voxels: its shape, what follows from that, and its motion. */
#pragma once

#include "sim/solver.h"
#include "world/row_mask.h"

/* The voxels in one of 4 x 4 x 4 blocks of a shape, which the sea lifts as one. */
typedef struct buoy {
    vec3s centre;
    float volume;
} buoy;

enum { BUOYS_ACROSS = 4, BUOY_COUNT = BUOYS_ACROSS * BUOYS_ACROSS * BUOYS_ACROSS };

typedef struct body {
    uint32_t id;
    rigid_state state;

    /* The body's own coordinates are those of this world, which has a rim of air all round. */
    islet_world *shape;
    int voxel_count;
    float density;      /* 0 goes by its materials */
    vec3s centre;       /* of mass */
    float reach;        /* of its farthest corner from there */
    LIST(vec3s) probes; /* the centres of its exposed voxels */
    buoy buoys[BUOY_COUNT];

    cell home; /* where its shape's corner was in the world, which gives it its grain */

    bool is_permanent;
    islet_instance look; /* a permanent one's model, scale and pivot */
    vec3s look_pivot;    /* that pivot, in its own coordinates */

    /* Kept by bodies.c: */
    rigid_pose anchor; /* where it has been for `ticks_at_rest` */
    int ticks_at_rest;
    int ticks_awake; /* since it was last disturbed */
    float lowest;    /* that its centre has been since then */
    int tick_of_lowest;
    int ticks_until_thud;     /* so that one landing is one event */
    uint64_t ground_revision; /* of the chunks round it, when it last looked */
    bool is_wet, heap_is_resting;
    bool is_frozen; /* it moves no more, and waits to become voxels */
} body;

/* Relative to water's. */
float substance_density(substance what);

/* Whether these voxels are few enough, and near enough together. */
bool body_could_hold(const row_mask_list *rows);

/* A body, at rest, of a copy of some of a world's voxels. `place` is that world's pose about its
 * corner. NULL when out of memory. */
body *body_of_rows(const islet_world *source, const row_mask_list *rows, const rigid_pose *place,
                   float density);

body *body_of_desc(islet_engine *engine, const islet_body_desc *desc, islet_error *error);
void body_destroy(body *self);

/* From its own coordinates to the world's. */
static inline rigid_transform body_transform(const body *self) {
    return pose_transform(&self->state.pose, self->centre);
}

static inline bool body_is_buoyant(const body *self) {
    return self->state.mass < (float)self->voxel_count;
}

/* Of the sea, or of the lake that its centre is in or no more than `depth` above. It is below the
 * floor if there is neither. */
float body_water_surface(const body *self, const islet_world *world, int depth);

/* The world's voxels that it could touch at a pose. */
region body_bounds(const body *self, const rigid_pose *pose);

islet_instance body_instance(const body *self);

/* An impulse, and its moment about the centre of mass. */
void body_push(body *self, vec3s impulse, vec3s moment);

/* Holds its speed, and that of its rim as it spins, to what the collider can follow. */
void body_limit_speed(body *self);
