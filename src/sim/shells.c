/* Shells: their flight, and the rays that find what they hit among the voxels and the bodies. */
#include "sim/simulation.h"

#include "base/error.h"
#include "world/ray.h"

#include <string.h>

/* So that gravity always wins, and every shell comes down. */
enum { STRONGEST_WIND = ISLET_SHELL_GRAVITY - 10, FASTEST_SHELL = 10000 };

/* ---- Rays ---- */

static void describe_in_world(islet_hit *hit, const rigid_transform *to_world) {
    cell at = cell_holding(transform_point(to_world, centre_of_cell(cell_from(hit->voxel))));
    vec3s normal = glms_mat3_mulv(
        to_world->basis, VEC3((float)hit->normal[0], (float)hit->normal[1], (float)hit->normal[2]));
    int nearest = 0;
    for (int i = 0; i < 3; i++) {
        hit->voxel[i] = at.axis[i];
        hit->normal[i] = 0;
        nearest = fabsf(normal.raw[i]) > fabsf(normal.raw[nearest]) ? i : nearest;
    }
    hit->normal[nearest] = (normal.raw[nearest] > 0) - (normal.raw[nearest] < 0);
}

/* `found` is whether `hit` has something of the world's already. */
static bool cast_at_bodies(const islet_sim *self, vec3s origin, vec3s direction, float reach,
                           uint32_t ignored, bool found, islet_hit *hit, uint32_t *struck) {
    *struck = 0;
    for (size_t i = 0; i < self->bodies.list.count; i++) {
        const body *one = self->bodies.list.items[i];
        rigid_transform to_world = body_transform(one), to_body = transform_inverse(&to_world);
        vec3s start = transform_point(&to_body, origin),
              way = glms_mat3_mulv(to_body.basis, direction);
        if (one->id == ignored ||
            !islet_world_cast(one->shape, start.raw, way.raw, found ? hit->distance : reach, hit))
            continue;
        describe_in_world(hit, &to_world);
        *struck = one->id;
        found = true;
    }
    return found;
}

bool islet_sim_cast(const islet_sim *sim, const float origin[3], const float direction[3],
                    float reach, islet_hit *hit, uint32_t *body_id) {
    uint32_t unwanted;
    bool found = islet_world_cast(sim->world, origin, direction, reach, hit);
    return cast_at_bodies(sim, vec3_from(origin), vec3_from(direction), reach, 0, found, hit,
                          body_id ? body_id : &unwanted);
}

static int clear_side(const void *world, cell at) {
    return !is_ground_at(world, at);
}

/* As islet_world_cast() with a reach of 1, but on through liquids. Then it gives only the distance.
 */
static bool cast_at_ground(const islet_world *world, vec3s origin, vec3s way, islet_hit *hit) {
    if (!islet_world_cast(world, origin.raw, way.raw, 1, hit))
        return false;
    if (is_ground_at(world, cell_from(hit->voxel)))
        return true;
    ray line = ray_from(origin.raw, way.raw);
    ray_hit bed;
    bool found = ray_walk(&line, world->size, 1, clear_side, world, &bed);
    hit->distance = found ? bed.time : 1;
    return found;
}

/* ---- Flight ---- */

/* A near shot is flat, and can be threaded through a tunnel. A far one is lobbed. */
islet_shell islet_shell_aimed(const float from[3], const float to[3], float radius) {
    vec3s way = glms_vec3_sub(vec3_from(to), vec3_from(from));
    float seconds = 0.08f + 0.075f * sqrtf(min_float(glms_vec3_norm(way), 900));
    vec3s velocity = glms_vec3_divs(way, seconds);
    velocity.y += ISLET_SHELL_GRAVITY * seconds / 2;
    velocity = vec3_limited(velocity, FASTEST_SHELL - 1);
    return (islet_shell){
        {from[0], from[1], from[2]}, {velocity.x, velocity.y, velocity.z}, .radius = radius};
}

static islet_flight fly(const islet_sim *self, islet_shell *fired, uint32_t *struck) {
    vec3s position = vec3_from(fired->position), way;
    for (int i = 0; i < 3; i++) {
        float pull = fired->wind[i] - (i == 1 ? (float)ISLET_SHELL_GRAVITY : 0);
        way.raw[i] = fired->velocity[i] * TICK + pull * TICK * TICK / 2;
        fired->velocity[i] += pull * TICK;
    }
    islet_hit hit = {.distance = 1};
    bool has_hit = cast_at_ground(self->world, position, way, &hit);
    has_hit = cast_at_bodies(self, position, way, 1, fired->ignored_body, has_hit, &hit, struck);
    position = vec3_muladd(position, way, hit.distance);
    memcpy(fired->position, position.raw, sizeof fired->position);
    if (has_hit)
        return ISLET_SHELL_HIT;
    return position.y >= 0 || fired->velocity[1] >= 0 ? ISLET_SHELL_FLYING : ISLET_SHELL_LOST;
}

