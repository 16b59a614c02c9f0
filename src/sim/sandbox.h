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
    uint32_t colour;
} stroke;

enum { MAX_SHELLS = 64, MAX_WAITING = 256 };

typedef struct sandbox {
    islet_world *world;
    history *history;
    collapse *collapse; /* NULL with no gravity */
    shell shells[MAX_SHELLS];
    int shell_count;
    stroke waiting[MAX_WAITING];
    int waiting_count;
    particle_system particles;
    double accumulator; /* in ticks */
    islet_box boxes[MAX_PARTICLES + MAX_SHELLS];
    islet_point points[MAX_PARTICLES];
} sandbox;

/* NULL when out of memory. */
sandbox *sandbox_create(islet_world *world, bool gravity);
void sandbox_destroy(sandbox *self);

/* Each takes effect from the next tick, and is ignored past its limit. */
void sandbox_fire(sandbox *self, shell fired);
void sandbox_stroke(sandbox *self, stroke change);

bool sandbox_advance(sandbox *self, double seconds, islet_error *error);

/* Whether the voxels have stopped changing, and whether nothing moves at all. */
bool sandbox_is_settled(const sandbox *self);
bool sandbox_is_quiet(const sandbox *self);

/* Runs the waiting strokes and their collapses to the end. Do so before undoing or saving. */
bool sandbox_settle(sandbox *self, islet_error *error);

/* Points the frame at what is flying, until the next call. */
void sandbox_show(sandbox *self, islet_frame *frame);
