/* The job queue: parallel loops and background jobs, which share the cores by priority. */
#pragma once

#include "base/memory.h"

typedef struct job_queue job_queue;

/* The most urgent first. */
typedef enum job_priority {
    PRIORITY_IMMEDIATE, /* a loop that is not part of a job, such as a frame's */
    PRIORITY_HIGH,      /* a job that the user is waiting for */
    PRIORITY_LOW,       /* a job that may take its time */
} job_priority;

/* `threads` counts the caller. If the system refuses a thread, there are that many fewer. */
job_queue *jobs_create(allocator *memory, int threads);

/* Every job must have finished or been withdrawn. */
void jobs_destroy(job_queue *queue);

/* How many threads may work on one loop. */
int jobs_thread_count(const job_queue *queue);

/* `worker` is below jobs_thread_count(), and no two running items of one loop share it. */
typedef void parallel_body(void *context, int item, int worker);

/* Runs items 0 to count - 1, returns when all are done, and allocates nothing. Any number of
 * threads may call it at once. Each works on its own loop, so none can starve, and the workers help
 * whichever is most urgent. A loop inside a job has that job's priority. */
void parallel_for(job_queue *queue, int count, parallel_body *body, void *context);

typedef enum job_state { JOB_IDLE, JOB_QUEUED, JOB_STEPPING, JOB_WITHDRAWING } job_state;

/* Work that goes on in the background, a step at a time. Most code wants a `task` instead. */
typedef struct background_job {
    bool (*step)(void *context); /* returns whether there is more to do */
    void *context;
    job_priority priority;
    /* The queue's: */
    job_state state;
    struct background_job *next;
} background_job;

/* The job must stay where it is until it has finished or been withdrawn. */
void job_submit(job_queue *queue, background_job *work);

/* Waits up to `seconds`, and returns whether the job has finished. */
bool job_wait(job_queue *queue, background_job *work, double seconds);

/* Takes a job off the queue, once any step that is under way has ended. */
void job_withdraw(job_queue *queue, background_job *work);

/* False where no thread can be had for jobs. They then advance only inside job_wait(). */
bool jobs_run_in_background(const job_queue *queue);
