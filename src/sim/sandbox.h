/* A world being played with: shells, strokes of a tool, what falls after them, and undo.
 *
 * It runs in fixed ticks. A stroke waits until the last one's collapse is still, and hurries it
 * along. So each stroke is one undo step with all its consequences, and the same strokes give the
 * same world however they are timed. */
#pragma once

#include "edit/undo.h"
#include "sim/particles.h"

/* ---- Shells ---- */

typedef struct shell {
    vec3s position, velocity;
    float radius; /* of its blast */
} shell;

typedef enum shell_status { SHELL_FLYING, SHELL_HIT, SHELL_LOST } shell_status;

/* Lobbed so that its arc passes through `to`. */
shell shell_aimed(vec3s from, vec3s to, float radius);

/* Flies for a tick, testing every voxel on the way. After a hit it lies where it struck. */
shell_status shell_tick(shell *self, const islet_world *world);

/* ---- The sandbox ---- */

typedef enum tool { TOOL_SHELL, TOOL_DIG, TOOL_BUILD, TOOL_PAINT, TOOL_COUNT } tool;

/* A shell's stroke is its blast. */
typedef struct stroke {
    tool tool;
    sphere where;
    substance what;
} stroke;

/* What undo took back before its effect was over, so that the history has no step for it. */
typedef struct withdrawal {
    bool was_flying;
    shell fired;
    stroke change;
} withdrawal;

enum { MAX_SHELLS = 64, MAX_WAITING = 256 };

typedef struct sandbox {
    islet_world *world;
    history *history;
    collapse *collapse; /* NULL with no gravity */
    shell shells[MAX_SHELLS];
    int shell_count;
    stroke waiting[MAX_WAITING];
    int waiting_count;
    stroke latest; /* the last to be made */
    withdrawal withdrawn[MAX_SHELLS + MAX_WAITING + 1];
    int withdrawn_count;
    int steps_undone; /* of the history, since the last withdrawal: they are redone first */
    particle_system particles;
    double accumulator; /* in ticks */
    particle_picture picture;
} sandbox;

/* NULL when out of memory. */
sandbox *sandbox_create(islet_world *world, bool gravity);
void sandbox_destroy(sandbox *self);

/* Each takes effect from the next tick, and is ignored past its limit. */
void sandbox_fire(sandbox *self, shell fired);
void sandbox_stroke(sandbox *self, stroke change);

bool sandbox_advance(sandbox *self, double seconds, islet_error *error);

/* Whether the voxels have stopped changing; whether no shell is in the air either; and whether
 * nothing moves at all. */
bool sandbox_is_settled(const sandbox *self);
bool sandbox_has_landed(const sandbox *self);
bool sandbox_is_quiet(const sandbox *self);

/* A few milliseconds of work toward having landed. Even after a failure it has come nearer. */
bool sandbox_hurry(sandbox *self, islet_error *error);

/* Of the collapse that is under way, from 0 to 1. */
float sandbox_progress(const sandbox *self);

/* Lands at once: every shell and stroke has its effect, but no more falls or slides. */
void sandbox_stop(sandbox *self);

/* Neither waits for anything to land. Undo takes back a shell in the air first, then a waiting
 * stroke, then the last one made. Each is false if there is nothing to do. */
bool sandbox_undo(sandbox *self);
bool sandbox_redo(sandbox *self);

/* For a change that is no stroke: settles, however long that takes, and starts an undo step. */
bool sandbox_begin_edit(sandbox *self, islet_error *error);

/* Points the frame at what is flying, until the next call. Its camera must be set. `ambient` is as
 * for particles_show(). */
void sandbox_show(sandbox *self, vec3s ambient, islet_frame *frame);
