/* A ring buffer of the boxes in which something derived from a world has changed. A reader keeps
 * the count that it last saw, and so can redo just the newer boxes. */
#pragma once

#include "world/grid.h"

#include <assert.h>

enum { LOGGED_CHANGES = 256 };

typedef struct change_log {
    uint64_t count; /* of all boxes ever added */
    region boxes[LOGGED_CHANGES];
} change_log;

static inline void change_log_add(change_log *log, region box) {
    if (!region_is_empty(box))
        log->boxes[log->count++ % LOGGED_CHANGES] = box;
}

/* Whether it still holds every change from number `seen` on. */
static inline bool change_log_reaches(const change_log *log, uint64_t seen) {
    return log->count - seen <= LOGGED_CHANGES;
}

static inline region change_log_at(const change_log *log, uint64_t number) {
    assert(number < log->count && change_log_reaches(log, number));
    return log->boxes[number % LOGGED_CHANGES];
}
