/* Threads, mutexes and condition variables. C11's <threads.h> is missing from macOS and MinGW. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <time.h>

typedef pthread_t thread;
typedef pthread_mutex_t mutex;
typedef pthread_cond_t condition;

#define MUTEX_INITIALISER PTHREAD_MUTEX_INITIALIZER

/* The default is 128 kB on musl, and 512 kB on macOS. */
enum { THREAD_STACK_BYTES = 4 << 20 };

/* False if the system refuses, as a browser always does. */
static inline bool thread_start(thread *handle, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    bool is_running = pthread_create(handle, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return is_running;
}

static inline void thread_join(thread handle) {
    pthread_join(handle, NULL);
}

static inline bool thread_is_current(thread handle) {
    return pthread_equal(handle, pthread_self());
}

static inline void mutex_init(mutex *lock) {
    pthread_mutex_init(lock, NULL);
}

static inline void mutex_free(mutex *lock) {
    pthread_mutex_destroy(lock);
}

static inline void mutex_lock(mutex *lock) {
    pthread_mutex_lock(lock);
}

static inline void mutex_unlock(mutex *lock) {
    pthread_mutex_unlock(lock);
}

static inline void condition_init(condition *signal) {
    pthread_cond_init(signal, NULL);
}

static inline void condition_free(condition *signal) {
    pthread_cond_destroy(signal);
}

static inline void condition_broadcast(condition *signal) {
    pthread_cond_broadcast(signal);
}

static inline void condition_wait(condition *signal, mutex *lock) {
    pthread_cond_wait(signal, lock);
}

/* Returns after a second at the latest, so call it in a loop, as any wait must be. */
static inline void condition_wait_for(condition *signal, mutex *lock, double seconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long nanoseconds = until.tv_nsec + (long)(1e9 * (seconds < 1 ? seconds : 1));
    until.tv_sec += nanoseconds / 1000000000;
    until.tv_nsec = nanoseconds % 1000000000;
    pthread_cond_timedwait(signal, lock, &until);
}
