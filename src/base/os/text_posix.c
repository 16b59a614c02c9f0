/* Numbers through strtod_l(), and UTF-16 through iconv(). */
#include "base/os/text.h"

#include <iconv.h>
#include <locale.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __APPLE__
#include <xlocale.h>
#endif

bool text_to_double(const char *text, size_t length, double *value) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    char *copy = strndup(text, length), *end = copy;
    if (copy)
        *value = strtod_l(copy, &end, plain);
    bool is_number = end != copy && (size_t)(end - copy) == length;
    free(copy);
    freelocale(plain);
    return is_number;
}

ptrdiff_t text_from_utf16(const void *utf16, size_t size, char *utf8) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return -1;
    char *in = (char *)utf16, *out = utf8;
    size_t room = 2 * size;
    size_t result = iconv(converter, &in, &size, &out, &room);
    iconv_close(converter);
    return result == SIZE_MAX ? -1 : out - utf8;
}
