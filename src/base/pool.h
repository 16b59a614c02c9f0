/* The thread pool: one parallel-for. */
#pragma once

#include "base/memory.h"

typedef struct thread_pool thread_pool;

/* `worker` is below pool_size(), and no two running items of one loop share it. */
typedef void pool_task(void *context, int item, int worker);

/* `threads` counts the caller. If the system refuses a thread, the pool is that much smaller. */
thread_pool *pool_create(allocator *memory, int threads);
void pool_destroy(thread_pool *pool);
int pool_size(const thread_pool *pool);

/* Runs items 0 to count - 1 and returns when all are done. The caller works too, and works alone
 * if the pool is busy with another loop. Allocates nothing. */
void pool_for(thread_pool *pool, int count, pool_task *task, void *context);
