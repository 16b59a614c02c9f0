/* What every command prints alike. */
#include "cli/commands.h"

#include <unistd.h>

void print_note(const char *path, const note *remarks) {
    if (*remarks->text)
        fprintf(stderr, "islet: %s: %s\n", path, remarks->text);
}

void show_progress(const char *label, float progress) {
    static const char bar[] = "##############################";
    int width = (int)sizeof bar - 1;
    if (!isatty(STDERR_FILENO))
        return;
    if (progress < 1)
        fprintf(stderr, "\r%s [%-*.*s] %3.0f%%", label, width, (int)(progress * (float)width), bar,
                100 * progress);
    else
        fputs("\r\033[K", stderr);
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
