/* What a blast throws: chips of what it removed, sparks and smoke. None of it changes the world. */
#pragma once

#include "base/vec.h"
#include "sim/blast.h"

typedef enum particle_kind { PARTICLE_CHIP, PARTICLE_SPARK, PARTICLE_SMOKE } particle_kind;

typedef struct particle {
    particle_kind kind;
    vec3s position, velocity;
    float size; /* half a chip's side, or a dot's radius */
    float age, lifetime;
    uint32_t colour;
} particle;

enum { MAX_PARTICLES = 3000 };

/* A zeroed one is empty. */
typedef struct particle_system {
    particle particles[MAX_PARTICLES];
    int count;
    int emitted; /* ever; each one's chances go by its number */
} particle_system;

/* Call it just before the sphere is carved. */
void particles_emit_chips(particle_system *self, const islet_world *world, sphere where,
                          float speed);
void particles_emit_flash(particle_system *self, sphere where);
void particles_emit_trail(particle_system *self, vec3s position, float size);

void particles_tick(particle_system *self, const islet_world *world);

/* Appends to the frame's counts. Each array must have room for MAX_PARTICLES more. */
void particles_show(const particle_system *self, islet_frame *frame, islet_box *boxes,
                    islet_point *points);
