/* A tick of the bodies: find the contacts, add the water's forces, let the solver move them, and
 * sweep each from where it was so that none passes through the ground. A body is at rest when it
 * has gone nowhere for a while, whatever small velocities the solver leaves it. */
#include "sim/bodies.h"

#include "sim/collider.h"
#include "sim/voxelise.h"

#include <string.h>

enum {
    TICKS_TO_REST = 30,
    TICKS_TO_NOTICE = 10, /* in which a resting body would visibly fall, if the ground had gone */
    TICKS_BETWEEN_THUDS = 20,
    /* A body that has got no lower for the first, or has moved for the second, starts to tire. */
    TICKS_TO_ROCK = ISLET_TICKS_PER_SECOND,
    TICKS_TO_ROLL = 10 * ISLET_TICKS_PER_SECOND,
    TICKS_TO_FREEZE = 40 * ISLET_TICKS_PER_SECOND,
    VOXELS_LANDED_PER_TICK = 10000, /* about two milliseconds' worth */
};

static const float REST_DISTANCE = 0.2f;
static const float SLOWEST_THUD = 10, SLOWEST_SPLASH = 8, WIDEST_SPLASH = 14;

/* Shares of its speed that a body loses in a second. The sea's is for one as dense as water. */
static const float ROLLING_DRAG = 0.25f, SEA_DRAG = 3;

/* Of rolling friction, in voxels, for each second that a body has been tiring. */
static const float TIRING = 0.6f;

/* ---- The list ---- */

void bodies_free(body_set *self) {
    for (size_t i = 0; i < self->list.count; i++)
        body_destroy(self->list.items[i]);
    solver_destroy(self->solver);
    memory_free(self->list.items);
    memory_free(self->touching.items);
    memory_free(self->grains.items);
}

bool bodies_add(body_set *self, body *made) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    if (!made || !APPEND(&self->world->engine->memory, self->list, made)) {
        body_destroy(made);
        return false;
    }
    made->id = ++self->last_id;
    made->is_frozen = self->list.count > ISLET_MAX_BODIES;
    body_wake(made);
    float surface = body_water_surface(made, self->world, 0);
    made->is_wet = surface > 0 && made->state.pose.position.y < surface;
    return true;
}

void bodies_remove(body_set *self, size_t index) {
    body **items = self->list.items;
    vec3s at = items[index]->state.pose.position;
    for (size_t i = 0; i < self->list.count; i++) /* they may have lain on it */
        if (glms_vec3_distance(items[i]->state.pose.position, at) <
            items[i]->reach + items[index]->reach)
            items[i]->ground_revision = 0;
    body_destroy(items[index]);
    self->list.count--;
    memmove(items + index, items + index + 1, (self->list.count - index) * sizeof(body *));
}

size_t bodies_find(const body_set *self, uint32_t id) {
    size_t index = 0;
    while (index < self->list.count && self->list.items[index]->id != id)
        index++;
    return index;
}

bool bodies_have_room(const body_set *self, size_t voxel_count) {
    for (size_t i = 0; i < self->list.count; i++)
        voxel_count += (size_t)self->list.items[i]->voxel_count;
    return self->list.count < ISLET_MAX_BODIES && voxel_count <= ISLET_MAX_VOXELS_IN_BODIES;
}

int bodies_count_pieces(const body_set *self) {
    int count = 0;
    for (size_t i = 0; i < self->list.count; i++)
        count += !self->list.items[i]->is_permanent;
    return count;
}

/* ---- Rest ---- */

void body_wake(body *self) {
    self->ticks_at_rest = self->ticks_awake = self->tick_of_lowest = 0;
    self->lowest = self->state.pose.position.y;
}

static bool is_resting(const body *self) {
    return self->is_frozen || self->ticks_at_rest >= TICKS_TO_REST;
}

static uint64_t revision_round(const islet_world *world, const body *one) {
    region chunks = world_chunks_over(world, body_bounds(one, &one->state.pose));
    uint64_t latest = 1;
    FOR_EACH_CELL (position, chunks) {
        uint64_t revision = world_chunk(world, position)->revision;
        latest = revision > latest ? revision : latest;
    }
    return latest;
}

bool body_is_asleep(const body *self, const islet_world *world) {
    return self->is_frozen ||
           (is_resting(self) && self->ground_revision == revision_round(world, self));
}

bool bodies_are_moving(const body_set *self) {
    for (size_t i = 0; i < self->list.count; i++)
        if (!body_is_asleep(self->list.items[i], self->world))
            return true;
    return false;
}

