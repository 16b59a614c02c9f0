/* A thread pool with two kinds of thread. Workers, one for each core but the caller's, help with
 * parallel loops and look for a more urgent one after every item. Runners step the background jobs,
 * and start with the first of those, so that a long step never keeps a worker from a frame. */
#include "base/jobs.h"

#include "base/os/system.h"
#include "base/os/thread.h"

#include <assert.h>

enum { MAX_RUNNERS = 2 }; /* so that one long job does not hold up the next */

typedef struct parallel_loop {
    parallel_body *body;
    void *context;
    int count;
    job_priority priority;
    atomic_int next_item;
    int helpers; /* the workers that are in it now */
    struct parallel_loop *next;
} parallel_loop;

typedef struct pool_thread {
    job_queue *queue;
    thread handle;
    background_job *stepping; /* a runner's job, or NULL */
} pool_thread;

/* The lock guards all of it, and the links and counts in its loops and jobs. */
struct job_queue {
    mutex lock;
    condition loop_opened, loop_left, job_queued, job_ended;
    parallel_loop *loops;             /* that have items left; the most urgent first */
    _Atomic job_priority most_urgent; /* of those. Read without the lock */
    background_job *queued;           /* the most urgent first, and then the oldest */
    int unfinished_jobs;
    bool closing;
    int runner_count, worker_count;
    pool_thread runners[MAX_RUNNERS];
    pool_thread workers[];
};

/* ---- Parallel loops ---- */

static void open_loop(job_queue *queue, parallel_loop *loop) {
    parallel_loop **link = &queue->loops;
    while (*link && (*link)->priority <= loop->priority)
        link = &(*link)->next;
    loop->next = *link;
    *link = loop;
    queue->most_urgent = queue->loops->priority;
}

/* It may be closed already. */
static void close_loop(job_queue *queue, const parallel_loop *loop) {
    parallel_loop **link = &queue->loops;
    while (*link && *link != loop)
        link = &(*link)->next;
    if (*link)
        *link = loop->next;
    queue->most_urgent = queue->loops ? queue->loops->priority : PRIORITY_LOW;
}

/* False if every item has been taken. */
static bool run_next_item(parallel_loop *loop, int worker) {
    int item = loop->next_item++;
    if (item >= loop->count)
        return false;
    loop->body(loop->context, item, worker);
    return true;
}

/* Called, and returns, with the lock held. */
static void help_with_loop(job_queue *queue, parallel_loop *loop, int worker) {
    loop->helpers++;
    mutex_unlock(&queue->lock);
    bool has_more = true;
    while (has_more && loop->priority <= queue->most_urgent)
        has_more = run_next_item(loop, worker);
    mutex_lock(&queue->lock);
    if (!has_more)
        close_loop(queue, loop);
    loop->helpers--;
    if (loop->helpers == 0)
        condition_broadcast(&queue->loop_left);
}

static void *run_worker(void *argument) {
    const pool_thread *self = argument;
    job_queue *queue = self->queue;
    mutex_lock(&queue->lock);
    while (!queue->closing) {
        if (queue->loops)
            help_with_loop(queue, queue->loops, 1 + (int)(self - queue->workers));
        else
            condition_wait(&queue->loop_opened, &queue->lock);
    }
    mutex_unlock(&queue->lock);
    return NULL;
}

static job_priority priority_of_caller(const job_queue *queue) {
    for (int i = 0; i < queue->runner_count; i++)
        if (thread_is_current(queue->runners[i].handle))
            return queue->runners[i].stepping->priority;
    return PRIORITY_IMMEDIATE;
}

void parallel_for(job_queue *queue, int count, parallel_body *body, void *context) {
    parallel_loop loop = {.body = body, .context = context, .count = count};
    bool is_shared = count > 1 && queue->worker_count > 0;
    if (is_shared) {
        mutex_lock(&queue->lock);
        loop.priority = priority_of_caller(queue);
        open_loop(queue, &loop);
        condition_broadcast(&queue->loop_opened);
        mutex_unlock(&queue->lock);
    }
    while (run_next_item(&loop, 0)) {
    }
    if (is_shared) {
        mutex_lock(&queue->lock);
        close_loop(queue, &loop);
        while (loop.helpers > 0)
            condition_wait(&queue->loop_left, &queue->lock);
        mutex_unlock(&queue->lock);
    }
}

/* ---- Background jobs. The static functions need the lock. ---- */

static void enqueue(job_queue *queue, background_job *work) {
    background_job **link = &queue->queued;
    while (*link && (*link)->priority <= work->priority)
        link = &(*link)->next;
    work->next = *link;
    work->state = JOB_QUEUED;
    *link = work;
}

