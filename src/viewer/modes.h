/* The viewer's state, and the ways from one mode to another. For this folder and web/ alone. */
#pragma once

#include "viewer/benchmark.h"
#include "viewer/camera_control.h"
#include "viewer/chores.h"
#include "viewer/governor.h"
#include "viewer/hud.h"
#include "viewer/input.h"
#include "viewer/photo.h"
#include "viewer/preferences.h"
#include "viewer/questions.h"
#include "viewer/recent.h"
#include "viewer/redraw.h"
#include "viewer/requests.h"
#include "viewer/saving.h"
#include "viewer/statistics.h"
#include "viewer/thumbnails.h"
#include "viewer/tools.h"

/* The camera moves in all of them. Each returns to playing when it is over. */
typedef enum viewer_mode {
    MODE_PLAYING,
    MODE_LOADING,   /* the next world is being made, behind the one on show */
    MODE_PREPARING, /* the world on show is being readied for another renderer or surface */
    MODE_SETTLING,  /* a request waits for all that is falling, which is hurried along */
    MODE_SAVING,
    MODE_WORKING, /* a job, such as an export, is reading the world */
    MODE_BENCHMARK,
} viewer_mode;

typedef enum save_cause { SAVE_IN_PASSING, SAVE_BY_HAND, SAVE_TO_LEAVE } save_cause;

/* Who wants another renderer, surface or scene than is in use. */
typedef enum prepare_cause {
    PREPARE_NOTHING,
    PREPARE_FOR_MATERIALS,
    PREPARE_FOR_GOVERNOR,
    PREPARE_FOR_PHOTO,
    PREPARE_FOR_USER
} prepare_cause;

enum { MAX_BACK_STEPS = 256 };

/* The worlds before and after the one on show. */
typedef struct navigation {
    LIST(world_source) back;  /* oldest first */
    document *next;           /* while loading, it belongs to the task */
    world_source next_source; /* a copy, which the task does not touch */
    char words[256];          /* that were last typed for a seed */
    bool next_is_back;
    path_buffer first_file; /* the settings' camera is for this file, or for generated worlds */
} navigation;

/* What the export panel has been set to. */
typedef struct export_choices {
    int format; /* its row in the panel */
    islet_export_desc desc;
} export_choices;

struct viewer {
    islet_engine *engine;
    viewer_options options;
    settings settings;

    viewer_mode mode;
    task *work; /* what the mode waits for, if it does */
    double mode_started;
    request_queue requests;
    LIST(chore) chores;
    save_cause save_cause;
    prepare_cause prepare_cause;
    navigation navigation;
    const viewer_job *job; /* of MODE_WORKING */
    export_choices exporting;
    file_question question;
    preferences preferences;
    thumbnails thumbnails;
    recent_worlds recent;
    photo_state photo;
    statistics statistics;
    benchmark benchmark;

    document shown; /* open water, until the first world is ready */
    islet_sim *sim; /* NULL until then */
    islet_history *history;
    save_state saves;
    uint64_t warned_revision; /* of the world when the user was told that it cannot be saved */
    bool has_quit;

    viewer_input input;
    camera_control camera;
    toolbox tools;
    islet_frame frame; /* at full quality, with the surface that is drawn now */
    display display;
    governor governor;
    renderer_kind before_trial; /* what the governor goes back to */
    hud hud;
    window_contents contents;

    struct {
        int count; /* of those with a world on show, drawn or not */
        int drawn; /* with or without a world */
        bool last_was_skipped;
        double last_stir; /* when something was last drawn, or happened */
        double start;     /* of this one */
        double benchmark_end;
    } frames;
};

/* ---- Changing mode ---- */

/* Drops whatever the present mode was doing, and takes over `work`, which may be NULL. */
void viewer_enter(viewer *self, viewer_mode mode, task *work);

/* For requests.c, which has saved the world on show. */
void viewer_start_loading(viewer *self, const world_source *source);
void viewer_start_going_back(viewer *self);
void viewer_start_job(viewer *self, const viewer_job *job, const char *path);

/* Call after changing the renderer or the surface that is wanted. It starts when it can. */
void viewer_prepare(viewer *self, prepare_cause cause);

