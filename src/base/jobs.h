/* The thread pool: one parallel-for. */
#pragma once

#include "base/memory.h"

typedef struct job_queue job_queue;

/* `worker` is below jobs_thread_count(), and no two running items of one loop share it. */
typedef void parallel_body(void *context, int item, int worker);

/* `threads` counts the caller. If the system refuses a thread, the pool is that much smaller. */
job_queue *jobs_create(allocator *memory, int threads);
void jobs_destroy(job_queue *jobs);
int jobs_thread_count(const job_queue *jobs);

/* Runs items 0 to count - 1 and returns when all are done. The caller works too, and works alone
 * if the pool is busy with another loop. Allocates nothing. */
void parallel_for(job_queue *jobs, int count, parallel_body *task, void *context);
