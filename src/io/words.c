#include "io/words.h"

#include "base/error.h"
#include "base/os/file.h"

#include <string.h>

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

/* In bytes. A no-break space comes with text pasted from a page, and a byte order mark can start
 * any line of files that were joined. Ctrl+Z once ended files on Windows. */
static int space_at(span text) {
    static const char *const spaces[] = {" ",        "\t",           "\f",          "\x1a",
                                         "\xc2\xa0", "\xef\xbb\xbf", "\xe2\x80\x8b"};
    if (text.start < text.end && (*text.start <= ' ' || *text.start > '~'))
        for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++)
            if (starts_with(text, spaces[i]))
                return (int)strlen(spaces[i]);
    return 0;
}

span take_word(span *text) {
    while (space_at(*text))
        text->start += space_at(*text);
    const char *start = text->start;
    while (text->start < text->end && !space_at(*text))
        text->start++;
    return (span){start, text->start};
}

bool word_is(span word, const char *lower_case) {
    for (; word.start < word.end && *lower_case; word.start++, lower_case++)
        if (*word.start + (*word.start >= 'A' && *word.start <= 'Z' ? 'a' - 'A' : 0) != *lower_case)
            return false;
    return word.start == word.end && !*lower_case;
}

/* ---- Numbers ---- */

static bool take_character(span *text, const char *any_of) {
    bool found = text->start < text->end && *text->start && strchr(any_of, *text->start);
    text->start += found;
    return found;
}

static double take_sign(span *text) {
    return !take_character(text, "+") && take_character(text, "-") ? -1 : 1;
}

/* Appends them to `value`, and returns how many there were. Those past its precision are `dropped`.
 */
static int take_digits(span *text, double *value, int *dropped) {
    int count = 0;
    for (; take_character(text, "0123456789"); count++)
        if (*value < 1e17)
            *value = 10 * *value + (text->start[-1] - '0');
        else
            ++*dropped;
    return count;
}

/* strtod() would follow the locale of whatever program the library is in. */
bool word_to_number(span word, double *value) {
    double sign = take_sign(&word), digits = 0, exponent = 0, power = 1;
    int dropped = 0, ignored = 0;
    int whole = take_digits(&word, &digits, &dropped);
    int decimals = take_character(&word, ".") ? take_digits(&word, &digits, &dropped) : 0;
    if (take_character(&word, "eE")) {
        double exponent_sign = take_sign(&word);
        if (take_digits(&word, &exponent, &ignored) == 0)
            return false;
        exponent *= exponent_sign;
    }
    exponent += dropped - decimals;
    for (int i = 0; i < 300 && (i < exponent || i < -exponent); i++)
        power *= 10;
    *value = sign * (exponent < 0 ? digits / power : digits * power);
    return whole + decimals > 0 && word.start == word.end;
}

/* ---- Files ---- */

static unsigned char *put_utf8(unsigned char *out, unsigned code) {
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (unsigned char)((trailing ? 0xff80u >> trailing : 0) | code >> 6 * trailing);
    while (trailing--)
        *out++ = (unsigned char)(0x80 | (code >> 6 * trailing & 63));
    return out;
}

static unsigned unit_at(const unsigned char *bytes, bool big_endian) {
    return (unsigned)(bytes[!big_endian] << 8 | bytes[big_endian]);
}

/* Windows PowerShell and Notepad write UTF-16. A character past U+FFFF is a pair of units. */
static bool convert_utf16(allocator *memory, void **block, size_t *size, bool big_endian) {
    const unsigned char *in = *block;
    unsigned char *start = memory_alloc(memory, *size, 2), *out = start;
    if (!start)
        return false;
    for (size_t i = 2; i + 1 < *size; i += 2) {
        unsigned code = unit_at(in + i, big_endian);
        unsigned next = i + 3 < *size ? unit_at(in + i + 2, big_endian) : 0;
        if ((code & 0xfc00) == 0xd800 && (next & 0xfc00) == 0xdc00) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            i += 2;
        }
        out = put_utf8(out, code);
    }
    memory_free(*block);
    *block = start;
    *size = (size_t)(out - start);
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
    bool big_endian = starts_with(*text, "\xfe\xff");
    if ((big_endian || starts_with(*text, "\xff\xfe")) &&
        !convert_utf16(memory, block, &size, big_endian))
        return fail_memory(error, "the file");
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
