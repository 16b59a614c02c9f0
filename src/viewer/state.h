/* The viewer's insides, for this folder and web/ alone. */
#pragma once

#include "base/error.h"
#include "ui/widgets.h"
#include "viewer/display.h"
#include "viewer/governor.h"
#include "viewer/keeper.h"
#include "viewer/report.h"
#include "viewer/rig.h"
#include "viewer/tools.h"
#include "viewer/viewer.h"

/* A line at the foot of the window, for a while. */
typedef struct notice {
    char text[HUD_FOOTER_BYTES];
    double until;
} notice;

typedef struct export_job {
    const islet_world *world; /* NULL when none is under way */
    islet_export_desc desc;
    path_buffer name, colormap;
    background work;
    bool done;
    note remarks;
    islet_error error;
} export_job;

struct viewer {
    islet_engine *engine;
    viewer_desc desc;
    display display;
    window_state window;
    loader loader;
    rig rig;
    governor governor;

    sandbox *sandbox; /* NULL until there is a world */
    toolbox tools;
    keeper keeper;
    export_job export;
    bool choosing_export;
    bool may_lose_edits; /* the user has been told that they cannot be saved */

    islet_frame frame; /* at full quality */
    islet_frame last_frame;
    uint64_t last_scene;
    uint32_t last_revision;
    renderer_kind wanted_renderer; /* while switching; the surface wanted is in the recipe */
    bool switching;
    renderer_kind blocks_renderer; /* to go back to, if a smooth surface took OpenGL; else auto */
    bool time_paused;
    bool quitting;
    int frames_drawn;
    double frame_start;

    overlay *overlay;
    notice notice;
    bool show_help, show_statistics;
    uint64_t solid_voxels;
    uint32_t counted_revision; /* of the world when those were counted */
    frame_history history;
    frame_cost cost;

    report flight;    /* under way while it has `times` */
    bool flight_warm; /* its first frame is not counted */
    double flight_end;
    char panel[sizeof(report_text)]; /* on show until a key is pressed */
};

enum { CONTROL = 1, REPEATS = 2 };

/* A table of these ends in a zeroed one. */
typedef struct binding {
    int key;
    unsigned flags;
    void (*action)(viewer *);
} binding;

/* desktop.c, or web/browser.c in its place */
extern const binding host_bindings[];
const char *host_help(const viewer *self);
const char *host_greeting(const viewer *self);
input host_wait_for_turn(viewer *self);

/* controls.c */
void viewer_press(viewer *self, key_press press);

/* playing.c */
bool viewer_start_playing(viewer *self, islet_error *error);
void viewer_stop_playing(viewer *self);
void viewer_play(viewer *self, const input *in, double seconds);
void viewer_show_tools(const viewer *self, const hud *layout);
bool viewer_pick(const viewer *self, float x, float y, islet_hit *hit);

/* Lets all that is falling land. Returns whether the world can be edited. */
bool viewer_settle(viewer *self);

/* Autosaves. If that fails, the user may leave only by asking twice. */
bool viewer_may_leave(viewer *self);
void viewer_load(viewer *self, const recipe *what);
void viewer_load_file(viewer *self, const char *path);

/* exporting.c */
void viewer_offer_exports(viewer *self);
void viewer_choose_export(viewer *self, int key);

/* Waits up to `seconds` for an export to end, and then says how it went. */
void viewer_follow_export(viewer *self, double seconds);

/* switching.c */
void viewer_next_renderer(viewer *self);
void viewer_next_surface(viewer *self);
void viewer_announce_drawing(viewer *self);

/* Works a little toward what those two asked for. */
void viewer_catch_up(viewer *self);

/* panels.c */
void viewer_notify(viewer *self, const char *format, ...) PRINTF_LIKE(2);
void viewer_lay_out(viewer *self);

/* benchmark.c */
void viewer_start_flight(viewer *self);
void viewer_end_flight(viewer *self);
void viewer_time_flight(viewer *self, double seconds, uint64_t allocations);

static inline bool viewer_is_flying_path(const viewer *self) {
    return self->flight.times != NULL;
}

/* The benchmark is only comparable at a fixed quality. */
static inline bool viewer_governor_rests(const viewer *self) {
    return viewer_is_flying_path(self) && !self->desc.benchmark_governed;
}

static inline int viewer_quality(const viewer *self) {
    return viewer_governor_rests(self) && !self->governor.locked ? QUALITY_HIGH
                                                                 : self->governor.level;
}

static inline unsigned viewer_needs(const viewer *self) {
    return renderer_needs(self->display.renderer, self->loader.shown.recipe.surface);
}