static void judge_rest(body_set *self, body *one) {
    uint64_t revision = revision_round(self->world, one);
    if (revision != one->ground_revision && one->is_permanent)
        body_wake(one);
    else if (revision != one->ground_revision)
        one->ticks_at_rest = min_int(one->ticks_at_rest, TICKS_TO_REST - TICKS_TO_NOTICE);
    one->ground_revision = revision;
    one->ticks_at_rest = min_int(one->ticks_at_rest + 1, TICKS_TO_REST);
    if (pose_travel(&one->anchor, &one->state.pose, one->reach) > REST_DISTANCE) {
        one->anchor = one->state.pose;
        one->ticks_at_rest = 0;
    }
    one->ticks_awake = min_int(one->ticks_awake + !is_resting(one), TICKS_TO_FREEZE);
    if (one->state.pose.position.y < one->lowest - REST_DISTANCE / 2) {
        one->lowest = one->state.pose.position.y;
        one->tick_of_lowest = one->ticks_awake;
    }
    if (one->ticks_awake == TICKS_TO_FREEZE && !one->is_permanent) {
        one->is_frozen = true;
        self->overdue++;
    }
}

/* A heap is bodies that touch. Unrest spreads through it, a contact further in each round. */
static void mark_heaps_at_rest(body_set *self, int count) {
    body **items = self->list.items;
    for (int i = 0; i < count; i++)
        items[i]->heap_is_resting = is_resting(items[i]);
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (size_t i = (size_t)count; i < self->touching.count; i++) {
            const manifold *pair = &self->touching.items[i];
            body *first = items[pair->first], *second = items[pair->second];
            if (pair->count > 0 && first->heap_is_resting != second->heap_is_resting) {
                first->heap_is_resting = second->heap_is_resting = false;
                has_spread = true;
            }
        }
    }
}

/* ---- Forces ---- */

/* Archimedes' principle, for each buoy. Returns the volume that is under water. */
static float add_buoyancy(body *one, float surface) {
    rigid_transform to_world = body_transform(one);
    float height = 0, sunk = 0;
    for (int i = 0; i < 3; i++)
        height += fabsf(to_world.basis.col[i].y) *
                  max_float((float)(one->shape->size.axis[i] - 2) / BUOYS_ACROSS, 1);
    for (const buoy *block = one->buoys; block < one->buoys + BUOY_COUNT; block++) {
        vec3s at = transform_point(&to_world, block->centre);
        float volume = block->volume * clamp((surface - at.y) / height + 0.5f, 0, 1);
        vec3s lift = VEC3(0, volume * ISLET_BODY_GRAVITY, 0);
        vec3s arm = glms_vec3_sub(at, one->state.pose.position);
        one->state.force = glms_vec3_add(one->state.force, lift);
        one->state.torque = glms_vec3_add(one->state.torque, glms_vec3_cross(arm, lift));
        sunk += volume;
    }
    return sunk;
}

static bool report(body_set *self, const body *one, islet_event happened, float speed) {
    happened.body = one->id;
    happened.speed = speed;
    return effects_report(self->effects, happened);
}

/* Drag divides the speed, and so can never reverse it. */
static bool add_forces(body_set *self, body *one, bool is_grounded) {
    rigid_state *state = &one->state;
    state->force = state->torque = VEC3(0, 0, 0);
    float surface = body_water_surface(one, self->world, (int)one->reach + 1),
          sinking = -state->velocity.y;
    bool is_near_water = surface > 0 && state->pose.position.y - one->reach < surface;
    float sunk = is_near_water ? add_buoyancy(one, surface) : 0;
    int tired = max_int(one->ticks_awake - one->tick_of_lowest - TICKS_TO_ROCK,
                        one->ticks_awake - TICKS_TO_ROLL);
    state->rolling_friction = TIRING * TICK * (float)max_int(tired, 0);
    float drag = SEA_DRAG * sunk / state->mass;
    state->velocity = glms_vec3_divs(state->velocity, 1 + drag * TICK);
    state->spin = glms_vec3_divs(state->spin, 1 + (drag + (is_grounded ? ROLLING_DRAG : 0)) * TICK);

    bool splashes = sunk > 0 && !one->is_wet && sinking > SLOWEST_SPLASH;
    one->is_wet = sunk > 0;
    vec3s at = VEC3(state->pose.position.x, surface, state->pose.position.z);
    return !splashes ||
           report(self, one, event_at(ISLET_EVENT_SPLASH, at, min_float(one->reach, WIDEST_SPLASH)),
                  sinking);
}

/* A manifold's first contact is its most urgent. */
static bool notice_thud(body_set *self, body *one, const manifold *ground) {
    const contact *hit = &ground->contacts[0];
    one->ticks_until_thud = max_int(one->ticks_until_thud - 1, 0);
    if (ground->count == 0 || hit->closing_speed < SLOWEST_THUD || one->ticks_until_thud > 0)
        return true;
    one->ticks_until_thud = TICKS_BETWEEN_THUDS;
    return report(self, one, event_at(ISLET_EVENT_LANDING, hit->position, one->reach),
                  hit->closing_speed);
}

/* ---- A tick ---- */

