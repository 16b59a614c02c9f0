#include "sim/sandbox.h"

#include <string.h>

static const float BLAST_SPEED = 13, DIG_SPEED = 5; /* of the chips */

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

void sandbox_fire(sandbox *self, shell fired) {
    if (self->shell_count < MAX_SHELLS)
        self->shells[self->shell_count++] = fired;
}

void sandbox_stroke(sandbox *self, stroke change) {
    if (self->waiting_count < MAX_WAITING)
        self->waiting[self->waiting_count++] = change;
}

static bool is_collapsing(const sandbox *self) {
    return self->collapse && !collapse_is_still(self->collapse);
}

bool sandbox_is_settled(const sandbox *self) {
    return self->waiting_count == 0 && !is_collapsing(self);
}

bool sandbox_is_quiet(const sandbox *self) {
    return sandbox_is_settled(self) && self->shell_count == 0 && self->debris.count == 0;
}

static bool make_next_stroke(sandbox *self, islet_error *error) {
    static const islet_edit_mode modes[] = {
        [TOOL_DIG] = ISLET_CARVE, [TOOL_BUILD] = ISLET_ADD, [TOOL_PAINT] = ISLET_PAINT};
    stroke next = self->waiting[0];
    memmove(self->waiting, self->waiting + 1, (size_t)--self->waiting_count * sizeof next);
    history_begin(self->history);
    if (next.tool == TOOL_DIG)
        debris_chip(&self->debris, self->world, next.where, DIG_SPEED);
    if (next.tool != TOOL_SHELL)
        return sculpt(self->world, modes[next.tool], next.where, next.colour, self->collapse,
                      error);
    debris_chip(&self->debris, self->world, next.where, BLAST_SPEED);
    debris_flash(&self->debris, next.where);
    return blast(self->world, next.where, self->collapse, error);
}

static float shell_size(const shell *fired) {
    return 0.2f * sqrtf(fired->radius);
}

static void fly_shells(sandbox *self) {
    int flying = 0;
    for (shell *fired = self->shells; fired < self->shells + self->shell_count; fired++) {
        debris_trail(&self->debris, fired->position, 1.2f * shell_size(fired));
        shell_news news = shell_tick(fired, self->world);
        vec3s at = fired->position;
        if (news == SHELL_HIT)
            sandbox_stroke(self, (stroke){.tool = TOOL_SHELL, {{at.x, at.y, at.z}, fired->radius}});
        if (news == SHELL_FLYING)
            self->shells[flying++] = *fired;
    }
    self->shell_count = flying;
}

static bool tick(sandbox *self, islet_error *error) {
    fly_shells(self);
    debris_tick(&self->debris, self->world);
    if (is_collapsing(self) &&
        !(self->waiting_count > 0 ? collapse_hurry : collapse_tick)(self->collapse, error))
        return false;
    return self->waiting_count == 0 || is_collapsing(self) || make_next_stroke(self, error);
}

bool sandbox_advance(sandbox *self, double seconds, islet_error *error) {
    self->owed += seconds * TICKS_PER_SECOND;
    int ticks = (int)self->owed;
    self->owed -= ticks;
    while (ticks-- > 0)
        if (!tick(self, error))
            return false;
    return true;
}

bool sandbox_settle(sandbox *self, islet_error *error) {
    while (!sandbox_is_settled(self))
        if (!(is_collapsing(self) ? collapse_finish(self->collapse, error)
                                  : make_next_stroke(self, error)))
            return false;
    return true;
}

void sandbox_show(sandbox *self, islet_frame *frame) {
    frame->boxes = self->boxes;
    frame->points = self->points;
    frame->box_count = frame->point_count = 0;
    for (const shell *fired = self->shells; fired < self->shells + self->shell_count; fired++) {
        vec3s at = fired->position;
        float half = shell_size(fired);
        self->boxes[frame->box_count++] =
            (islet_box){{at.x, at.y, at.z}, {half, half, half}, 0xff30343c};
    }
    debris_show(&self->debris, frame, self->boxes, self->points);
}
