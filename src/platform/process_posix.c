/* platform/process.h on POSIX. */
#include "platform/process.h"

#include "base/maths.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_int interrupted; /* the last signal caught, on any thread */

bool process_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

/* A limit on a file's size then fails the write, which we clean up after, and does not kill us. */
void process_start(void) {
    signal(SIGXFSZ, SIG_IGN);
}

void process_show_failure(const char *message) {
    (void)message;
}

static void on_interrupt(int number) {
    interrupted = number;
}

/* One that is ignored, as under nohup, or that a profiler handles, stays so. */
static void replace_handler(int number, void (*from)(int), void (*to)(int)) {
    struct sigaction old;
    if (sigaction(number, NULL, &old) == 0 && old.sa_handler == from)
        sigaction(number, &(struct sigaction){.sa_handler = to, .sa_flags = SA_RESTART}, NULL);
}

/* Every signal whose default is to end the process, but for faults such as SIGSEGV. A call of
 * abort() still ends it, once the handler has returned. */
static void replace_handlers(void (*from)(int), void (*to)(int)) {
    static const int numbers[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT, SIGUSR1, SIGUSR2,
                                  SIGPIPE, SIGALRM, SIGTERM, SIGXCPU, SIGPROF, SIGVTALRM};
    for (int i = 0; i < COUNT_OF(numbers); i++)
        replace_handler(numbers[i], from, to);
#ifdef __linux__
    replace_handler(SIGIO, from, to);
    replace_handler(SIGPWR, from, to);
    replace_handler(SIGSTKFLT, from, to);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        replace_handler(number, from, to);
#endif
}

void process_catch_interrupts(void) {
    signal(SIGPIPE, SIG_IGN);
    replace_handlers(SIG_DFL, on_interrupt);
}

void process_defer_interrupts(void) {
    replace_handlers(SIG_DFL, on_interrupt);
}

void process_deliver_interrupts(void) {
    replace_handlers(on_interrupt, SIG_DFL);
    if (interrupted)
        raise(interrupted);
}

bool process_was_interrupted(void) {
    return interrupted;
}
