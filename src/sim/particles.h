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
typedef struct debris {
    particle particles[MAX_PARTICLES];
    int count;
    int thrown; /* ever; each one's chances go by its number */
} debris;

/* Call it just before the ball is carved. */
void debris_chip(debris *self, const islet_world *world, ball where, float speed);
void debris_flash(debris *self, ball where);
void debris_trail(debris *self, vec3s position, float size);

void debris_tick(debris *self, const islet_world *world);

/* Appends to the frame's counts. Each array must have room for MAX_PARTICLES more. */
void debris_show(const debris *self, islet_frame *frame, islet_box *boxes, islet_point *points);
