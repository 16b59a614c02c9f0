/* Chores: background work that holds nothing up, such as freeing a world or encoding a picture. */
#pragma once

#include "viewer/viewer.h"

/* Called between frames, once the task has ended. */
typedef void chore_report(viewer *app, const task *work);

typedef struct chore {
    task *work;
    chore_report *report; /* may be NULL */
} chore;

/* Takes the task over. With no thread or memory to spare, it runs it now. */
void chore_start(viewer *app, task *work, chore_report *report);

/* Gives each up to `seconds`, and reports those that have ended. */
void chores_collect(viewer *app, double seconds);

/* What is left of a world. Any of it may be NULL. */
typedef struct leftovers {
    task *maker; /* submitted, and perhaps still at work on the document */
    islet_sim *sim;
    islet_history *history;
    islet_saver *saver;
    document *doc; /* on the heap */
} leftovers;

/* A large world takes longer than a frame to free. */
void chore_discard(viewer *app, leftovers old);
