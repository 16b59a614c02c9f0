/* Moving particles. Chips and embers bounce off the voxels, and the rest pass through them. */
#include "sim/particles.h"

static const float BOUNCE = 0.42f, GRIP = 0.72f, WATER_DRAG = 0.8f;

/* Where the air takes a puff, in its own radii a second: up, and to the east. */
static const vec3s DRAUGHT = {{0.3f, 0.22f, 0.08f}};

static const struct {
    float weight; /* a share of gravity */
    float drag;   /* the share of its speed through the air that it loses in a second */
    bool bounces, drifts;
} motions[PARTICLE_KINDS] = {
    [PARTICLE_CHIP] = {.weight = 1, .bounces = true},
    [PARTICLE_FOAM] = {.drag = 1.2f},
    [PARTICLE_SMOKE] = {.drag = 1.7f, .drifts = true},
    [PARTICLE_SPRAY] = {.weight = 1},
    [PARTICLE_FIRE] = {.drag = 5, .drifts = true},
    [PARTICLE_EMBER] = {.weight = 0.55f, .drag = 1.1f, .bounces = true},
};

/* One axis at a time, so that it slides along what it hits. One that is inside the ground, as some
 * are at the rim, flies on until it is out. */
static void bounce_along(particle *one, const islet_world *world) {
    bool buried = voxel_holding(world, one->position) != AIR;
    for (int i = 0; i < 3; i++) {
        vec3s ahead = one->position;
        float speed = one->velocity.raw[i];
        ahead.raw[i] += speed * TICK + copysignf(min_float(one->size, 0.45f), speed);
        if (buried || voxel_holding(world, ahead) == AIR) {
            one->position.raw[i] += speed * TICK;
        } else {
            one->velocity = glms_vec3_scale(one->velocity, GRIP);
            one->velocity.raw[i] = -BOUNCE * speed;
        }
    }
}

static void move(particle *one, const islet_world *world) {
    vec3s air = glms_vec3_scale(DRAUGHT, motions[one->kind].drifts ? one->size : 0);
    one->velocity = glms_vec3_lerp(one->velocity, air, motions[one->kind].drag * TICK);
    one->velocity.y -= motions[one->kind].weight * PARTICLE_GRAVITY * TICK;
    if (one->kind == PARTICLE_CHIP && is_under_sea(world, one->position))
        one->velocity = glms_vec3_scale(one->velocity, WATER_DRAG);
    if (motions[one->kind].bounces)
        bounce_along(one, world);
    else
        one->position = vec3_muladd(one->position, one->velocity, TICK);
}

/* The sea takes back spray, and puts out embers. */
static bool is_over(const particle *one, const islet_world *world) {
    bool drowns = one->kind == PARTICLE_SPRAY || one->kind == PARTICLE_EMBER;
    return one->age >= one->lifetime || (drowns && is_under_sea(world, one->position));
}

/* The order is kept, or overlapping puffs would flicker. */
void particles_tick(particle_system *self, const islet_world *world) {
    int kept = 0;
    for (particle *one = self->particles; one < self->particles + self->count; one++) {
        move(one, world);
        one->age += TICK;
        if (!is_over(one, world))
            self->particles[kept++] = *one;
    }
    self->count = kept;
}
