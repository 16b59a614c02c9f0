/* What a simulation makes known, apart from its voxels: events for a game, and particles to show.
 */
#pragma once

#include "sim/particles.h"
#include "sim/pose.h"

typedef struct effects {
    const islet_world *world;
    particle_system particles;
    bool lists_events;
    LIST(islet_event) events;
    LIST(islet_removed) removed; /* each event's, in turn */
    size_t removed_claimed;      /* by the events so far */
} effects;

void effects_free(effects *self);
void effects_forget_events(effects *self);

/* Points each event at its voxels. Call it when no more will be added. */
void effects_publish(effects *self);

/* The rest are false when out of memory. These two list voxels of a grid that are about to be
 * destroyed, for the next event. `to_world` is NULL for the world itself. */
bool effects_remove_rows(effects *self, const islet_world *grid, const rigid_transform *to_world,
                         const row_mask_list *rows);
bool effects_remove_sphere(effects *self, const islet_world *grid, const rigid_transform *to_world,
                           sphere where);

static inline islet_event event_at(islet_event_kind kind, vec3s at, float radius) {
    return (islet_event){kind, {at.x, at.y, at.z}, .radius = radius};
}

/* Lists the event, and throws the spray of a splash, or the dust of a landing or a snap. */
bool effects_report(effects *self, islet_event happened);
