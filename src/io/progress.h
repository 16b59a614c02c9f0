/* The progress of a writer, which is one long step of a task, and makes several passes. */
#pragma once

#include "base/task.h"

/* The part of a task's stage that some work fills. A zeroed one reports to nobody. */
typedef struct progress_span {
    task *work;
    float start, end;
} progress_span;

/* `work` may be NULL. */
static inline progress_span progress_of(task *work) {
    return (progress_span){work, 0, 1};
}

/* Takes a share of what is left off the front of `rest`. */
static inline progress_span progress_take(progress_span *rest, float share) {
    float start = rest->start;
    rest->start += share * (rest->end - start);
    return (progress_span){rest->work, start, rest->start};
}

/* Returns whether to go on. If not, the writer drops its files and fails with any error or none, as
 * that of a cancelled task is never shown. */
static inline bool progress_report(progress_span part, uint64_t done, uint64_t total) {
    float share = (float)done / (float)total;
    return task_report(part.work, part.start + share * (part.end - part.start));
}
