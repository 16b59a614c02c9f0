/* The fixed-step loop of a world in play: shells fly, strokes are applied in turn, and each one's
 * collapse runs. */
#include "sim/sandbox.h"

#include <string.h>

static const float BLAST_SPEED = 13, DIG_SPEED = 5; /* of the chips */

/* ---- Shells ---- */

static const float SHELL_GRAVITY = 70, TICK = 1.0f / TICKS_PER_SECOND;

/* A near shot is flat, and can be threaded through a tunnel. A far one is lobbed. */
shell shell_aimed(vec3s from, vec3s to, float radius) {
    vec3s way = glms_vec3_sub(to, from);
    float seconds = 0.08f + 0.075f * sqrtf(min_float(glms_vec3_norm(way), 900));
    vec3s velocity = glms_vec3_divs(way, seconds);
    velocity.y += SHELL_GRAVITY * seconds / 2;
    return (shell){from, velocity, radius};
}

shell_status shell_tick(shell *self, const islet_world *world) {
    vec3s way = glms_vec3_scale(self->velocity, TICK);
    way.y -= SHELL_GRAVITY * TICK * TICK / 2;
    self->velocity.y -= SHELL_GRAVITY * TICK;
    islet_hit hit = {.distance = 1};
    bool struck = islet_world_cast(world, self->position.raw, way.raw, 1, &hit);
    self->position = vec3_muladd(self->position, way, hit.distance);
    if (struck)
        return SHELL_HIT;
    return self->position.y < 0 && self->velocity.y < 0 ? SHELL_LOST : SHELL_FLYING;
}

/* ---- The sandbox ---- */

sandbox *sandbox_create(islet_world *world, bool gravity) {
    sandbox *self = NEW(&world->engine->memory, sandbox);
    if (!self)
        return NULL;
    self->world = world;
    self->history = history_create(world, HISTORY_BYTES);
    self->collapse = gravity ? collapse_create(world) : NULL;
    if (self->history && (self->collapse || !gravity))
        return self;
    sandbox_destroy(self);
    return NULL;
}

void sandbox_destroy(sandbox *self) {
    if (!self)
        return;
    history_destroy(self->history);
    collapse_destroy(self->collapse);
    memory_free(self);
}

static void launch(sandbox *self, shell fired) {
    if (self->shell_count < MAX_SHELLS)
        self->shells[self->shell_count++] = fired;
}

static void enqueue(sandbox *self, stroke change) {
    if (self->waiting_count < MAX_WAITING)
        self->waiting[self->waiting_count++] = change;
}

static void forget_withdrawn(sandbox *self) {
    self->withdrawn_count = self->steps_undone = 0;
}

void sandbox_fire(sandbox *self, shell fired) {
    forget_withdrawn(self);
    launch(self, fired);
}

void sandbox_stroke(sandbox *self, stroke change) {
    forget_withdrawn(self);
    enqueue(self, change);
}

static bool is_collapsing(const sandbox *self) {
    return self->collapse && !collapse_is_still(self->collapse);
}

bool sandbox_is_settled(const sandbox *self) {
    return self->waiting_count == 0 && !is_collapsing(self);
}

bool sandbox_has_landed(const sandbox *self) {
    return sandbox_is_settled(self) && self->shell_count == 0;
}

bool sandbox_is_quiet(const sandbox *self) {
    return sandbox_has_landed(self) && self->particles.count == 0;
}

static bool make_next_stroke(sandbox *self, islet_error *error) {
    static const islet_edit_mode modes[] = {
        [TOOL_DIG] = ISLET_CARVE, [TOOL_BUILD] = ISLET_ADD, [TOOL_PAINT] = ISLET_PAINT};
    assert(self->waiting_count > 0 && !is_collapsing(self));
    stroke next = self->waiting[0];
    self->waiting_count--;
    memmove(self->waiting, self->waiting + 1, (size_t)self->waiting_count * sizeof next);
    self->latest = next;
    history_begin(self->history);
    if (next.tool == TOOL_DIG)
        particles_emit_chips(&self->particles, self->world, next.where, DIG_SPEED);
    if (next.tool != TOOL_SHELL)
        return brush_apply(self->world, modes[next.tool], next.where, next.what, self->collapse,
                           error);
    particles_emit_chips(&self->particles, self->world, next.where, BLAST_SPEED);
    particles_emit_blast(&self->particles, self->world, next.where);
    return blast(self->world, next.where, self->collapse, error);
}

static float shell_size(const shell *fired) {
    return 0.2f * sqrtf(fired->radius);
}

