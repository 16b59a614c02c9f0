/* Splits text into lines and tokens without copying it, for edit lines, text heightmaps, and the
 * text inside .vox and TIFF files. */
#include "io/tokens.h"

#include "base/error.h"
#include "base/os/file.h"
#include "base/os/text.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

enum { MAX_TEXT_BYTES = 256 << 20 };

static bool starts_with(span text, const char *prefix) {
    size_t length = strlen(prefix);
    return (size_t)span_length(text) >= length && memcmp(text.start, prefix, length) == 0;
}

span take_line(span *text) {
    span line = {text->start, text->start};
    while (line.end < text->end && *line.end != '\n' && *line.end != '\r')
        line.end++;
    text->start = line.end;
    text->start += starts_with(*text, "\r\n") ? 2 : text->start < text->end;
    return line;
}

/* The length in bytes of the space that the text starts with, or 0. A no-break or zero-width
 * space comes with text pasted from a page, and a byte order mark can start any line of files
 * that were joined. Ctrl+Z once ended files on Windows. */
static int space_at(span text) {
    static const char *const spaces[] = {" ",        "\t",           "\f",          "\x1a",
                                         "\xc2\xa0", "\xef\xbb\xbf", "\xe2\x80\x8b"};
    if (text.start < text.end && (*text.start <= ' ' || *text.start > '~'))
        for (int i = 0; i < COUNT_OF(spaces); i++)
            if (starts_with(text, spaces[i]))
                return (int)strlen(spaces[i]);
    return 0;
}

span take_token(span *text) {
    while (space_at(*text))
        text->start += space_at(*text);
    const char *start = text->start;
    while (text->start < text->end && !space_at(*text))
        text->start++;
    return (span){start, text->start};
}

/* Where `word` first starts, or the text's end. */
static const char *find(span text, const char *word) {
    while (text.start < text.end && !starts_with(text, word))
        text.start++;
    return text.start;
}

span take_until(span *text, const char *separator) {
    span taken = {text->start, find(*text, separator)};
    text->start = taken.end == text->end ? text->end : taken.end + strlen(separator);
    return taken;
}

bool span_holds(span text, const char *word) {
    return find(text, word) != text.end;
}

/* strncasecmp() would follow the locale, and in Turkish I is not the capital of i. */
bool token_is(span token, const char *lower_case) {
    for (; token.start < token.end && *lower_case; token.start++, lower_case++)
        if (*token.start + (*token.start >= 'A' && *token.start <= 'Z' ? 'a' - 'A' : 0) !=
            *lower_case)
            return false;
    return token.start == token.end && !*lower_case;
}

/* strtod() alone would also take hexadecimal, infinity and NaN. */
bool token_to_number(span token, double *value) {
    for (const char *at = token.start; at < token.end; at++)
        if (!strchr("0123456789+-.eE", *at))
            return false;
    if (!text_to_double(token.start, (size_t)span_length(token), value))
        return false;
    if (isinf(*value))
        *value = copysign(DBL_MAX, *value);
    return true;
}

bool token_has_decimal_comma(span token) {
    char copy[64];
    int length = snprintf(copy, sizeof copy, "%.*s", SPAN_ARGUMENTS(token));
    char *comma = strchr(copy, ',');
    if (!comma || !comma[1]) /* one at the end was meant to part two numbers */
        return false;
    *comma = '.';
    double value;
    return token_to_number((span){copy, copy + length}, &value);
}

/* ---- Files ---- */

/* Windows PowerShell and Notepad write UTF-16. An odd last byte, such as a line end that another
 * tool appended, is left out. */
static bool convert_utf16(allocator *memory, void **block, size_t *size, islet_error *error) {
    char *utf8 = memory_alloc(memory, *size, 2);
    if (!utf8)
        return fail_memory(error, "the file");
    ptrdiff_t length = text_from_utf16(*block, *size - *size % 2, utf8);
    if (length < 0) {
        error_set(error, ISLET_ERROR_CORRUPT, "cannot convert it from UTF-16: %s", strerror(errno));
        memory_free(utf8);
        return false;
    }
    memory_free(*block);
    *block = utf8;
    *size = (size_t)length;
    return true;
}

static bool read_text(allocator *memory, const char *path, void **block, span *text,
                      islet_error *error) {
    uint8_t *bytes;
    size_t size;
    if (!file_read(memory, path, MAX_TEXT_BYTES, &bytes, &size, error))
        return false;
    *block = bytes;
    *text = (span){*block, (char *)*block + size};
    bool is_utf16 = starts_with(*text, "\xfe\xff") || starts_with(*text, "\xff\xfe");
    if (is_utf16 && !convert_utf16(memory, block, &size, error))
        return false;
    *text = (span){*block, (char *)*block + size};
    return size == 0 || !memchr(*block, 0, size) ||
           fail(error, ISLET_ERROR_CORRUPT, "not a text file: it holds zero bytes");
}

bool text_file_read(allocator *memory, const char *path, void **block, span *text,
                    islet_error *error) {
    *block = NULL;
    bool read = read_text(memory, path, block, text, error);
    if (!read)
        error_prefix(error, "%s", path);
    return read;
}
