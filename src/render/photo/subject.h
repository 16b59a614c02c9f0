/* The subject of a photograph: all that its rays can meet, and all that lights it. */
#pragma once

#include "render/photo/emitters.h"
#include "render/photo/triangles.h"
#include "render/raytrace/leap_map.h"
#include "render/renderer.h"

/* In radians. It is wider than the real one, for a miniature's look. */
#define SUN_RADIUS 0.035f

/* A zeroed one is ready for subject_begin(). */
typedef struct subject {
    /* A copy, so that other pictures can be drawn while this one refines. Indoors, which is with
     * any backdrop but the sky, its light is the studio's. */
    frame_data current;
    islet_light lights[ISLET_MAX_LIGHTS]; /* a copy of the frame's */
    const islet_world *world;
    bool is_outdoors, has_floor;
    bool has_varied_sky;      /* one of a single colour sheds an even light, with no artistry */
    bool leaves_backdrop_out; /* to be transparent, or to be filled in with a colour */
    float focus;              /* from the eye to the target */
    voxel medium_at_eye;      /* air, unless the eye is in glass */
    float glow_levels[256];   /* glow_radiance(), with the exposure */
    float key_radius;         /* the angle from the middle of the key light to its rim */
    float floor_height;       /* of the studio's */
    vec3s floor_albedo;
    vec3s open_floor;       /* the light on the floor, where nothing shades it */
    bvh boxes, clouds;      /* an item's link is its index in current.boxes */
    instance_set instances; /* its own, which the renderer's later frames leave alone */

    /* These are kept from one photograph to the next, while the world stays as it is. */
    emitter_tree emitters;
    leap_map *leaps;          /* for blocks; else NULL */
    triangle_tree *triangles; /* for a smooth surface; else NULL */
    bool is_ready;            /* for rays to be traced */
    uint64_t scene_id, world_revision;
} subject;

/* The scene and its world must not change while the subject is in use. Both of these fail only for
 * want of memory, after which it must begin again. */
bool subject_begin(subject *self, const frame_data *current, allocator *memory);

/* A millisecond or two of what is needed before any ray can be traced. */
bool subject_step(subject *self, allocator *memory);

void subject_free(subject *self);