/* Sparks in the air, and a splash where it goes into the sea. */
static void leave_wake(sandbox *self, const shell *fired, vec3s from) {
    if (is_under_sea(self->world, from))
        return;
    particles_emit_trail(&self->particles, from, 1.2f * shell_size(fired));
    if (!is_under_sea(self->world, fired->position))
        return;
    float surface = sea_surface(self->world);
    vec3s at =
        glms_vec3_lerp(from, fired->position, (from.y - surface) / (from.y - fired->position.y));
    particles_emit_splash(&self->particles, (sphere){{at.x, surface, at.z}, fired->radius});
}

static void fly_shells(sandbox *self) {
    int flying = 0;
    for (shell *fired = self->shells; fired < self->shells + self->shell_count; fired++) {
        vec3s from = fired->position;
        shell_status status = shell_tick(fired, self->world);
        leave_wake(self, fired, from);
        vec3s at = fired->position;
        if (status == SHELL_HIT)
            enqueue(self, (stroke){.tool = TOOL_SHELL, {{at.x, at.y, at.z}, fired->radius}});
        if (status == SHELL_FLYING)
            self->shells[flying++] = *fired;
    }
    self->shell_count = flying;
}

static bool tick(sandbox *self, islet_error *error) {
    fly_shells(self);
    particles_tick(&self->particles, self->world);
    if (is_collapsing(self)) {
        bool ran = self->waiting_count > 0 ? collapse_hurry(self->collapse, error)
                                           : collapse_tick(self->collapse, error);
        if (!ran)
            return false;
    }
    return self->waiting_count == 0 || is_collapsing(self) || make_next_stroke(self, error);
}

bool sandbox_advance(sandbox *self, double seconds, islet_error *error) {
    self->accumulator += seconds * TICKS_PER_SECOND;
    int ticks = (int)self->accumulator;
    self->accumulator -= ticks;
    while (ticks-- > 0)
        if (!tick(self, error))
            return false;
    return true;
}

bool sandbox_hurry(sandbox *self, islet_error *error) {
    if (is_collapsing(self))
        return collapse_hurry(self->collapse, error);
    if (self->waiting_count > 0)
        return make_next_stroke(self, error);
    fly_shells(self);
    return true;
}

float sandbox_progress(const sandbox *self) {
    return is_collapsing(self) ? collapse_progress(self->collapse) : 1;
}

void sandbox_stop(sandbox *self) {
    while (!sandbox_has_landed(self))
        if (is_collapsing(self))
            collapse_stop(self->collapse);
        else
            sandbox_hurry(self, NULL);
}

static void withdraw(sandbox *self, withdrawal taken) {
    assert(self->withdrawn_count < COUNT_OF(self->withdrawn));
    self->withdrawn[self->withdrawn_count++] = taken;
    self->steps_undone = 0;
}

bool sandbox_undo(sandbox *self) {
    if (self->shell_count > 0) {
        withdraw(self, (withdrawal){true, .fired = self->shells[--self->shell_count]});
    } else if (self->waiting_count > 0) {
        withdraw(self, (withdrawal){.change = self->waiting[--self->waiting_count]});
    } else if (is_collapsing(self)) {
        collapse_stop(self->collapse);
        history_roll_back(self->history);
        withdraw(self, (withdrawal){.change = self->latest});
    } else if (history_undo(self->history)) {
        self->steps_undone++;
    } else {
        return false;
    }
    return true;
}

bool sandbox_redo(sandbox *self) {
    if (self->steps_undone > 0 || self->withdrawn_count == 0) {
        self->steps_undone = max_int(self->steps_undone - 1, 0);
        return !is_collapsing(self) && history_redo(self->history);
    }
    withdrawal taken = self->withdrawn[--self->withdrawn_count];
    if (taken.was_flying)
        launch(self, taken.fired);
    else
        enqueue(self, taken.change);
    return true;
}

bool sandbox_begin_edit(sandbox *self, islet_error *error) {
    while (!sandbox_is_settled(self))
        if (!sandbox_hurry(self, error))
            return false;
    forget_withdrawn(self);
    history_begin(self->history);
    return true;
}

void sandbox_show(sandbox *self, vec3s ambient, islet_frame *frame) {
    _Static_assert((int)MAX_SHELLS <= SPARE_BOXES, "each shell has a box");
    particles_show(&self->particles, ambient, &self->picture, frame);
    for (const shell *fired = self->shells; fired < self->shells + self->shell_count; fired++) {
        vec3s at = fired->position;
        float half = shell_size(fired);
        self->picture.boxes[frame->box_count++] =
            (islet_box){{at.x, at.y, at.z}, {half, half, half}, 0xff30343c};
    }
}
