/* A world in play: shells, blasts, what falls after them, rigid bodies, and someone on foot.
 *
 * Lengths are in voxels and times in seconds. It runs in fixed ticks, so the same calls at the same
 * ticks give the same world at any frame rate and on any number of threads. Every function of a
 * simulation counts as [edits], but those that take it as const count as [reads]. */
#pragma once

#include <islet/edit.h>
#include <islet/query.h>
#include <islet/render.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    ISLET_TICKS_PER_SECOND = 60,
    ISLET_MAX_SHELLS = 64,   /* in the air */
    ISLET_MAX_STROKES = 256, /* blasts and brush strokes that wait their turn, and those shells */
    /* Past any of these four, a piece falls straight. */
    ISLET_MAX_BODIES = 256,
    ISLET_MAX_BODY_VOXELS = 100000,
    ISLET_MAX_BODY_SIDE = 128,
    ISLET_MAX_VOXELS_IN_BODIES = 400000,
    /* In voxels a second, each second. */
    ISLET_SHELL_GRAVITY = 70,
    ISLET_BODY_GRAVITY = 40,
};

/* What becomes of a piece that is cut loose. */
typedef enum islet_gravity {
    ISLET_GRAVITY_ON,     /* it falls straight down, as after a `blast` line */
    ISLET_GRAVITY_OFF,    /* it floats, and no sand slides or liquid flows */
    ISLET_GRAVITY_TUMBLE, /* it is a rigid body until it comes to rest */
} islet_gravity;

typedef struct islet_sim islet_sim;

typedef struct islet_sim_desc {
    islet_gravity gravity;  /* tumble, by default */
    bool events;            /* false saves the work of listing them */
    islet_history *history; /* the world's, for undo; or NULL */
    uint64_t reserved[14];
} islet_sim_desc;

/* [any] */
islet_sim_desc islet_sim_defaults(void);

/* It borrows the world and the history for as long as it lives. `desc` may be NULL. You may still
 * edit the world yourself at any time, though that cuts nothing loose. */
islet_sim *islet_sim_create(islet_world *world, const islet_sim_desc *desc, islet_error *error);

/* [last] Bodies are not in the world, so call islet_sim_stop() first to keep their voxels. */
void islet_sim_destroy(islet_sim *sim);

/* ---- Time ---- */

/* Runs the ticks that fall in the next `seconds`, from 0 to 3600. */
bool islet_sim_step(islet_sim *sim, double seconds, islet_error *error);

/* Each may have those before it going on too. In the first two, a save misses nothing. */
typedef enum islet_activity {
    ISLET_SIM_QUIET,
    ISLET_SIM_STIRRING, /* debris or a permanent body moves */
    ISLET_SIM_SHELLING, /* a shell is in the air */
    ISLET_SIM_CHANGING, /* a stroke waits, or voxels are falling, sliding, flowing or tumbling */
} islet_activity;

islet_activity islet_sim_activity(const islet_sim *sim);

/* Does a few milliseconds of work, at most, toward an activity of ISLET_SIM_STIRRING or less. Even
 * after a failure it has come nearer. */
bool islet_sim_hurry(islet_sim *sim, islet_error *error);

/* An estimate of how far the present collapse has come, from 0 to 1. */
float islet_sim_progress(const islet_sim *sim);

/* Brings the activity down to ISLET_SIM_STIRRING or less at once. Every shell and stroke has its
 * effect, and bodies are set down where they would drop, but nothing more falls, slides or flows.
 */
void islet_sim_stop(islet_sim *sim);

/* ---- Strokes. Each takes effect from the next tick, and fails if too many wait. ---- */

/* Carves a ball, scorches its rim, breaks and throws the bodies near it, and lets things fall and
 * flow. */
bool islet_sim_blast(islet_sim *sim, const float centre[3], float radius, islet_error *error);

/* Adds, carves or paints a ball, and lets sand slide and liquids flow. With tumbling, carving cuts
 * pieces loose. Water or lava that it adds in a colour of its own is made loose, to flow away. */
bool islet_sim_brush(islet_sim *sim, islet_edit_mode mode, const float centre[3], float radius,
                     islet_voxel what, islet_error *error);

/* With a history, a stroke and all its consequences are one step. Neither of these waits: undo
 * takes back a shell in the air first, then a waiting stroke, then the last step, whether or not it
 * is over. Each is false if there is nothing to do. Permanent bodies are not put back. */
bool islet_sim_undo(islet_sim *sim);
bool islet_sim_redo(islet_sim *sim);

/* Call it before an edit of your own that is to be an undo step. It lets all that is changing
 * finish, however long that takes. If any of that fails, such as a fill that finds no hollow, it
 * gives the first error. The rest has still finished, and your edit can go ahead. */
bool islet_sim_begin_edit(islet_sim *sim, islet_error *error);

/* ---- Shells ---- */

/* Start from a zeroed one, or from islet_shell_aimed(). */
typedef struct islet_shell {
    float position[3], velocity[3];
    float radius;          /* of its blast */
    float wind[3];         /* an acceleration, beside gravity's */
    uint32_t ignored_body; /* it flies through this one, such as the gun that fired it; or 0 */
    uint32_t tag;          /* yours: its events have it */
    uint32_t reserved[4];
} islet_shell;

/* [any] Lobbed so that, with no wind, its arc passes through `to`. */
islet_shell islet_shell_aimed(const float from[3], const float to[3], float radius);

/* It bursts on the first voxel or body in its way, but passes through water and lava. */
bool islet_sim_fire(islet_sim *sim, const islet_shell *shell, islet_error *error);

typedef enum islet_flight { ISLET_SHELL_FLYING, ISLET_SHELL_HIT, ISLET_SHELL_LOST } islet_flight;

