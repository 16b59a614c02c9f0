/* Numbers through MinGW's strtod(), and UTF-16 through WideCharToMultiByte(). */
#include "base/os/text.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <windows.h>

/* The system's own _strtod_l() rounds wrongly in older versions, so this gives MinGW's the point
 * that the locale expects. */
bool text_to_double(const char *text, size_t length, double *value) {
    char point = *localeconv()->decimal_point, *copy = calloc(length + 1, 1), *end = copy;
    if (copy && (point == '.' || !memchr(text, point, length))) {
        for (size_t i = 0; i < length; i++)
            copy[i] = (char)(text[i] == '.' ? point : text[i]);
        *value = __mingw_strtod(copy, &end);
    }
    bool is_number = end != copy && (size_t)(end - copy) == length;
    free(copy);
    return is_number;
}

ptrdiff_t text_from_utf16(const void *utf16, size_t size, char *utf8) {
    const unsigned char *bytes = utf16;
    size_t count = size / 2, high = count > 0 && bytes[0] == 0xff; /* the byte in each pair */
    if (count <= 1)
        return 0;
    wchar_t *units = size <= INT_MAX / 2 ? malloc(size) : NULL;
    if (!units) {
        errno = ENOMEM;
        return -1;
    }
    for (size_t i = 0; i < count; i++)
        units[i] = (wchar_t)(bytes[2 * i + high] << 8 | bytes[2 * i + !high]);
    int length = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units + 1, (int)count - 1, utf8,
                                     (int)(2 * size), NULL, NULL);
    free(units);
    errno = EILSEQ;
    return length > 0 ? length : -1;
}
