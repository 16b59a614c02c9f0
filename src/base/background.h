/* Stepwise work on a thread of its own. Where no thread can be had, waiting does the steps. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Returns whether there is more to do. */
typedef bool background_step(void *context);

typedef struct background {
    background_step *step;
    void *context;
    pthread_t thread;
    bool threaded;
    atomic_bool stopping, done;
} background;

void background_start(background *work, background_step *step, void *context);

/* Waits at most about `seconds`. Returns whether the work is done. */
bool background_wait(background *work, double seconds);

/* Ends the work after its current step. Call it once for each start. */
void background_stop(background *work);