/* Moves a shell of your own by one tick, as it would fly if fired, and changes nothing else: for
 * aiming. After a hit it lies where it struck. It is lost below the world's floor. */
islet_flight islet_sim_trace(const islet_sim *sim, islet_shell *shell);

/* ---- Bodies. Each has an id, which is never 0 and is not used again. ---- */

typedef struct islet_body_desc {
    /* It collides as this, resampled to voxels the size of the world's. The model should be one
     * piece. */
    islet_instance instance;
    float velocity[3];
    float spin[3]; /* about this axis, in radians a second */
    float density; /* from 0.05 to 100, where water's is 1; or 0 to go by its materials */
    /* It never breaks or becomes voxels, as a vehicle does not. Then it borrows its model for as
     * long as it lives, and is drawn as that. */
    bool is_permanent;
    uint64_t reserved[8];
} islet_body_desc;

/* [any] */
islet_body_desc islet_body_defaults(islet_instance instance);

/* Returns its id, or 0. It tumbles whatever the simulation's gravity. */
uint32_t islet_sim_add_body(islet_sim *sim, const islet_body_desc *desc, islet_error *error);

/* False if there is none. */
bool islet_sim_remove_body(islet_sim *sim, uint32_t id);

/* Gives it an impulse, which is its mass times a change of velocity, at a point in the world. */
bool islet_sim_push_body(islet_sim *sim, uint32_t id, const float impulse[3], const float at[3],
                         islet_error *error);

typedef struct islet_body {
    islet_instance instance; /* a piece's model is valid until the simulation is next changed */
    float centre[3];         /* of mass */
    float velocity[3], spin[3];
    float mass; /* in voxels of water */
    int voxel_count;
    bool is_permanent, is_resting;
    uint32_t reserved[4];
} islet_body;

/* False if there is none, as when it has broken up or become voxels. */
bool islet_sim_body(const islet_sim *sim, uint32_t id, islet_body *body);

/* Returns how many there are, and fills in up to `capacity` of their ids. */
int islet_sim_bodies(const islet_sim *sim, uint32_t *ids, int capacity);

/* As islet_world_cast(), but it meets bodies too. `body` gets the one that was hit, or 0 for the
 * world. For a body, the voxel is the world's place of the one hit, and the normal is the nearest
 * axis. */
bool islet_sim_cast(const islet_sim *sim, const float origin[3], const float direction[3],
                    float reach, islet_hit *hit, uint32_t *body);

/* ---- Events ---- */

typedef enum islet_event_kind {
    ISLET_EVENT_IMPACT,  /* a shell burst, or there was a blast or a carving stroke */
    ISLET_EVENT_LOST,    /* a shell left the world */
    ISLET_EVENT_SPLASH,  /* a shell or a body entered the sea, water or lava */
    ISLET_EVENT_SNAP,    /* a stalk gave way under its load */
    ISLET_EVENT_LANDING, /* a body struck the ground, or pieces that fell straight reached it */
    ISLET_EVENT_REST,    /* a body became voxels of the world */
} islet_event_kind;

typedef struct islet_removed {
    float position[3]; /* of its centre */
    islet_voxel voxel;
} islet_removed;

/* Later versions may add kinds, so pass over any that you do not know. */
typedef struct islet_event {
    islet_event_kind kind;
    float position[3];
    float radius;  /* of the blast, or round the body or pieces */
    float speed;   /* of a splash or a landing */
    uint32_t body; /* that it happened to, or that a shell struck; or 0 */
    uint32_t tag;  /* of a shell; or 0 */
    /* The voxels that an impact or a snap destroyed, those of bodies among them. */
    const islet_removed *removed;
    size_t removed_count;
    uint64_t reserved[4];
} islet_event;

/* Returns all that happened in the last step, hurry, stop or islet_sim_begin_edit(), in order. They
 * are valid until the next. */
const islet_event *islet_sim_events(const islet_sim *sim, size_t *count);

/* ---- Showing it ---- */

/* Throws a chip that bounces for a few seconds. Like all debris it changes no voxel, and with over
 * 3000 at once it takes another's place. `size` is its side. */
bool islet_sim_add_debris(islet_sim *sim, const float position[3], const float velocity[3],
                          float size, uint32_t colour, islet_error *error);

/* Adds the bodies, shells, debris and flashes to a frame's instances, boxes, points and lights. Set
 * its camera and hour first, and give it a fresh copy of your frame each time, as it then points at
 * arrays that last until the next call, or the next change. Debris and flashes give way if the
 * frame is full, and it fails if the rest do not fit. */
bool islet_sim_show(islet_sim *sim, islet_frame *frame, islet_error *error);

/* ---- Someone on foot ---- */

/* An upright box that collides with the world's voxels, climbs one at a time, and swims in the sea
 * or in liquid. */
typedef struct islet_character {
    float feet[3], velocity[3];
    float eye[3];        /* set by each move: it rises smoothly after a step up */
    float width, height; /* from 0.1 to 32 */
    float pace, leap;    /* the speeds of walking and of a jump, up to 25 and 50 */
    bool is_grounded;
    float eye_lag; /* how far the eye has still to rise */
    uint32_t reserved[9];
} islet_character;

/* [any] */
islet_character islet_character_at(const float feet[3]);

/* What they are trying to do. */
typedef struct islet_stride {
    float east, south; /* a direction; over 1 long counts as 1 */
    bool running, jumping;
} islet_stride;

/* [reads] Any time up to a minute is taken in short steps, so no wall is too thin. Feet that are in
 * the ground rise out of it. */
bool islet_character_move(islet_character *character, const islet_world *world, islet_stride stride,
                          float seconds, islet_error *error);

#ifdef __cplusplus
}
#endif
