/* Timer queries, read some frames late so that they never stall the pipeline. */
#pragma once

#include "render/gl/device.h"

enum { TIMER_QUERIES = 6 };

typedef struct gl_timer {
    GLuint queries[TIMER_QUERIES];
    unsigned begun, read; /* how many queries, in all */
    bool works, running;
    double seconds; /* the newest result; 0 before the first */
} gl_timer;

void gl_timer_init(gl_api gl, gl_timer *timer);
void gl_timer_free(gl_api gl, gl_timer *timer);

/* A frame goes untimed if every query is still in flight. */
void gl_timer_begin(gl_api gl, gl_timer *timer);
void gl_timer_end(gl_api gl, gl_timer *timer);

/* Reads the queries that have finished. Beginning one does this too. */
void gl_timer_collect(gl_api gl, gl_timer *timer);
