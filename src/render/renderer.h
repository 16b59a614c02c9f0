/* What all renderers share: the data worked out from a frame, and the table of functions that draws
 * it. */
#pragma once

#include "render/instances/shadows.h"
#include "render/stage_clock.h"
#include "scene/camera.h"
#include "scene/halos.h"
#include "scene/life/life.h"
#include "scene/moving_shadows.h"
#include "scene/scene.h"
#include "scene/scenery.h"

enum {
    MAX_FRAME_BOXES = ISLET_MAX_BOXES + CLOUD_COUNT * PUFFS_PER_CLOUD + MAX_LIFE_BOXES,
    MAX_FRAME_POINTS = ISLET_MAX_POINTS + STAR_COUNT + MOTE_COUNT + 2 * MAX_HALOS + MAX_LIFE_POINTS,
};

/* An islet_light, as shaders/light.glsl has it. */
typedef struct point_light {
    vec3s position;
    float inverse_reach_squared;
    vec3s colour; /* linear, times its strength and the exposure */
    float unused;
} point_light;

typedef struct frame_data {
    const islet_scene *scene;
    stage_clock *clock; /* the renderer's, or NULL */
    islet_frame frame;  /* with `wrap` and `surface` only if the renderer heeds them */
    pinhole pinhole;
    /* Whole tiles added to the eye, and all that moves, to keep a tiled world's coordinates
     * small. */
    vec3s origin_shift;
    light light;
    vec3s encoded_deep_water; /* what is under the sea where there is no terrain */
    bool is_reflecting;       /* the sea is in view from above, and is to show the land */
    int box_count, point_count, light_count;
    point_light lights[ISLET_MAX_LIGHTS];
    cloud_map cloud_shadows;
    box_map box_shadows;
    instance_set instances; /* these two hold memory, and are empty for a photograph */
    instance_shadows instance_shadows;
    scene_box boxes[MAX_FRAME_BOXES];
    scene_point points[MAX_FRAME_POINTS];
} frame_data;

/* Whether anything but the sun and the sky may light the terrain. */
static inline bool frame_has_local_light(const frame_data *current) {
    voxel_finish most = current->scene->world->palette.strongest;
    return current->light_count > 0 || most.glow > 0 || most.metal > 0;
}

/* Round the terrain and the instances. */
static inline region frame_land(const frame_data *current) {
    return region_union(world_region(current->scene->world), current->instances.box);
}

/* The camera that sees from under the sea what the sea reflects, upside down. */
pinhole frame_mirror_camera(const frame_data *current);

/* What is reflected is drawn with no shadows, and so gets this share of the key light. */
#define SUN_IN_MIRROR 0.8f

typedef struct renderer_ops {
    const char *name;
    unsigned needs; /* of the scene, for blocks */
    /* Each draws renderer->current and returns when it is finished. Colours have premultiplied
     * alpha. OpenGL may be given no `pixels`, and then leaves the picture on its device. */
    bool (*render)(islet_renderer *renderer, uint32_t *pixels, islet_error *error);
    bool (*render_depth)(islet_renderer *renderer, float *distances, islet_error *error);
    void (*destroy)(islet_renderer *renderer);
    bool wraps;             /* it heeds a frame's `wrap` */
    bool draws_smooth;      /* it heeds a frame's `surface`, unless it wraps */
    bool draws_on_device;   /* so with no `pixels`, the picture is left there */
    bool takes_photographs; /* which heed a frame's `surface` too */
} renderer_ops;

/* Whether only a photograph can show it. */
static inline bool frame_is_staged(const islet_frame *frame) {
    return frame->projection != ISLET_PERSPECTIVE || frame->backdrop != ISLET_BACKDROP_SKY;
}

static inline bool frame_is_photograph(const islet_frame *frame) {
    return frame->samples > 0 || frame_is_staged(frame);
}

/* Of the last frame. */
typedef struct render_stats {
    int draw_calls;
    uint64_t triangles;
    uint64_t rays;     /* that the CPU followed from the eye, or from its image in the sea */
    bool is_streaming; /* coarser meshes stood in for some that have yet to be made */
} render_stats;

/* The first member of each renderer's own struct. */
struct islet_renderer {
    const renderer_ops *ops;
    islet_engine *engine;
    char device[128];
    bool on_gpu;        /* then antialiasing is nearly free */
    double patience;    /* a CPU renderer's, as in lod_view: 0 unless a window sets it */
    stage_clock *clock; /* may be set, to time the stages of a frame */
    render_stats stats;
    frame_data current;
};

/* A zeroed renderer of `size` bytes, with its common part filled in. */
islet_renderer *renderer_create_on_cpu(islet_engine *engine, const renderer_ops *ops, size_t size,
                                       islet_error *error);

/* The layers of a scene that it needs to draw a surface. */
unsigned renderer_needs(const islet_renderer *renderer, islet_surface kind, islet_lod lod);

bool frame_check(const islet_frame *frame, islet_error *error);

/* Checks the frame, brings the scene up to date, and fills in renderer->current. */
bool renderer_begin(islet_renderer *renderer, islet_scene *scene, const islet_frame *frame,
                    islet_error *error);
