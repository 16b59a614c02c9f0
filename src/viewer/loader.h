/* The world on show, the next one being built behind it, and the way back. */
#pragma once

#include "base/background.h"
#include "viewer/build.h"

enum { TRAIL_LENGTH = 256 };

typedef struct loader {
    build shown, next;
    path_buffer next_name; /* as `next` belongs to its thread */
    background work;
    bool loading;
    bool going_back;
    recipe trail[TRAIL_LENGTH]; /* the worlds shown before, oldest first */
    int trail_count;
    LIST(void *) names; /* the paths that recipes borrow */
} loader;

typedef enum loader_news { LOADER_NOTHING, LOADER_READY, LOADER_FAILED } loader_news;

/* Shows open water the size of `first` until that is built. */
bool loader_init(loader *self, islet_engine *engine, const recipe *first, unsigned needs,
                 islet_error *error);
void loader_free(loader *self);

/* Each gives up any build in progress. Going back is false if there is nowhere to go. */
void loader_open(loader *self, const recipe *what, unsigned needs);
bool loader_go_back(loader *self, islet_surface kind, unsigned needs);

/* Call once a frame. After a failure, the world on show is as it was. After LOADER_READY, let go of
 * it and call loader_show_next(). */
loader_news loader_poll(loader *self, islet_error *error);
void loader_show_next(loader *self);

/* A copy that lasts as long as the loader. NULL when out of memory. */
const char *loader_keep_name(loader *self, const char *path);

/* False while only the open water is on show. */
bool loader_has_world(const loader *self);
