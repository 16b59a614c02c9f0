/* Tasks, and the job queue that they share with frames. */
#include "support/support.h"

#include "base/os/system.h"

#include <stdlib.h>
#include <string.h>

static void wait_for(atomic_int *value, int least) {
    for (double deadline = system_seconds() + 60; *value < least; system_sleep(0.0002))
        if (system_seconds() > deadline)
            abort(); /* this may be any thread */
}

/* ---- Stages ---- */

typedef struct trace {
    char steps[64];
    bool fails;
    int releases;
} trace;

static trace *trace_of(task *work) {
    return *(trace **)work->context;
}

static void record(task *work, char letter) {
    trace_of(work)->steps[strlen(trace_of(work)->steps)] = letter;
}

static void count_release(void *context) {
    (*(trace **)context)->releases++;
}

static bool in_batches(task *work) {
    item_range batch = task_next_batch(work, 7, 3);
    for (int i = batch.first; i < batch.end; i++)
        record(work, (char)('0' + i));
    record(work, '|');
    return true;
}

static bool may_fail(task *work) {
    record(work, 'f');
    work->subject = "inner";
    if (trace_of(work)->fails)
        error_set(&work->error, ISLET_ERROR_CORRUPT, "broken");
    return !trace_of(work)->fails;
}

static bool delegate(task *work) {
    static const task_stage stages[] = {{in_batches, 1}, {may_fail, 1}, {0}};
    work->subject = "outer";
    return task_delegate(
        work, task_create(work->engine, stages, work->context, sizeof(trace *), count_release));
}

static task *nested_task(islet_engine *engine, trace *log) {
    static const task_stage stages[] = {{delegate, 3}, {in_batches, 1}, {0}};
    return task_create(engine, stages, &log, sizeof(trace *), count_release);
}

static void stages_run_in_order_with_weighted_progress(void **state) {
    static const double expected[] = {0, 9 / 56.0, 18 / 56.0, 0.375, 0.75, 24 / 28.0, 27 / 28.0, 1};
    trace log = {0};
    task *work = nested_task(*state, &log);
    for (int i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(task_step(work), i + 1 < COUNT_OF(expected));
        assert_between(work->progress, expected[i] - 1e-6, expected[i] + 1e-6);
    }
    assert_true(islet_task_finish(work, NULL));
    assert_string_equal(log.steps, "012|345|6|f012|345|6|");
    assert_int_equal(log.releases, 2);
}

static void a_child_that_fails_ends_its_parent(void **state) {
    trace log = {.fails = true};
    islet_error error;
    assert_false(islet_task_finish(nested_task(*state, &log), &error));
    assert_string_equal(error.message, "outer: inner: broken");
    assert_string_equal(log.steps, "012|345|6|f");
    assert_int_equal(log.releases, 2);
    assert_false(islet_task_finish(NULL, &error));
    assert_int_equal(error.status, ISLET_ERROR_MEMORY);
}

static void a_cancelled_task_takes_no_more_steps(void **state) {
    trace log = {0};
    task *work = nested_task(*state, &log);
    assert_true(task_step(work) && task_step(work));
    task_cancel(work);
    assert_false(task_step(work));
    assert_int_equal(work->state, TASK_CANCELLED);
    task_destroy(work);
    assert_string_equal(log.steps, "012|");
    assert_int_equal(log.releases, 2);
}

/* ---- The queue ---- */

static bool count_for_ever(task *work) {
    ++**(atomic_int **)work->context;
    task_continue(work, 0);
    return true;
}

static task *submit_counter(islet_engine *engine, atomic_int *steps, job_priority priority) {
    static const task_stage stages[] = {{count_for_ever, 1}, {0}};
    task *work = task_create(engine, stages, &steps, sizeof(atomic_int *), NULL);
    task_submit(work, priority);
    return work;
}

/* There are two runners, which the urgent tasks keep busy. */
static void urgent_tasks_go_first_and_can_be_cancelled(void **state) {
    atomic_int steps[3] = {0};
    task *first = submit_counter(*state, &steps[0], PRIORITY_HIGH);
    task *second = submit_counter(*state, &steps[1], PRIORITY_HIGH);
    task *idle = submit_counter(*state, &steps[2], PRIORITY_LOW);
    wait_for(&steps[0], 1000);
    wait_for(&steps[1], 1000);
    assert_false(task_wait(idle, 0.01));
    assert_int_equal(steps[2], 0);
    task_cancel(first);
    int last = steps[0];
    wait_for(&steps[2], 1000);
    assert_int_equal(steps[0], last);
    assert_true(task_wait(first, 0));
    task_destroy(first);
    task_destroy(second);
    task_destroy(idle);
}

static bool one_long_step(task *work) {
    while (task_report(work, 0.5f))
        ++**(atomic_int **)work->context;
    return false;
}

static bool delegate_long_step(task *work) {
    static const task_stage stages[] = {{one_long_step, 1}, {one_long_step, 1}, {0}};
    return task_delegate(
        work, task_create(work->engine, stages, work->context, sizeof(atomic_int *), NULL));
}

static void a_long_step_shows_progress_and_hears_a_cancel(void **state) {
    static const task_stage stages[] = {{delegate_long_step, 1}, {0}};
    atomic_int reports = 0, *context = &reports;
    task *work = task_create(*state, stages, &context, sizeof(atomic_int *), NULL);
    task_submit(work, PRIORITY_HIGH);
    wait_for(&reports, 1);
    assert_true(work->progress == 0.25f);
    islet_task_cancel(work);
    assert_true(task_wait(work, 60));
    assert_int_equal(work->state, TASK_CANCELLED);
    task_destroy(work);
}

enum { LONG_LOOP = 1 << 20 };

typedef struct two_loops {
    job_queue *jobs;
    atomic_int background_helped, frame_helped, frame_ended;
} two_loops;

static void background_item(void *context, int item, int worker) {
    two_loops *loops = context;
    loops->background_helped += worker != 0;
    if (!loops->frame_ended)
        system_sleep(0.001);
}

static bool background_step(void *context) {
    parallel_for(((two_loops *)context)->jobs, LONG_LOOP, background_item, context);
    return false;
}

/* The caller's item ends only when the worker has come for another. */
static void frame_item(void *context, int item, int worker) {
    two_loops *loops = context;
    loops->frame_helped += worker != 0;
    wait_for(&loops->frame_helped, 1);
}

static void a_worker_leaves_a_background_loop_for_a_frame(void **state) {
    islet_engine *engine = new_engine(2);
    two_loops loops = {.jobs = engine->jobs};
    background_job slow = {.step = background_step, .context = &loops, .priority = PRIORITY_HIGH};
    job_submit(engine->jobs, &slow);
    wait_for(&loops.background_helped, 3);
    parallel_for(engine->jobs, 2, frame_item, &loops);
    assert_false(job_wait(engine->jobs, &slow, 0));
    wait_for(&loops.background_helped, loops.background_helped + 3);
    loops.frame_ended = true;
    assert_true(job_wait(engine->jobs, &slow, 60));
    end_engine(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stages_run_in_order_with_weighted_progress),
        cmocka_unit_test(a_child_that_fails_ends_its_parent),
        cmocka_unit_test(a_cancelled_task_takes_no_more_steps),
        cmocka_unit_test(urgent_tasks_go_first_and_can_be_cancelled),
        cmocka_unit_test(a_long_step_shows_progress_and_hears_a_cancel),
        cmocka_unit_test(a_worker_leaves_a_background_loop_for_a_frame),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
