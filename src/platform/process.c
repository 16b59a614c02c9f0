/* platform/process.h on POSIX. */
#include "platform/process.h"

#include "base/maths.h"

#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;

bool process_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

void process_survive_file_limits(void) {
    signal(SIGXFSZ, SIG_IGN);
}

static void on_interrupt(int number) {
    interrupted = number;
}

/* One that is ignored, as under nohup, stays so. */
void process_catch_interrupts(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = (int)SA_RESETHAND}, old;
    for (int i = 0; i < COUNT_OF(numbers); i++)
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
}

bool process_was_interrupted(void) {
    return interrupted;
}
