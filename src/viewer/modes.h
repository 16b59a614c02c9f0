/* The viewer's state, and the ways from one mode to another. For this folder and web/ alone. */
#pragma once

#include "viewer/benchmark.h"
#include "viewer/camera_control.h"
#include "viewer/governor.h"
#include "viewer/hud.h"
#include "viewer/saving.h"
#include "viewer/tools.h"

/* The camera moves in all of them. Each returns to playing when it is over. */
typedef enum viewer_mode {
    MODE_PLAYING,
    MODE_LOADING,     /* the next world is being made, behind the one on show */
    MODE_PREPARING,   /* the world on show is being readied for another renderer or surface */
    MODE_EXPORT_MENU, /* the next key chooses a format */
    MODE_EXPORTING,
    MODE_BENCHMARK,
} viewer_mode;

enum { MAX_BACK_STEPS = 256 };

/* The worlds before and after the one on show. */
typedef struct navigation {
    LIST(world_source) back; /* oldest first */
    document next;           /* while loading, it belongs to the task */
    path_buffer next_name;
    bool next_is_back;
    path_buffer first_file; /* the settings' camera is for this file, or for generated worlds */
} navigation;

typedef struct export_result {
    path_buffer name;
    note remarks;
} export_result;

struct viewer {
    islet_engine *engine;
    viewer_options options;
    settings settings;

    viewer_mode mode;
    task *work; /* what the mode waits for, if it does */
    navigation navigation;
    export_result exported;
    benchmark benchmark;

    document shown;   /* open water, until the first world is ready */
    sandbox *sandbox; /* NULL until then */
    save_state saves;
    bool may_lose_edits; /* the user has been told that they cannot be saved */
    bool quitting;

    input input;
    camera_control camera;
    toolbox tools;
    islet_frame frame; /* at full quality, with the surface that is drawn now */
    display display;
    governor governor;
    hud hud;

    struct {
        int count;              /* of those that showed a world */
        double start;           /* of this one */
        bool benchmark_is_warm; /* its first frame is not counted */
        double benchmark_end;
        islet_frame last; /* with the next two, tells whether the picture is at rest */
        uint64_t last_scene;
        uint64_t last_revision;
    } frames;
};

/* ---- Changing mode ---- */

/* Drops whatever the present mode was doing, and takes over `work`, which may be NULL. */
void viewer_enter(viewer *self, viewer_mode mode, task *work);

/* Each autosaves first, and does nothing if viewer_may_leave() says so. */
void viewer_load(viewer *self, const world_source *source);
void viewer_go_back(viewer *self);

/* Call after changing the renderer or the surface in the settings. */
void viewer_prepare(viewer *self);
void viewer_start_benchmark(viewer *self);

/* Call once a frame. It gives the mode's task some time, and acts on its end. False if the first
 * world cannot be made; any later failure is only a notice. */
bool viewer_update_mode(viewer *self, islet_error *error);

/* ---- The world on show ---- */

static inline bool viewer_has_world(const viewer *self) {
    return self->sandbox != NULL;
}

static inline bool viewer_can_edit(const viewer *self) {
    return viewer_has_world(self) && (self->mode == MODE_PLAYING || self->mode == MODE_EXPORT_MENU);
}

/* Lets all that is falling land. */
void viewer_settle(viewer *self);

/* Autosaves. If that fails, the user may leave only by asking twice. */
bool viewer_may_leave(viewer *self);

void viewer_reset_camera(viewer *self);
void viewer_announce_drawing(viewer *self);

/* Starts it afresh, at the quality that the settings fix if they do. */
void viewer_restart_governor(viewer *self, fallback last_resort);

typedef struct window_title {
    char text[320];
} window_title;

/* `code` is that of the world, once it is known. */
window_title title_for(const world_source *source, const char *code);

static inline pinhole viewer_pinhole(const viewer *self) {
    return pinhole_for(&self->frame.camera, self->frame.width, self->frame.height);
}

/* The voxel under the cursor. */
static inline bool viewer_pick(const viewer *self, islet_hit *hit) {
    pinhole view = viewer_pinhole(self);
    screen_point at = self->input.cursor;
    return !self->settings.wrap && pinhole_pick(&view, self->shown.world, at.x, at.y, hit);
}

/* The benchmark is only comparable at a fixed quality. */
static inline bool viewer_governor_rests(const viewer *self) {
    return self->mode == MODE_BENCHMARK && !self->options.benchmark_governed;
}

static inline int viewer_quality(const viewer *self) {
    if (self->settings.quality != QUALITY_AUTO)
        return self->settings.quality;
    return viewer_governor_rests(self) ? QUALITY_HIGH : self->governor.level;
}
