#include "base/pool.h"

#include <pthread.h>
#include <stdbool.h>

typedef struct loop {
    pool_task *task;
    void *context;
    int count;
    atomic_int next_item;
    int next_worker; /* under the pool's lock */
} loop;

struct thread_pool {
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
static void join_open_loop(thread_pool *pool) {
    loop *job = pool->open_loop;
    int worker = job->next_worker++;
    pool->working++;
    pthread_mutex_unlock(&pool->lock);
    run_items(job, worker);
    pthread_mutex_lock(&pool->lock);
    pool->open_loop = NULL; /* its items are all taken, and no other loop opens until we leave */
    if (--pool->working == 0)
        pthread_cond_signal(&pool->workers_left);
}

static void *worker_main(void *argument) {
    thread_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (pool->open_loop)
            join_open_loop(pool);
        else
            pthread_cond_wait(&pool->work_ready, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

thread_pool *pool_create(allocator *memory, int threads) {
    thread_pool *pool =
        memory_take_zeroed(memory, 1, sizeof *pool + (size_t)threads * sizeof(pthread_t));
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work_ready, NULL);
    pthread_cond_init(&pool->workers_left, NULL);
    while (pool->thread_count < threads - 1 &&
           pthread_create(&pool->threads[pool->thread_count], NULL, worker_main, pool) == 0)
        pool->thread_count++;
    return pool;
}

void pool_destroy(thread_pool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->work_ready);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->workers_left);
    pthread_cond_destroy(&pool->work_ready);
    pthread_mutex_destroy(&pool->lock);
    memory_free(pool);
}

int pool_size(const thread_pool *pool) {
    return pool->thread_count + 1;
}

static bool open_loop(thread_pool *pool, loop *job) {
    pthread_mutex_lock(&pool->lock);
    bool idle = !pool->busy;
    if (idle) {
        pool->busy = true;
        pool->open_loop = job;
        pthread_cond_broadcast(&pool->work_ready);
    }
    pthread_mutex_unlock(&pool->lock);
    return idle;
}

static void close_loop(thread_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->open_loop = NULL;
    while (pool->working > 0)
        pthread_cond_wait(&pool->workers_left, &pool->lock);
    pool->busy = false;
    pthread_mutex_unlock(&pool->lock);
}

void pool_for(thread_pool *pool, int count, pool_task *task, void *context) {
    loop job = {.task = task, .context = context, .count = count, .next_worker = 1};
    bool shared = count > 1 && pool->thread_count > 0 && open_loop(pool, &job);
    run_items(&job, 0);
    if (shared)
        close_loop(pool);
}
