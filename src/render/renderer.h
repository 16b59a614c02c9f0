/* What all renderers share: a frame is worked out into a shot, and a table of functions draws it.
 */
#pragma once

#include "render/camera.h"
#include "render/scene.h"
#include "render/scenery.h"

enum {
    SHOT_BOXES = ISLET_MAX_BOXES + CLOUD_COUNT * PUFFS_PER_CLOUD,
    SHOT_POINTS = ISLET_MAX_POINTS + STAR_COUNT + MOTE_COUNT,
};

typedef struct shot {
    const islet_scene *scene;
    islet_frame frame;
    lens lens;
    light light;
    int box_count, point_count;
    scene_box boxes[SHOT_BOXES];
    scene_point points[SHOT_POINTS];
} shot;

typedef struct renderer_ops {
    const char *name;
    unsigned needs; /* of the scene */
    /* Each draws renderer->shot and returns when it is finished. With no `pixels` the picture stays
     * wherever the renderer makes it. */
    bool (*render)(islet_renderer *renderer, uint32_t *pixels, islet_error *error);
    bool (*render_depth)(islet_renderer *renderer, float *distances, islet_error *error);
    void (*destroy)(islet_renderer *renderer);
} renderer_ops;

/* Of the last frame. */
typedef struct render_stats {
    int draw_calls;
    uint64_t triangles;
} render_stats;

/* The first member of each renderer's own struct. */
struct islet_renderer {
    const renderer_ops *ops;
    islet_engine *engine;
    char device[128];
    bool on_gpu; /* where smoothing edges is nearly free */
    render_stats stats;
    shot shot;
};

/* Checks the frame, brings the scene up to date, and fills in renderer->shot. */
bool renderer_begin(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                    islet_error *error);
