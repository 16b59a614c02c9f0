/* Steps a task through its stages, and sums their progress. */
#include "base/task.h"

#include "base/os/system.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* A task and its context are one block of memory. */
typedef struct task_block {
    task header;
    max_align_t context[];
} task_block;

task *task_create(islet_engine *engine, const task_stage *stages, const void *context,
                  size_t context_bytes, void (*release)(void *context)) {
    assert(stages[0].step);
    task_block *block = memory_alloc_zeroed(&engine->memory, 1, sizeof *block + context_bytes);
    if (!block)
        return NULL;
    block->header =
        (task){.engine = engine, .context = block->context, .stages = stages, .release = release};
    if (context)
        memcpy(block->context, context, context_bytes);
    return &block->header;
}

void islet_task_cancel(task *work) {
    work->cancel_requested = true;
}

void task_cancel(task *work) {
    islet_task_cancel(work);
    if (work->background.step)
        job_withdraw(work->engine->jobs, &work->background);
    if (work->state == TASK_RUNNING)
        work->state = TASK_CANCELLED;
}

/* A child goes first, as it may borrow from its parent's context. */
// NOLINTNEXTLINE(misc-no-recursion): tasks nest only as deep as the code that makes them
void task_destroy(task *work) {
    if (!work)
        return;
    task_cancel(work);
    task_destroy(work->child);
    if (work->release)
        work->release(work->context);
    memory_free(work);
}

/* ---- Stepping ---- */

static float overall_progress(const task *work) {
    float done = 0, total = 0;
    for (int i = 0; work->stages[i].step; i++) {
        float share = i < work->stage ? 1 : i == work->stage ? work->stage_progress : 0;
        done += share * work->stages[i].weight;
        total += work->stages[i].weight;
    }
    assert(total > 0);
    return done / total;
}

static bool is_cancelled(const task *work) {
    while (work && !work->cancel_requested)
        work = work->parent;
    return work != NULL;
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool step_child(task *work) {
    task *child = work->child;
    if (task_step(child)) {
        task_continue(work, child->progress);
        return true;
    }
    bool is_done = child->state == TASK_DONE;
    work->error = child->error;
    work->child = NULL;
    task_destroy(child);
    return is_done;
}

// NOLINTNEXTLINE(misc-no-recursion)
bool task_step(task *work) {
    if (work->state == TASK_RUNNING && is_cancelled(work))
        work->state = TASK_CANCELLED;
    if (work->state != TASK_RUNNING)
        return false;
    work->stage_is_done = true;
    double start = system_seconds();
    bool succeeded = work->child ? step_child(work) : work->stages[work->stage].step(work);
    work->busy_seconds += system_seconds() - start;
    if (!succeeded && is_cancelled(work)) {
        work->state = TASK_CANCELLED;
        return false;
    }
    if (!succeeded) {
        assert(work->error.status != ISLET_OK);
        if (work->subject)
            error_prefix(&work->error, "%s", work->subject);
        work->state = TASK_FAILED;
        return false;
    }
    if (work->stage_is_done) {
        work->stage++;
        work->items_done = 0;
        work->stage_progress = 0;
    }
    work->progress = overall_progress(work);
    if (work->stages[work->stage].step)
        return true;
    work->state = TASK_DONE;
    return false;
}

static void tell_listener(task *work) {
    if (!work->listener.report || work->cancel_requested)
        return;
    work->reported = clamp(work->progress, work->reported, 1);
    if (!work->listener.report(work->listener.context, work->reported))
        islet_task_cancel(work);
}

bool task_finish_with(task *work, const islet_progress *listener, islet_error *error) {
    if (!work)
        return fail_memory(error, "the work");
    if (listener)
        work->listener = *listener;
    do
        tell_listener(work);
    while (task_step(work));
    bool is_done = work->state == TASK_DONE;
    if (work->state == TASK_CANCELLED)
        fail_cancelled(error);
    else if (!is_done && error)
        *error = work->error;
    task_destroy(work);
    return is_done;
}

bool task_run(islet_engine *engine, bool (*step)(task *work), void *context,
              const islet_progress *listener, islet_error *error) {
    const task_stage stages[] = {{step, 1}, {0}};
    task *work = task_create(engine, stages, NULL, 0, NULL);
    if (work)
        work->context = context;
    return task_finish_with(work, listener, error);
}

static bool step_in_background(void *work) {
    return task_step(work);
}

void task_submit(task *work, job_priority priority) {
    work->background =
        (background_job){.step = step_in_background, .context = work, .priority = priority};
    job_submit(work->engine->jobs, &work->background);
}

bool task_wait(task *work, double seconds) {
    assert(work->background.step);
    return job_wait(work->engine->jobs, &work->background, seconds);
}

/* ---- For users ---- */

void islet_task_start(islet_task *work) {
    task_submit(work, PRIORITY_HIGH);
}

bool islet_task_run(islet_task *work, double seconds) {
    enum { LONGEST_WAIT = 86400 };
    /* With no thread to spare, a started task advances only while it is waited for. */
    double shortest_wait = jobs_run_in_background(work->engine->jobs) ? 0 : 1e-6;
    if (work->background.step)
        return task_wait(work, fmin(fmax(seconds, shortest_wait), LONGEST_WAIT));
    double deadline = system_seconds() + seconds;
    while (task_step(work) && system_seconds() < deadline) {
    }
    return work->state != TASK_RUNNING;
}

float islet_task_progress(const islet_task *work) {
    return work->progress;
}

bool islet_task_finish(islet_task *work, islet_error *error) {
    while (work && !islet_task_run(work, INFINITY)) {
    }
    return task_finish_with(work, NULL, error);
}

/* ---- For stages ---- */

void task_continue(task *work, float progress) {
    assert(progress >= 0 && progress <= 1);
    work->stage_is_done = false;
    work->stage_progress = progress;
}

bool task_report(task *work, float progress) {
    for (task *each = work; each; each = each->parent) {
        each->stage_progress = progress;
        progress = overall_progress(each);
        each->progress = progress;
        tell_listener(each);
    }
    return !is_cancelled(work);
}

item_range task_next_batch(task *work, int count, int size) {
    assert(size > 0 && work->items_done <= count);
    item_range batch = {work->items_done,
                        work->items_done + min_int(size, count - work->items_done)};
    work->items_done = batch.end;
    if (batch.end < count)
        task_continue(work, (float)batch.end / (float)count);
    return batch;
}

typedef struct parallel_batch {
    task_item *body;
    void *context;
    int first;
    atomic_bool failed;
} parallel_batch;

static void run_item(void *context, int item, int worker) {
    parallel_batch *batch = context;
    if (!batch->body(batch->context, batch->first + item, worker))
        batch->failed = true;
}

bool task_parallel_batch(task *work, int count, int per_thread, task_item *body) {
    job_queue *jobs = work->engine->jobs;
    item_range items = task_next_batch(work, count, per_thread * jobs_thread_count(jobs));
    parallel_batch batch = {body, work->context, items.first, false};
    parallel_for(jobs, items.end - items.first, run_item, &batch);
    return !batch.failed;
}

bool task_delegate(task *work, task *child) {
    assert(!work->child);
    if (!child)
        return fail_memory(&work->error, "the work");
    work->child = child;
    child->parent = work;
    task_continue(work, 0);
    return true;
}
