/* Inside single quotes, a shell heeds only another single quote. */
#include "base/shell_word.h"

#include "base/maths.h"

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./"

#ifdef _WIN32

/* PowerShell takes the curly ones, U+2018 to U+201E, for quotes too. */
#define CURLY_START "\xe2\x80"
static const char *const single_quotes[] = {"'", CURLY_START "\x98", CURLY_START "\x99",
                                            CURLY_START "\x9a", CURLY_START "\x9b"};
static const char *const BEFORE_QUOTE = "'", *const AFTER_QUOTE = "";

/* The Command Prompt knows only double quotes, so they are used wherever both shells agree. */
static const char *quote_for(const char *path) {
    if (!path[strspn(path, PLAIN "\\:")])
        return "";
    return strpbrk(path, "\"$`%!") || strstr(path, CURLY_START) ? "'" : "\"";
}

#else

static const char *const single_quotes[] = {"'"};
static const char *const BEFORE_QUOTE = "'\\", *const AFTER_QUOTE = "'";

static const char *quote_for(const char *path) {
    return path[strspn(path, PLAIN)] ? "'" : "";
}

#endif

static bool starts_with_single_quote(const char *text) {
    for (int i = 0; i < COUNT_OF(single_quotes); i++)
        if (strncmp(text, single_quotes[i], strlen(single_quotes[i])) == 0)
            return true;
    return false;
}

shell_word shell_quote(const char *path) {
    shell_word word;
    const char *quote = quote_for(path);
    char *out = word.text + sprintf(word.text, "%s%s", quote, *path == '-' ? "./" : "");
    for (int i = 0; path[i] && i < PATH_BYTES; i++) {
        bool is_escaped = *quote == '\'' && starts_with_single_quote(path + i);
        out += sprintf(out, "%s%c%s", is_escaped ? BEFORE_QUOTE : "", path[i],
                       is_escaped ? AFTER_QUOTE : "");
    }
    sprintf(out, "%s", quote);
    return word;
}