static void dequeue(job_queue *queue, const background_job *work) {
    assert(work->state == JOB_QUEUED);
    background_job **link = &queue->queued;
    while (*link != work)
        link = &(*link)->next;
    *link = work->next;
}

static void end_job(job_queue *queue, background_job *work) {
    work->state = JOB_IDLE;
    queue->unfinished_jobs--;
    condition_broadcast(&queue->job_ended);
}

/* A job goes back in the queue after each step, so that a more urgent one can pass it. */
static void step_job(job_queue *queue, background_job *work) {
    dequeue(queue, work);
    work->state = JOB_STEPPING;
    mutex_unlock(&queue->lock);
    bool has_more = work->step(work->context);
    mutex_lock(&queue->lock);
    if (has_more && work->state != JOB_WITHDRAWING)
        enqueue(queue, work);
    else
        end_job(queue, work);
}

static void *run_jobs(void *argument) {
    pool_thread *self = argument;
    job_queue *queue = self->queue;
    mutex_lock(&queue->lock);
    while (!queue->closing) {
        self->stepping = queue->queued;
        if (self->stepping)
            step_job(queue, self->stepping);
        else
            condition_wait(&queue->job_queued, &queue->lock);
    }
    mutex_unlock(&queue->lock);
    return NULL;
}

void job_submit(job_queue *queue, background_job *work) {
    assert(work->state == JOB_IDLE);
    mutex_lock(&queue->lock);
    enqueue(queue, work);
    queue->unfinished_jobs++;
    if (queue->runner_count < min_int(queue->unfinished_jobs, MAX_RUNNERS)) {
        pool_thread *runner = &queue->runners[queue->runner_count];
        runner->queue = queue;
        queue->runner_count += thread_start(&runner->handle, run_jobs, runner);
    }
    condition_broadcast(&queue->job_queued);
    mutex_unlock(&queue->lock);
}

bool job_wait(job_queue *queue, background_job *work, double seconds) {
    double deadline = system_seconds() + seconds;
    mutex_lock(&queue->lock);
    while (work->state != JOB_IDLE && seconds > 0) {
        if (queue->runner_count == 0)
            step_job(queue, work);
        else
            condition_wait_for(&queue->job_ended, &queue->lock, seconds);
        seconds = deadline - system_seconds();
    }
    bool finished = work->state == JOB_IDLE;
    mutex_unlock(&queue->lock);
    return finished;
}

void job_withdraw(job_queue *queue, background_job *work) {
    mutex_lock(&queue->lock);
    if (work->state == JOB_QUEUED) {
        dequeue(queue, work);
        end_job(queue, work);
    } else if (work->state == JOB_STEPPING) {
        work->state = JOB_WITHDRAWING;
    }
    while (work->state != JOB_IDLE)
        condition_wait(&queue->job_ended, &queue->lock);
    mutex_unlock(&queue->lock);
}

bool jobs_run_in_background(const job_queue *queue) {
    return queue->runner_count > 0;
}

/* ---- The queue ---- */

job_queue *jobs_create(allocator *memory, int threads) {
    assert(threads >= 1);
    job_queue *queue =
        memory_alloc_zeroed(memory, 1, sizeof *queue + (size_t)threads * sizeof(pool_thread));
    if (!queue)
        return NULL;
    mutex_init(&queue->lock);
    condition_init(&queue->loop_opened);
    condition_init(&queue->loop_left);
    condition_init(&queue->job_queued);
    condition_init(&queue->job_ended);
    for (; queue->worker_count < threads - 1; queue->worker_count++) {
        pool_thread *worker = &queue->workers[queue->worker_count];
        worker->queue = queue;
        if (!thread_start(&worker->handle, run_worker, worker))
            break;
    }
    return queue;
}

void jobs_destroy(job_queue *queue) {
    if (!queue)
        return;
    mutex_lock(&queue->lock);
    assert(queue->unfinished_jobs == 0 && !queue->loops);
    queue->closing = true;
    condition_broadcast(&queue->loop_opened);
    condition_broadcast(&queue->job_queued);
    mutex_unlock(&queue->lock);
    for (int i = 0; i < queue->worker_count; i++)
        thread_join(queue->workers[i].handle);
    for (int i = 0; i < queue->runner_count; i++)
        thread_join(queue->runners[i].handle);
    condition_free(&queue->job_ended);
    condition_free(&queue->job_queued);
    condition_free(&queue->loop_left);
    condition_free(&queue->loop_opened);
    mutex_free(&queue->lock);
    memory_free(queue);
}

int jobs_thread_count(const job_queue *queue) {
    return queue->worker_count + 1;
}