/* Call before drawing. A large world's first glow or glass needs a new scene, which is prepared. */
void viewer_follow_materials(viewer *self);

/* ---- The benchmark: controls/benchmark.c ---- */

void viewer_start_benchmark(viewer *self);

/* Call once a frame in MODE_BENCHMARK. It leaves that mode when the run is over. */
void viewer_update_benchmark(viewer *self);

/* In that mode, the first gives the frame to draw, and the second is told what that cost. */
void viewer_aim_benchmark(const viewer *self, islet_frame *frame);
void viewer_measure_benchmark(viewer *self, frame_sample frame);

/* Call as that mode is left, for any reason. */
void viewer_leave_benchmark(viewer *self);

/* ---- Any mode ---- */

/* Call once a frame. It gives the mode's task some time, and acts on its end. False if the first
 * world cannot be made; any later failure is only a notice. */
bool viewer_update_mode(viewer *self, islet_error *error);

/* Whether the mode shows a progress bar. Settling and saving are mostly over too soon for one. */
bool viewer_shows_progress(const viewer *self);

/* Stops the work whose progress is on show, or the benchmark. False if there is none. */
bool viewer_cancel(viewer *self);

/* ---- The world on show ---- */

static inline bool viewer_has_world(const viewer *self) {
    return self->sim != NULL;
}

/* Whether the voxels have stopped changing; and whether no shell is in the air either. */
static inline bool viewer_is_settled(const viewer *self) {
    return islet_sim_activity(self->sim) < ISLET_SIM_CHANGING;
}

static inline bool viewer_has_landed(const viewer *self) {
    return islet_sim_activity(self->sim) < ISLET_SIM_SHELLING;
}

/* Whether its voxels may change now. */
static inline bool viewer_can_edit(const viewer *self) {
    return viewer_has_world(self) && self->mode == MODE_PLAYING;
}

/* A stroke that is made during a save waits in the simulation. */
static inline bool viewer_takes_strokes(const viewer *self) {
    return viewer_can_edit(self) || self->mode == MODE_SETTLING || self->mode == MODE_SAVING;
}

/* Both put the whole world in view, but the first takes any camera that the settings or its save
 * have for it. */
void viewer_frame_world(viewer *self);
void viewer_reset_view(viewer *self);

/* Leaves the camera and the hour in the world, for a save to keep. */
void viewer_note_view(viewer *self);

/* A notice of the surface and the renderer in use. */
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

/* Where a tool would act: under the cursor, or in the middle for the keys and a captured mouse. */
static inline screen_point viewer_aim(const viewer *self) {
    return self->input.aims_at_centre ? (screen_point){0, 0} : self->input.cursor;
}

/* The voxel there. */
static inline bool viewer_pick(const viewer *self, islet_hit *hit) {
    pinhole view = viewer_pinhole(self);
    screen_point at = viewer_aim(self);
    return !self->settings.wrap && pinhole_pick(&view, self->shown.world, at.x, at.y, hit);
}

/* The benchmark is only comparable at a fixed quality. */
static inline bool viewer_governor_rests(const viewer *self) {
    return self->mode == MODE_BENCHMARK && !self->options.benchmark_governed;
}

/* Gives a frame what is flying, if a world is in play. */
void viewer_show_sim(viewer *self, islet_frame *frame);

static inline int viewer_quality(const viewer *self) {
    if (self->photo.is_at_rest)
        return QUALITY_HIGH;
    if (self->settings.quality != QUALITY_AUTO)
        return self->settings.quality;
    return viewer_governor_rests(self) ? QUALITY_HIGH : self->governor.level;
}

/* ---- What the files in controls/ offer the rest ---- */

/* look.c. Call after changing the settings' surface. */
void viewer_change_surface(viewer *self, float surface);

/* window.c. Closes, frees or cancels the first thing that it can. False if there is none. */
bool viewer_escape(viewer *self);

/* camera.c. Moves toward what is under the cursor. */
void viewer_approach(viewer *self);

/* camera.c. Call once a frame. It captures the mouse while that is wanted. */
void viewer_follow_capture(viewer *self);

/* camera.c. After Escape has freed the mouse. Returns whether that took it again. */
bool viewer_recapture_mouse(viewer *self);

/* files.c */
void viewer_open_file(viewer *self, const char *path);
