/* Rigid-body dynamics. The Open Dynamics Engine (ODE) does the work, and only solver.c knows that.
 * It is handed every body and contact in each step, and remembers nothing between them. */
#pragma once

#include "base/memory.h"
#include "sim/pose.h"

/* Masses are in voxels of water. */
typedef struct rigid_state {
    rigid_pose pose; /* of the centre of mass */
    vec3s velocity, spin;
    float mass;
    mat3s inertia;          /* about the centre of mass, along the body's own axes */
    float rolling_friction; /* a length: the most torque that a contact resists, over its force */
    vec3s force, torque;    /* for the next step, beside gravity */
} rigid_state;

static inline vec3s rigid_velocity_at(const rigid_state *self, vec3s point) {
    return glms_vec3_add(self->velocity,
                         glms_vec3_cross(self->spin, glms_vec3_sub(point, self->pose.position)));
}

typedef struct contact {
    vec3s position, normal; /* which pushes the first body */
    float depth;
    float closing_speed;
} contact;

enum { MAX_CONTACTS = 8, THE_GROUND = -1 };

/* Where two things touch. */
typedef struct manifold {
    int first, second; /* indices of bodies; the second may be THE_GROUND */
    int count;
    contact contacts[MAX_CONTACTS];
} manifold;

typedef struct solver solver;

/* NULL when out of memory. */
solver *solver_create(allocator *memory);
void solver_destroy(solver *self);

/* A NULL state takes no part, and no contact may be its. False when out of memory. */
bool solver_step(solver *self, rigid_state *const *states, int count, const manifold *touching,
                 size_t manifold_count, float seconds);
