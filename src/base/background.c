#include "base/background.h"

#include "base/os/system.h"

static void *run(void *argument) {
    background *work = argument;
    while (!work->stopping && !work->done)
        work->done = !work->step(work->context);
    return NULL;
}

void background_start(background *work, background_step *step, void *context) {
    *work = (background){.step = step, .context = context};
    work->threaded = pthread_create(&work->thread, NULL, run, work) == 0;
}

bool background_wait(background *work, double seconds) {
    double deadline = system_seconds() + seconds;
    while (!work->done) {
        if (!work->threaded)
            work->done = !work->step(work->context);
        if (system_seconds() >= deadline)
            break;
        if (work->threaded)
            system_sleep(0.0002);
    }
    return work->done;
}

void background_stop(background *work) {
    work->stopping = true;
    if (work->threaded)
        pthread_join(work->thread, NULL);
    work->threaded = false;
}
