/* Formatting errors and notes into their fixed buffers. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(islet_error *error, islet_status status, const char *format, ...) {
    if (!error)
        return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = '?';
}

void error_prefix(islet_error *error, const char *format, ...) {
    if (!error)
        return;
    islet_error cause = *error;
    char place[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    error_set(error, cause.status, "%s: %s", place, cause.message);
}

void note_add(note *to, const char *format, ...) {
    if (!to)
        return;
    size_t used = strlen(to->text);
    if (used > 0 && used + 2 < sizeof to->text)
        used += (size_t)sprintf(to->text + used, "; ");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to->text + used, sizeof to->text - used, format, arguments);
    va_end(arguments);
}
