/* base/background.h with one thread: waiting does the steps. */
#include "base/background.h"

#include "base/os/system.h"

void background_start(background *work, background_step *step, void *context) {
    *work = (background){.step = step, .context = context};
}

bool background_wait(background *work, double seconds) {
    for (double until = system_seconds() + seconds; !work->done && system_seconds() < until;)
        work->done = !work->step(work->context);
    return work->done;
}

void background_stop(background *work) {
    work->stopping = true;
}
