/* Numbers as decimal text. printf() would follow the host program's locale, and is slow for the
 * millions of numbers in an OBJ file. */
#include "io/writer.h"

#include <math.h>

static char *put_digits(char *out, uint64_t value, int count) {
    for (int i = count - 1; i >= 0; i--, value /= 10)
        out[i] = (char)('0' + value % 10);
    return out + count;
}

char *put_unsigned(char *out, uint64_t value) {
    int count = 1;
    for (uint64_t next = 10; count < 20 && value >= next; next *= 10)
        count++;
    return put_digits(out, value, count);
}

char *put_decimal(char *out, float value, int decimals) {
    static const uint32_t tens[] = {1,      10,      100,      1000,      10000,
                                    100000, 1000000, 10000000, 100000000, 1000000000};
    assert(decimals >= 0 && decimals <= 9 && fabsf(value) <= 1e9f);
    double size = fabs((double)value) + 0.5 / tens[decimals];
    uint32_t whole = (uint32_t)size, fraction = (uint32_t)((size - whole) * tens[decimals]);
    if (value < 0 && (whole || fraction))
        *out++ = '-';
    out = put_unsigned(out, whole);
    if (fraction == 0)
        return out;
    for (; fraction % 10 == 0; fraction /= 10)
        decimals--;
    *out++ = '.';
    return put_digits(out, fraction, decimals);
}

/* A double has bits enough to take a float's fraction times ten without rounding. */
char *put_exact(char *out, float value) {
    const char *end = out + MAX_EXACT_BYTES;
    if (value < 0)
        *out++ = '-';
    double whole, fraction = modf(fabs((double)value), &whole);
    out = put_unsigned(out, (uint64_t)whole);
    if (fraction > 0)
        *out++ = '.';
    while (fraction > 0 && out < end) {
        fraction = modf(fraction * 10, &whole);
        *out++ = (char)('0' + (int)whole);
    }
    return out;
}
