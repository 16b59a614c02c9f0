/* Requests: what the user has asked for that may have to wait its turn, behind an export, a save or
 * a slide of sand. They are served in order, and none is waited for inside a frame. */
#pragma once

#include "viewer/viewer.h"

/* From REQUEST_LOAD on they leave the world, and autosave it first. */
typedef enum request_kind {
    REQUEST_UNDO,
    REQUEST_REDO,
    REQUEST_SAVE,
    REQUEST_JOB,
    REQUEST_LOAD,
    REQUEST_BACK,
    REQUEST_QUIT,
} request_kind;

/* Long work on the world, such as an export. It starts once all has landed, shows its progress, and
 * can be cancelled. Nothing edits the world meanwhile. */
typedef struct viewer_job {
    const char *doing;                              /* such as "Exporting" */
    task *(*start)(viewer *self, const char *path); /* NULL when out of memory */
    void (*finish)(viewer *self, task *work);       /* only if it is done: a failure is a notice */
    bool runs_between_frames; /* on the window's thread, as one that uses its renderer must */
} viewer_job;

typedef struct request {
    request_kind kind;
    const viewer_job *job;
    path_buffer path;    /* for the job, or to save to; it may be empty */
    world_source source; /* to load */
    bool accepts_loss;   /* the autosave has failed again, after a warning */
} request;

enum { MAX_REQUESTS = 16 };

typedef struct request_queue {
    request items[MAX_REQUESTS];
    int count;
    double quit_deadline; /* by which all must have landed; 0 unless the user is quitting */
} request_queue;

void viewer_request(viewer *self, request wanted);

static inline void viewer_load(viewer *self, const world_source *source) {
    viewer_request(self, (request){REQUEST_LOAD, .source = *source});
}

static inline void viewer_request_job(viewer *self, const viewer_job *job, const char *path) {
    viewer_request(self, (request){REQUEST_JOB, job, .path = path_copy(path)});
}

/* Call once a frame, after viewer_update_mode(). */
void viewer_serve_requests(viewer *self);

/* Call while playing, when autosave_is_due(). */
void viewer_start_autosave(viewer *self);

/* Call when the task of MODE_SAVING has ended. */
void viewer_finish_saving(viewer *self);

/* Drops the first request, which is waiting for the world to settle or be saved. */
void viewer_drop_request(viewer *self);

/* Of the world that will be on show once the loads are done. */
const world_source *viewer_latest_source(const viewer *self);
