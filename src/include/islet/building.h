/* Building: the strokes of the viewer's brushes, ready-made trees and buildings, and making a world
 * larger. */
#pragma once

#include <islet/simulation.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Strokes ---- */

enum {
    ISLET_MAX_BRUSH_RADIUS = 64,
    ISLET_MAX_FILL = 1000000, /* voxels */
    ISLET_MAX_FOOTING = 8,    /* voxels deep */
};

/* Where a brush speaks of the ground, that is any voxel but a plant's or a liquid's. */
typedef enum islet_brush {
    /* These three add, carve or paint. */
    ISLET_BRUSH_LINE, /* all within `radius` of the line; a ball if its ends are the same */
    ISLET_BRUSH_BOX,  /* with `from` and `to` as opposite corners, both included */
    /* The voxels like the one at `from` that touch it, if only by a corner, and so on. To add, it
     * fills the hollow that `from` is in, up to that level, and fails if the hollow is open. */
    ISLET_BRUSH_FILL,
    /* This adds or carves: it raises or lowers the ground round `from`, most in the middle. */
    ISLET_BRUSH_RAISE,
    /* The rest only add. */
    ISLET_BRUSH_FLATTEN, /* levels the ground round `from`, so that that voxel is its top */
    ISLET_BRUSH_ROOM,    /* a box's four walls and its top, with the inside emptied */
    ISLET_BRUSH_ROOF,    /* on a box's lowest layer, with eaves: hipped if square, else gabled */
    ISLET_BRUSH_MODEL,   /* as islet_world_place(), at `from` */
} islet_brush;

/* Start from a zeroed one. Its places are voxels, within +/-100000. */
typedef struct islet_stroke {
    islet_brush brush;
    islet_edit_mode mode;
    int from[3], to[3];
    float radius;       /* from 1, which is one voxel, to ISLET_MAX_BRUSH_RADIUS */
    islet_voxel what;   /* to add or paint. Raising uses it only under the sea, or on the floor */
    islet_voxel gables; /* of a roof; air leaves them open */
    const islet_world *model;
    int quarter_turns;
    bool has_footing; /* a room or a model is carried down to ground that is near beneath it */
    bool continues;   /* in a simulation, it is part of the undo step of the stroke before */
    uint64_t reserved[4];
} islet_stroke;

/* [edits] What falls outside the world is left out. Nothing is made to fall, but a plant that
 * shaping the ground leaves in the air is removed. */
bool islet_world_stroke(islet_world *world, const islet_stroke *stroke, islet_error *error);

/* [reads] A region that holds all that the stroke would change, were the world endless, but for
 * footings and removed plants. It fails if the stroke would. */
bool islet_stroke_bounds(const islet_world *world, const islet_stroke *stroke, int min[3],
                         int max[3], islet_error *error);

/* [reads] The height at which a model comes to rest, if it is let down from `base` until its lowest
 * layer meets the ground, or floats in the sea. */
int islet_world_drop(const islet_world *world, const islet_world *model, const float base[3],
                     int quarter_turns);

/* The stroke waits its turn, with a copy of any model, and has the consequences that
 * islet_sim_brush() has. A fill that is too large is an error of the step that comes to it. To undo
 * one that is not over, the simulation first stops. */
bool islet_sim_stroke(islet_sim *sim, const islet_stroke *made, islet_error *error);

/* With a history, takes back the last islet_sim_stroke() and those that it continues, for good. It
 * does nothing if another step has begun since. */
void islet_sim_cancel_stroke(islet_sim *sim);

/* As islet_world_cast(), in the world as it was before those same strokes. A drag that is aimed by
 * this does not climb what it has just built. It needs a history for that. */
bool islet_sim_cast_under(const islet_sim *sim, const float origin[3], const float direction[3],
                          float reach, islet_hit *hit);

/* Removes the shells with this tag from the air, and returns whether there were any. */
bool islet_sim_recall(islet_sim *sim, uint32_t tag);

/* ---- Ready-made models: the trees and buildings of the biomes ---- */

/* [any] Such as "Lighthouse". They count from 0, and it is NULL past the last. */
const char *islet_model_name(int number);

/* [any] `variety` chooses its colours and details. A building's door faces south. */
islet_world *islet_model_create(islet_engine *engine, int number, uint64_t variety,
                                islet_error *error);

/* ---- Growing ----
 * A world grows upward, and by the same multiple of 32 on opposite sides. So its voxels move along
 * X and Z by half of what it gains, and its floor stays where it is. */

/* [reads] Gives the size that the world must grow to for a region to fit, as far as ISLET_MAX_SIZE
 * and ISLET_MAX_HEIGHT allow. Returns whether all that is above the floor then does. */
bool islet_world_size_for(const islet_world *world, const int min[3], const int max[3],
                          int size[3]);

/* [reads] A larger copy, with the world's sea, code and smooth surface. */
islet_world *islet_world_grown(const islet_world *world, const int size[3], islet_error *error);

/* [edits] Moves a history, with all its steps, to a grown copy of its world. Neither may have been
 * edited since that was made. A simulation of the old world can then only be destroyed. */
bool islet_history_move(islet_history *steps, islet_world *grown, islet_error *error);

/* The same for a simulation and any history that it has. It returns a new one with the same rules,
 * for you to use in its place. That has no shells, bodies or debris, so let them land first. */
islet_sim *islet_sim_move(islet_sim *sim, islet_world *grown, islet_error *error);

#ifdef __cplusplus
}
#endif