islet_flight islet_sim_trace(const islet_sim *sim, islet_shell *shell) {
    uint32_t struck;
    return fly(sim, shell, &struck);
}

static bool check_shell(const islet_shell *shell, islet_error *error) {
    if (!is_in_range(shell->position) || !(shell->radius > 0 && shell->radius <= LARGEST_PART))
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "a shell's radius must be above 0, and it and its position within +/-%d",
                    LARGEST_PART);
    return (glms_vec3_norm(vec3_from(shell->velocity)) <= FASTEST_SHELL &&
            glms_vec3_norm(vec3_from(shell->wind)) <= STRONGEST_WIND) ||
           fail(error, ISLET_ERROR_LIMIT, "a shell's speed is at most %d, and its wind at most %d",
                FASTEST_SHELL, STRONGEST_WIND);
}

bool islet_sim_fire(islet_sim *sim, const islet_shell *shell, islet_error *error) {
    if (!check_shell(shell, error) || !sim_check_room(sim, error))
        return false;
    if (sim->shell_count == ISLET_MAX_SHELLS)
        return fail(error, ISLET_ERROR_LIMIT, "%d shells are in the air already", ISLET_MAX_SHELLS);
    sim_forget_withdrawn(sim);
    sim->shells[sim->shell_count++] = *shell;
    return true;
}

bool islet_sim_recall(islet_sim *sim, uint32_t tag) {
    int count = sim->shell_count;
    sim->shell_count = 0;
    for (int i = 0; i < count; i++)
        if (sim->shells[i].tag != tag)
            sim->shells[sim->shell_count++] = sim->shells[i];
    return sim->shell_count < count;
}

static bool report(islet_sim *self, const islet_shell *fired, islet_event_kind kind, vec3s at) {
    islet_event happened = event_at(kind, at, fired->radius);
    happened.speed = glms_vec3_norm(vec3_from(fired->velocity));
    happened.tag = fired->tag;
    return effects_report(&self->effects, happened);
}

/* Whether the first voxel on the way is liquid. If so, `to` is brought back to there. */
static bool enters_liquid(const islet_world *world, vec3s from, vec3s *to) {
    vec3s way = glms_vec3_sub(*to, from);
    islet_hit hit;
    if (!world->palette.has_liquid || !islet_world_cast(world, from.raw, way.raw, 1, &hit) ||
        is_ground_at(world, cell_from(hit.voxel)))
        return false;
    *to = vec3_muladd(from, way, hit.distance);
    return true;
}

/* Sparks in the air, and a splash where it goes into a lake or the sea. */
static bool leave_wake(islet_sim *self, const islet_shell *fired, vec3s from) {
    vec3s to = vec3_from(fired->position);
    if (is_under_sea(self->world, from) || is_liquid(self->world, voxel_holding(self->world, from)))
        return true;
    particles_emit_trail(&self->effects.particles, from, 1.2f * shell_size(fired));
    if (enters_liquid(self->world, from, &to) && !is_under_sea(self->world, to))
        return report(self, fired, ISLET_EVENT_SPLASH, to);
    if (!is_under_sea(self->world, to))
        return true;
    float surface = sea_surface(self->world);
    vec3s at = glms_vec3_lerp(from, to, (from.y - surface) / (from.y - to.y));
    return report(self, fired, ISLET_EVENT_SPLASH, VEC3(at.x, surface, at.z));
}

bool sim_fly_shells(islet_sim *self) {
    int flying = 0;
    bool fine = true;
    for (islet_shell *fired = self->shells; fired < self->shells + self->shell_count; fired++) {
        vec3s from = vec3_from(fired->position);
        stroke burst = {STROKE_BLAST, ISLET_CARVE, .where.radius = fired->radius,
                        .tag = fired->tag};
        islet_flight flight = fly(self, fired, &burst.body);
        memcpy(burst.where.centre, fired->position, sizeof burst.where.centre);
        fine &= leave_wake(self, fired, from);
        if (flight == ISLET_SHELL_HIT)
            sim_enqueue(self, burst);
        else if (flight == ISLET_SHELL_LOST)
            fine &= report(self, fired, ISLET_EVENT_LOST, vec3_from(fired->position));
        else
            self->shells[flying++] = *fired;
    }
    self->shell_count = flying;
    return fine;
}
