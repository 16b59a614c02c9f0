/* The viewer's insides, for this folder alone. */
#pragma once

#include "base/error.h"
#include "viewer/display.h"
#include "viewer/governor.h"
#include "viewer/hud.h"
#include "viewer/loader.h"
#include "viewer/report.h"
#include "viewer/rig.h"
#include "viewer/viewer.h"

/* A line at the foot of the window, for a while. */
typedef struct notice {
    char text[160];
    double until;
} notice;

struct viewer {
    islet_engine *engine;
    viewer_desc desc;
    display display;
    window_state window;
    loader loader;
    rig rig;
    governor governor;

    islet_frame frame; /* at full quality */
    islet_frame last_frame;
    uint64_t last_scene;
    bool time_paused;
    bool quitting;
    int frames_drawn;
    double frame_start;

    overlay *overlay;
    notice notice;
    bool show_help, show_statistics;
    frame_history history;
    frame_cost cost;

    report flight;    /* under way while it has `times` */
    bool flight_warm; /* its first frame is not counted */
    double flight_end;
    report_text result; /* of the last flight, on show until a key is pressed */
};

/* controls.c */
void viewer_press(viewer *self, key_press press);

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
    return self->display.renderer->ops->needs;
}
