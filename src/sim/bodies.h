/* All the rigid bodies of one world: moving them, breaking them, and turning them into voxels. */
#pragma once

#include "sim/body.h"
#include "sim/effects.h"

typedef struct body_set {
    islet_world *world;
    effects *effects;
    solver *solver;    /* NULL until something moves */
    LIST(body *) list; /* oldest first. Only frozen ones take it past ISLET_MAX_BODIES */
    uint32_t last_id;
    /* In the last tick: each body's with the ground, and then the pairs'. */
    LIST(manifold) touching;
    row_mask_list grains; /* loose or liquid voxels that have landed, for the caller to wake */
    int overdue;          /* how many have ever been stopped for not coming to rest */
} body_set;

void bodies_free(body_set *self);

/* Takes it over, and gives it an id. With ISLET_MAX_BODIES already it is frozen. False, with it
 * destroyed, when out of memory or if it is NULL. */
bool bodies_add(body_set *self, body *made);

/* Destroys it. The rest keep their order. */
void bodies_remove(body_set *self, size_t index);

/* The count, if there is none. */
size_t bodies_find(const body_set *self, uint32_t id);

/* Whether there is room for one more of this many voxels. */
bool bodies_have_room(const body_set *self, size_t voxel_count);

/* Those that are not permanent, and so are yet to become voxels. */
int bodies_count_pieces(const body_set *self);

/* Whether any moves, or may find that the ground has changed under it. */
bool bodies_are_moving(const body_set *self);

void body_wake(body *self);

/* Whether it is at rest, on ground that has not changed since. */
bool body_is_asleep(const body *self, const islet_world *world);

/* The rest are false when out of memory. This one moves them all by a tick. */
bool bodies_tick(body_set *self);

/* Those at rest become voxels, as many as a tick has time for. One that fails is gone all the same.
 */
bool bodies_land(body_set *self);

/* Stops every piece where it is, for bodies_land() to set down. */
void bodies_freeze(body_set *self);

/* ---- In fracture.c ---- */

/* Takes a loose piece out of the world as a body, if it is within the limits. NULL if not. */
body *bodies_lift(body_set *self, const row_mask_list *rows);

/* Carves a sphere out of each piece, which may break into several. A blast scorches them too. */
bool bodies_carve(body_set *self, sphere where, bool is_blast);

/* Pushes a body away from a blast that is near it. */
void body_throw(body *self, sphere blast);
