/* Reporting bad input. Our own bugs are asserts instead. */
#pragma once

#include <islet/islet.h>

/* To gcc on Windows, plain `printf` means Microsoft's, but MinGW's own is what runs. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_STYLE gnu_printf
#else
#define PRINTF_STYLE printf
#endif
#define PRINTF_LIKE(format_at) __attribute__((format(PRINTF_STYLE, format_at, (format_at) + 1)))

/* `error` may be NULL. Control characters become '?', so that the message stays one line. */
void error_set(islet_error *error, islet_status status, const char *format, ...) PRINTF_LIKE(3);

/* Puts the place of a failure in front of its message. */
void error_prefix(islet_error *error, const char *format, ...) PRINTF_LIKE(2);

/* Sets the error and is false: `return fail(error, ISLET_ERROR_LIMIT, "...")`. */
#define fail(...) (error_set(__VA_ARGS__), false)

typedef islet_note note;

/* `remarks` may be NULL. */
static inline void note_clear(note *remarks) {
    if (remarks)
        remarks->text[0] = '\0';
}

/* Appends a remark, after "; " if there is one already. `to` may be NULL. */
void note_add(note *to, const char *format, ...) PRINTF_LIKE(2);

static inline bool fail_memory(islet_error *error, const char *purpose) {
    return fail(error, ISLET_ERROR_MEMORY, "not enough memory for %s", purpose);
}

static inline bool fail_cancelled(islet_error *error) {
    return fail(error, ISLET_ERROR_CANCELLED, "it was cancelled");
}
