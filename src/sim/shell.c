#include "sim/shell.h"

static const float GRAVITY = 70, TICK = 1.0f / TICKS_PER_SECOND;

/* A near shot is flat, and can be threaded through a tunnel. A far one is lobbed. */
shell shell_aimed(vec3s from, vec3s to, float radius) {
    vec3s way = glms_vec3_sub(to, from);
    float seconds = 0.08f + 0.075f * sqrtf(min_float(glms_vec3_norm(way), 900));
    vec3s velocity = glms_vec3_divs(way, seconds);
    velocity.y += GRAVITY * seconds / 2;
    return (shell){from, velocity, radius};
}

shell_news shell_tick(shell *self, const islet_world *world) {
    vec3s way = glms_vec3_scale(self->velocity, TICK);
    way.y -= GRAVITY * TICK * TICK / 2;
    self->velocity.y -= GRAVITY * TICK;
    islet_hit hit = {.distance = 1};
    bool struck = islet_world_cast(world, self->position.raw, way.raw, 1, &hit);
    self->position = vec3_muladd(self->position, way, hit.distance);
    if (struck)
        return SHELL_HIT;
    return self->position.y < 0 && self->velocity.y < 0 ? SHELL_LOST : SHELL_FLYING;
}
