/* A task is long work cut into steps of a few milliseconds, so that it can report progress, be
 * cancelled, and run in the background or between frames.
 *
 * It is written as a list of stages. A stage's function is called once, unless it asks for more
 * steps: by taking a batch, by task_continue(), or by handing over to another task.
 * <islet/tasks.h> has the functions that users run one with. */
#pragma once

#include "base/engine.h"
#include "base/error.h"

typedef islet_task task;

/* A list of stages ends with a zeroed one. */
typedef struct task_stage {
    bool (*step)(task *work); /* false fails the task, with work->error set */
    float weight;             /* its share of the progress bar */
} task_stage;

typedef enum task_state { TASK_RUNNING, TASK_DONE, TASK_FAILED, TASK_CANCELLED } task_state;

struct islet_task {
    islet_engine *engine;
    void *context;
    const char *subject; /* may be set: a file's name, say, to go in front of any error */
    /* Any thread may read these two, and the error once the state is TASK_FAILED: */
    _Atomic task_state state;
    _Atomic float progress; /* from 0 to 1, for showing. Only the state says that it is done */
    islet_error error;
    double busy_seconds; /* spent in the steps that have ended */

    /* The rest is for task.c. */
    atomic_bool cancel_requested;
    const task_stage *stages;
    void (*release)(void *context);
    int stage;
    int items_done; /* of this stage's batches */
    bool stage_is_done;
    float stage_progress;
    task *parent, *child;
    islet_progress listener;
    float reported; /* to the listener, last */
    background_job background;
};

/* ---- Running one. A function that makes a task returns NULL when out of memory. ---- */

/* One step, on this thread. Returns whether the task is still running. */
bool task_step(task *work);

/* Runs it to its end on this thread, and destroys it. `listener` may cancel it. Either may be NULL,
 * but for `work` that is an error. */
bool task_finish_with(task *work, const islet_progress *listener, islet_error *error);

/* That, for a task of one long step, whose context is `context` itself and not a copy. */
bool task_run(islet_engine *engine, bool (*step)(task *work), void *context,
              const islet_progress *listener, islet_error *error);

/* Has the job queue step it. Call task_step() no more. */
void task_submit(task *work, job_priority priority);

/* Waits up to `seconds` for a submitted task, and returns whether it has ended. */
bool task_wait(task *work, double seconds);

/* Stops it, once any step that is under way has ended. */
void task_cancel(task *work);

/* Cancels it first. */
void task_destroy(task *work);

/* ---- Writing one ---- */

/* Copies the context, or zeroes one if it is NULL. `release`, which may be NULL, frees what that
 * holds at any stage. */
task *task_create(islet_engine *engine, const task_stage *stages, const void *context,
                  size_t context_bytes, void (*release)(void *context));

/* From `first` up to, but without, `end`. */
typedef struct item_range {
    int first, end;
} item_range;

/* The next `size` or fewer of a stage's `count` items. The stage repeats until it has had all. */
item_range task_next_batch(task *work, int count, int size);

/* False when out of memory. */
typedef bool task_item(void *context, int item, int worker);

/* Runs the next batch in parallel, `per_thread` items for each thread. It sets no error. */
bool task_parallel_batch(task *work, int count, int per_thread, task_item *body);

/* Asks for another step of this stage, of which `progress`, from 0 to 1, is done. */
void task_continue(task *work, float progress);

/* For a step that cannot be short: shows that `progress` of the stage is done, and returns whether
 * to go on. If not, the step should clean up and return false. `work` may be NULL. Call it only on
 * the step's own thread. */
bool task_report(task *work, float progress);

/* Makes `child` the rest of this stage, and takes it over. It may be NULL, which is an error. */
bool task_delegate(task *work, task *child);
