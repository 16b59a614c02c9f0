/* A shell in flight. */
#pragma once

#include "base/vec.h"
#include "sim/blast.h"

typedef struct shell {
    vec3s position, velocity;
    float radius; /* of its blast */
} shell;

typedef enum shell_news { SHELL_FLYING, SHELL_HIT, SHELL_LOST } shell_news;

/* Lobbed so that its arc passes through `to`. */
shell shell_aimed(vec3s from, vec3s to, float radius);

/* Flies for a tick, testing every voxel on the way. After a hit it lies where it struck. */
shell_news shell_tick(shell *self, const islet_world *world);
