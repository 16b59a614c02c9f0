/* Things in flight that change no voxel: chips, fire, smoke and spray. */
#pragma once

#include "sim/rows.h"
#include "world/cell_points.h"

#define TICK (1.0f / ISLET_TICKS_PER_SECOND) /* in seconds */

/* Points are drawn in this order, so that fire shows through smoke. */
typedef enum particle_kind {
    PARTICLE_CHIP,  /* a box that bounces */
    PARTICLE_FOAM,  /* a flat box on the sea */
    PARTICLE_SMOKE, /* or mist: it swells, rises and goes with the wind */
    PARTICLE_SPRAY,
    PARTICLE_FIRE,
    PARTICLE_EMBER,
    PARTICLE_FLASH, /* a point for a moment, and a light for longer */
    PARTICLE_KINDS,
} particle_kind;

typedef struct particle {
    particle_kind kind;
    vec3s position, velocity;
    float size; /* half a box's side, or a point's greatest radius */
    float age, lifetime;
    uint32_t colour; /* with a point's greatest opacity. What burns takes its colour from its age */
} particle;

/* Smoke covers many pixels, so it has a limit of its own. */
enum { MAX_PARTICLES = 3000, MAX_SMOKE = 120 };

#define PARTICLE_GRAVITY 60.0f

/* A zeroed one is empty. */
typedef struct particle_system {
    particle particles[MAX_PARTICLES]; /* the oldest first, unless it has been full */
    int count;
    uint32_t emitted; /* ever, and it wraps round; each one's chances go by its number */
} particle_system;

/* ---- Emitting ---- */

/* Call it just before the sphere is carved. */
void particles_emit_chips(particle_system *self, const islet_world *world, sphere where,
                          float speed);

/* A flash, then fire, embers and smoke; or under the sea, a plume of water. */
void particles_emit_blast(particle_system *self, const islet_world *world, sphere where);

/* Of something that has entered the sea at the sphere's centre. */
void particles_emit_splash(particle_system *self, sphere where);
void particles_emit_trail(particle_system *self, vec3s position, float size);

void particles_emit_chip(particle_system *self, vec3s position, vec3s velocity, float size,
                         uint32_t colour);

/* Where something heavy has struck the ground. */
void particles_emit_dust(particle_system *self, sphere where, uint32_t colour);

/* ---- Moving and showing ---- */

void particles_tick(particle_system *self, const islet_world *world);

static inline bool is_under_sea(const islet_world *world, vec3s point) {
    return world->sea_level > 0 && point.y < sea_surface(world);
}

typedef struct particle_picture {
    islet_box boxes[ISLET_MAX_BOXES];
    islet_point points[ISLET_MAX_POINTS];
    islet_light lights[ISLET_MAX_LIGHTS];
} particle_picture;

/* Adds as many as fit to the frame's boxes, points and lights, which must be those of `out`. A
 * point is not lit by the renderer, so `ambient` is the linear light that falls on smoke and spray.
 */
void particles_show(const particle_system *self, vec3s ambient, particle_picture *out,
                    islet_frame *frame);
