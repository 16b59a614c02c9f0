/* The world on show, the next one being built behind it, and the way back. */
#pragma once

#include "base/background.h"
#include "viewer/build.h"

enum { TRAIL_LENGTH = 256 };

typedef struct loader {
    build shown, next;
    background work;
    bool loading;
    bool going_back;
    recipe trail[TRAIL_LENGTH]; /* the worlds shown before, oldest first */
    int trail_count;
} loader;

typedef enum loader_news { LOADER_NOTHING, LOADER_READY, LOADER_FAILED } loader_news;

/* Shows open water the size of `first` until that is built. */
bool loader_init(loader *self, islet_engine *engine, const recipe *first, unsigned needs,
                 islet_error *error);
void loader_free(loader *self);

/* Each gives up any build in progress. Going back is false if there is nowhere to go. */
void loader_open(loader *self, const recipe *what, unsigned needs);
bool loader_go_back(loader *self, unsigned needs);

/* Call once a frame. After a failure, the world on show is as it was. */
loader_news loader_poll(loader *self, islet_error *error);

/* False while only the open water is on show. */
bool loader_has_world(const loader *self);