typedef struct tick_work {
    body_set *set;
    int count;
    rigid_state *states[ISLET_MAX_BODIES]; /* NULL where the body is frozen */
    rigid_pose before[ISLET_MAX_BODIES];
} tick_work;

/* The broad phase. With so few bodies, trying every pair of boxes takes microseconds. */
static bool list_pairs(const tick_work *work) {
    body_set *self = work->set;
    allocator *memory = &self->world->engine->memory;
    region bounds[ISLET_MAX_BODIES];
    self->touching.count = 0;
    for (int i = 0; i < work->count; i++) {
        bounds[i] = work->states[i] ? body_bounds(self->list.items[i], &work->states[i]->pose)
                                    : (region){0};
        if (!APPEND(memory, self->touching, (manifold){.first = i, .second = THE_GROUND}))
            return false;
    }
    for (int i = 0; i < work->count; i++)
        for (int k = i + 1; k < work->count; k++)
            if (!region_is_empty(region_overlap(bounds[i], bounds[k])) &&
                !APPEND(memory, self->touching, (manifold){.first = i, .second = k}))
                return false;
    return true;
}

static void find_contacts(void *context, int item, int worker) {
    (void)worker;
    const body_set *self = context;
    manifold *pair = &self->touching.items[item];
    const body *first = self->list.items[pair->first];
    if (pair->second != THE_GROUND)
        collide_bodies(first, self->list.items[pair->second], pair);
    else if (!first->is_frozen)
        collide_with_ground(first, self->world, pair);
}

static void sweep(void *context, int item, int worker) {
    (void)worker;
    const tick_work *work = context;
    body *one = work->set->list.items[item];
    if (one->is_frozen)
        return;
    body_limit_speed(one);
    one->state.pose =
        sweep_over_ground(one, work->set->world, &work->before[item], &one->state.pose);
}

bool bodies_tick(body_set *self) {
    if (!bodies_are_moving(self)) {
        for (size_t i = 0; i < self->list.count; i++)
            self->list.items[i]->heap_is_resting = true;
        return true;
    }
    islet_engine *engine = self->world->engine;
    tick_work work = {.set = self, .count = min_int((int)self->list.count, ISLET_MAX_BODIES)};
    for (int i = 0; i < work.count; i++) {
        body *one = self->list.items[i];
        work.states[i] = one->is_frozen ? NULL : &one->state;
        work.before[i] = one->state.pose;
    }
    if (!self->solver)
        self->solver = solver_create(&engine->memory);
    if (!self->solver || !list_pairs(&work))
        return false;
    parallel_for(engine->jobs, (int)self->touching.count, find_contacts, self);
    for (int i = 0; i < work.count; i++) {
        const manifold *ground = &self->touching.items[i];
        if (work.states[i] && !(notice_thud(self, self->list.items[i], ground) &&
                                add_forces(self, self->list.items[i], ground->count > 0)))
            return false;
    }
    if (!solver_step(self->solver, work.states, work.count, self->touching.items,
                     self->touching.count, TICK))
        return false;
    parallel_for(engine->jobs, work.count, sweep, &work);
    for (int i = 0; i < work.count; i++)
        if (work.states[i])
            judge_rest(self, self->list.items[i]);
    mark_heaps_at_rest(self, work.count);
    return true;
}

/* ---- Landing ---- */

void bodies_freeze(body_set *self) {
    for (size_t i = 0; i < self->list.count; i++)
        self->list.items[i]->is_frozen = !self->list.items[i]->is_permanent;
}

/* The lowest piece that may land; or the count. */
static size_t next_to_land(const body_set *self) {
    size_t best = self->list.count;
    int lowest = INT32_MAX;
    for (size_t i = 0; i < self->list.count; i++) {
        const body *one = self->list.items[i];
        if (!one->is_frozen)
            continue;
        int height =
            body_bounds(one, &one->state.pose).min.y + floor_to_int(one->state.pose.position.y);
        best = height < lowest ? i : best;
        lowest = min_int(height, lowest);
    }
    return best;
}

/* Those of a heap that must wait for another tick are frozen, so that its lower ones, which shift a
 * little as they become voxels, do not set them moving again. */
bool bodies_land(body_set *self) {
    for (size_t i = 0; i < self->list.count; i++) {
        body *one = self->list.items[i];
        one->is_frozen |=
            !one->is_permanent && one->heap_is_resting && body_is_asleep(one, self->world);
    }
    for (int landed = 0; landed < VOXELS_LANDED_PER_TICK;) {
        size_t index = next_to_land(self);
        if (index == self->list.count)
            break;
        body *one = self->list.items[index];
        landed += one->voxel_count;
        bool fine =
            voxelise(one, self->world, self->list.items, self->list.count, &self->grains) &&
            report(self, one, event_at(ISLET_EVENT_REST, one->state.pose.position, one->reach), 0);
        bodies_remove(self, index);
        if (!fine)
            return false;
    }
    return true;
}
