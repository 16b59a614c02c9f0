#include "base/jobs.h"

#include <pthread.h>
#include <stdbool.h>

typedef struct loop {
    parallel_body *task;
    void *context;
    int count;
    atomic_int next_item;
    int next_worker; /* under the pool's lock */
} loop;

struct job_queue {
    pthread_mutex_t lock;
    pthread_cond_t work_ready, workers_left;
    loop *open_loop; /* the one that workers may still join */
    bool busy, closing;
    int working;
    int thread_count;
    pthread_t threads[];
};

static void run_items(loop *job, int worker) {
    for (int item; (item = job->next_item++) < job->count;)
        job->task(job->context, item, worker);
}

/* Called, and returns, with the lock held. */
static void join_open_loop(job_queue *jobs) {
    loop *job = jobs->open_loop;
    int worker = job->next_worker++;
    jobs->working++;
    pthread_mutex_unlock(&jobs->lock);
    run_items(job, worker);
    pthread_mutex_lock(&jobs->lock);
    jobs->open_loop = NULL; /* its items are all taken, and no other loop opens until we leave */
    if (--jobs->working == 0)
        pthread_cond_signal(&jobs->workers_left);
}

static void *worker_main(void *argument) {
    job_queue *jobs = argument;
    pthread_mutex_lock(&jobs->lock);
    while (!jobs->closing) {
        if (jobs->open_loop)
            join_open_loop(jobs);
        else
            pthread_cond_wait(&jobs->work_ready, &jobs->lock);
    }
    pthread_mutex_unlock(&jobs->lock);
    return NULL;
}

job_queue *jobs_create(allocator *memory, int threads) {
    job_queue *jobs =
        memory_alloc_zeroed(memory, 1, sizeof *jobs + (size_t)threads * sizeof(pthread_t));
    if (!jobs)
        return NULL;
    pthread_mutex_init(&jobs->lock, NULL);
    pthread_cond_init(&jobs->work_ready, NULL);
    pthread_cond_init(&jobs->workers_left, NULL);
    while (jobs->thread_count < threads - 1 &&
           pthread_create(&jobs->threads[jobs->thread_count], NULL, worker_main, jobs) == 0)
        jobs->thread_count++;
    return jobs;
}

void jobs_destroy(job_queue *jobs) {
    if (!jobs)
        return;
    pthread_mutex_lock(&jobs->lock);
    jobs->closing = true;
    pthread_cond_broadcast(&jobs->work_ready);
    pthread_mutex_unlock(&jobs->lock);
    for (int i = 0; i < jobs->thread_count; i++)
        pthread_join(jobs->threads[i], NULL);
    pthread_cond_destroy(&jobs->workers_left);
    pthread_cond_destroy(&jobs->work_ready);
    pthread_mutex_destroy(&jobs->lock);
    memory_free(jobs);
}

int jobs_thread_count(const job_queue *jobs) {
    return jobs->thread_count + 1;
}

static bool open_loop(job_queue *jobs, loop *job) {
    pthread_mutex_lock(&jobs->lock);
    bool idle = !jobs->busy;
    if (idle) {
        jobs->busy = true;
        jobs->open_loop = job;
        pthread_cond_broadcast(&jobs->work_ready);
    }
    pthread_mutex_unlock(&jobs->lock);
    return idle;
}

static void close_loop(job_queue *jobs) {
    pthread_mutex_lock(&jobs->lock);
    jobs->open_loop = NULL;
    while (jobs->working > 0)
        pthread_cond_wait(&jobs->workers_left, &jobs->lock);
    jobs->busy = false;
    pthread_mutex_unlock(&jobs->lock);
}

void parallel_for(job_queue *jobs, int count, parallel_body *task, void *context) {
    loop job = {.task = task, .context = context, .count = count, .next_worker = 1};
    bool shared = count > 1 && jobs->thread_count > 0 && open_loop(jobs, &job);
    run_items(&job, 0);
    if (shared)
        close_loop(jobs);
}
