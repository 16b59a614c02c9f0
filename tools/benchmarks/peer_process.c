#include "peer_process.h"

#include "bench.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

peer peer_start(char **arguments) {
    int in[2], out[2];
    peer made = {0};
    posix_spawn_file_actions_t actions;
    if (pipe2(in, O_CLOEXEC) || pipe2(out, O_CLOEXEC) || posix_spawn_file_actions_init(&actions) ||
        posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO) ||
        posix_spawnp(&made.process, arguments[0], &actions, NULL, arguments, environ))
        give_up("cannot start %s", arguments[0]);
    posix_spawn_file_actions_destroy(&actions);
    close(in[0]);
    close(out[1]);
    signal(SIGPIPE, SIG_IGN);
    made.requests = fdopen(in[1], "w");
    made.answers = fdopen(out[0], "r");
    return made;
}

/* Its last words are read, so that it does not end on a broken pipe. */
void peer_stop(const peer *other) {
    fclose(other->requests);
    while (fgetc(other->answers) != EOF) {
    }
    fclose(other->answers);
    waitpid(other->process, NULL, 0);
}
