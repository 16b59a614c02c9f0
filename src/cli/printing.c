/* What every command prints alike. */
#include "cli/cli.h"

#include "base/os/system.h"
#include "platform/process.h"

void print_message(const char *subject, const char *message, const char *ending) {
    char text[sizeof(islet_error) + 256];
    snprintf(text, sizeof text, "%s", message);
    options_name_flags(text, sizeof text);
    char line[sizeof text + PATH_BYTES + 128];
    snprintf(line, sizeof line, "islet: %.*s%s%s%.100s\n", PATH_BYTES, subject ? subject : "",
             subject ? ": " : "", text, ending);
    fputs(line, stderr); /* in one write, so that a console gets whole characters */
}

void print_note(const char *path, const note *remarks) {
    if (*remarks->text)
        print_message(path, remarks->text, "");
}

void show_progress(const char *label, float progress) {
    static const char bar[] = "##############################";
    int width = (int)sizeof bar - 1;
    if (!process_stderr_is_terminal())
        return;
    if (progress < 1)
        fprintf(stderr, "\r%s [%-*.*s] %3.0f%%", label, width, (int)(progress * (float)width), bar,
                100 * progress);
    else
        fputs("\r\033[K", stderr);
}

bool finish_with_progress(task *work, const char *label, islet_error *error) {
    double quiet_until = system_seconds() + QUIET_SECONDS;
    while (work && task_step(work))
        if (system_seconds() > quiet_until)
            show_progress(label, work->progress);
    show_progress(label, 1);
    return islet_task_finish(work, error);
}

bool print_json(cJSON *object, islet_error *error) {
    char *text = object ? cJSON_Print(object) : NULL;
    bool printed = text != NULL;
    if (printed)
        puts(text);
    cJSON_free(text);
    cJSON_Delete(object);
    return printed || fail_memory(error, "JSON");
}
