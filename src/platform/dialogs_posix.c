/* platform/dialogs.h through zenity, which prints the path that was chosen. */
#include "platform/dialogs.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef __linux__
extern char **environ;
#endif

struct dialog {
    pid_t child; /* 0 once it has ended */
    int output;
};

static bool spawn(dialog *self, char *const arguments[]) {
    int ends[2];
    posix_spawn_file_actions_t actions;
    if (pipe(ends) != 0)
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    bool is_running =
        posix_spawnp(&self->child, arguments[0], &actions, NULL, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    self->output = ends[0];
    fcntl(self->output, F_SETFL, O_NONBLOCK);
    if (!is_running)
        close(self->output);
    return is_running;
}

/* zenity takes a folder only from an absolute path. */
dialog *dialog_open(allocator *memory, const char *title, const char *suggestion) {
    char title_option[160], name_option[2 * PATH_BYTES + 16], folder[PATH_BYTES] = "";
    bool is_relative = !(suggestion && *suggestion == '/') && getcwd(folder, sizeof folder);
    snprintf(title_option, sizeof title_option, "--title=%s", title);
    snprintf(name_option, sizeof name_option, "--filename=%s%s%s", folder, is_relative ? "/" : "",
             suggestion ? suggestion : "");
    char *arguments[] = {"zenity",    "--file-selection",           title_option,
                         name_option, suggestion ? "--save" : NULL, "--confirm-overwrite",
                         NULL};
    dialog *self = NEW(memory, dialog);
    if (self && spawn(self, arguments))
        return self;
    memory_free(self);
    return NULL;
}

/* It exits with 1 when the user cancels. */
dialog_state dialog_poll(dialog *self, path_buffer *answer) {
    int status = 0;
    pid_t ended = waitpid(self->child, &status, WNOHANG);
    if (ended == 0)
        return DIALOG_OPEN;
    self->child = 0;
    ssize_t length = read(self->output, answer->path, PATH_BYTES);
    if (length > 1 && answer->path[length - 1] == '\n') {
        answer->path[length - 1] = '\0';
        return DIALOG_ANSWERED;
    }
    return WIFEXITED(status) && WEXITSTATUS(status) <= 1 ? DIALOG_CANCELLED : DIALOG_FAILED;
}

void dialog_close(dialog *self) {
    if (!self)
        return;
    if (self->child > 0 && kill(self->child, SIGKILL) == 0)
        waitpid(self->child, NULL, 0);
    close(self->output);
    memory_free(self);
}
