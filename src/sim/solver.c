/* Steps ODE's iterative solver. Contacts come from our own collider as joints, so there are no ODE
 * geoms or spaces. */
#include "sim/solver.h"

#include "base/os/thread.h"

#include <islet/islet.h>
#include <ode/ode.h>

enum { ITERATIONS = 12 };

static const float FRICTION = 0.7f, BOUNCE = 0.15f, SLOWEST_BOUNCE = 8;

/* An overlap this deep is left alone, so that a resting contact lasts from tick to tick. A deeper
 * one is undone no faster than this. */
static const float ALLOWED_OVERLAP = 0.04f, FASTEST_CORRECTION = 4;

/* ODE has globals: a count of its users, a scheduler, and the seed by which it shuffles contacts.
 * So simulations on different threads take turns at it, and each step starts from one seed. */
static mutex ode_lock = MUTEX_INITIALISER;

struct solver {
    allocator *memory;
    dWorldID world;
    dJointGroupID joints;
    LIST(dBodyID) bodies; /* as many as any step has had */
};

solver *solver_create(allocator *memory) {
    solver *self = NEW(memory, solver);
    if (!self)
        return NULL;
    mutex_lock(&ode_lock);
    bool is_ready = dInitODE2(0);
    mutex_unlock(&ode_lock);
    if (!is_ready) {
        memory_free(self);
        return NULL;
    }
    *self = (solver){.memory = memory, .world = dWorldCreate(), .joints = dJointGroupCreate(0)};
    dWorldSetGravity(self->world, 0, -ISLET_BODY_GRAVITY, 0);
    dWorldSetQuickStepNumIterations(self->world, ITERATIONS);
    dWorldSetQuickStepW(self->world, 1); /* over-relaxation makes a heap tremble */
    dWorldSetContactSurfaceLayer(self->world, ALLOWED_OVERLAP);
    dWorldSetContactMaxCorrectingVel(self->world, FASTEST_CORRECTION);
    return self;
}

void solver_destroy(solver *self) {
    if (!self)
        return;
    mutex_lock(&ode_lock);
    dJointGroupDestroy(self->joints);
    dWorldDestroy(self->world);
    dCloseODE();
    mutex_unlock(&ode_lock);
    memory_free(self->bodies.items);
    memory_free(self);
}

static void write_body(dBodyID body, const rigid_state *state) {
    const vec3s *inertia = state->inertia.col;
    const float *turn = state->pose.rotation;
    vec3s at = state->pose.position;
    dMass mass;
    dMassSetParameters(&mass, state->mass, 0, 0, 0, inertia[0].x, inertia[1].y, inertia[2].z,
                       inertia[0].y, inertia[0].z, inertia[1].z);
    dBodyEnable(body);
    dBodySetMass(body, &mass);
    dBodySetPosition(body, at.x, at.y, at.z);
    dBodySetQuaternion(body, (dQuaternion){turn[3], turn[0], turn[1], turn[2]});
    dBodySetLinearVel(body, state->velocity.x, state->velocity.y, state->velocity.z);
    dBodySetAngularVel(body, state->spin.x, state->spin.y, state->spin.z);
    dBodySetForce(body, state->force.x, state->force.y, state->force.z);
    dBodySetTorque(body, state->torque.x, state->torque.y, state->torque.z);
}

static vec3s vec3_from_ode(const dReal *parts) {
    return VEC3((float)parts[0], (float)parts[1], (float)parts[2]);
}

static void read_body(dBodyID body, rigid_state *state) {
    const dReal *turn = dBodyGetQuaternion(body);
    state->pose = (rigid_pose){vec3_from_ode(dBodyGetPosition(body)),
                               {(float)turn[1], (float)turn[2], (float)turn[3], (float)turn[0]}};
    state->velocity = vec3_from_ode(dBodyGetLinearVel(body));
    state->spin = vec3_from_ode(dBodyGetAngularVel(body));
}

static void add_joints(solver *self, const manifold *pair, float rolling_friction) {
    for (const contact *each = pair->contacts; each < pair->contacts + pair->count; each++) {
        dContact made = {
            .surface = {.mode = dContactApprox1 | dContactBounce |
                                (rolling_friction > 0 ? dContactRolling : 0),
                        .rho = rolling_friction,
                        .mu = FRICTION,
                        .bounce = BOUNCE,
                        .bounce_vel = SLOWEST_BOUNCE},
            .geom = {.pos = {each->position.x, each->position.y, each->position.z},
                     .normal = {each->normal.x, each->normal.y, each->normal.z},
                     .depth = each->depth},
        };
        dJointAttach(dJointCreateContact(self->world, self->joints, &made),
                     self->bodies.items[pair->first],
                     pair->second == THE_GROUND ? NULL : self->bodies.items[pair->second]);
    }
}

static bool step_from_one_seed(solver *self, float seconds) {
    mutex_lock(&ode_lock);
    unsigned long hosts_seed = dRandGetSeed();
    dRandSetSeed(1);
    bool stepped = dWorldQuickStep(self->world, seconds);
    dRandSetSeed(hosts_seed);
    mutex_unlock(&ode_lock);
    return stepped;
}

bool solver_step(solver *self, rigid_state *const *states, int count, const manifold *touching,
                 size_t manifold_count, float seconds) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    if (!LIST_RESERVE(self->memory, self->bodies, (size_t)count))
        return false;
    while (self->bodies.count < (size_t)count)
        self->bodies.items[self->bodies.count++] = dBodyCreate(self->world);
    for (int i = 0; i < (int)self->bodies.count; i++)
        if (i < count && states[i])
            write_body(self->bodies.items[i], states[i]);
        else
            dBodyDisable(self->bodies.items[i]);
    for (const manifold *pair = touching; pair < touching + manifold_count; pair++)
        if (pair->count > 0)
            add_joints(self, pair, states[pair->first]->rolling_friction);

    bool stepped = step_from_one_seed(self, seconds);
    dJointGroupEmpty(self->joints);
    for (int i = 0; stepped && i < count; i++)
        if (states[i])
            read_body(self->bodies.items[i], states[i]);
    return stepped;
}
