/* Parses the values of options: numbers in a range, choices, sizes, times and cameras. */
#include "cli/values.h"

#include "base/error.h"
#include "base/os/text.h"
#include "io/tokens.h"
#include "scene/camera.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static bool expected(islet_error *error, const char *what, const char *text) {
    return fail(error, ISLET_ERROR_ARGUMENT, "expected %s, not '%.60s'", what, text);
}

/* Reads digits, and moves past them. Huge numbers come out as LLONG_MAX, which no int can hold. */
static bool read_whole(const char **text, long long *value) {
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    *value = strtoll(*text, &end, 10);
    *text = end;
    return true;
}

static bool read_decimal(const char **text, float *value) {
    char *end;
    *value = strtof(*text, &end);
    bool read = end != *text && isfinite(*value);
    *text = end + strspn(end, " \t");
    return read;
}

static bool skip(const char **text, const char *separators) {
    return **text && strchr(separators, *(*text)++);
}

bool parse_whole(const char *text, int low, int high, int *value, islet_error *error) {
    const char *rest = text;
    long long number;
    if (!read_whole(&rest, &number) || *rest || number < low || number > high)
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "expected a whole number from %d to %d, not '%.60s'", low, high, text);
    *value = (int)number;
    return true;
}

static bool expected_number(islet_error *error, double low, double high, const char *text) {
    if (token_has_decimal_comma((span){text, text + strlen(text)}))
        return expected(error, DECIMAL_POINT, text);
    return fail(error, ISLET_ERROR_ARGUMENT, "expected a number from %g to %g, not '%.60s'", low,
                high, text);
}

bool parse_decimal(const char *text, float low, float high, float *value, islet_error *error) {
    const char *rest = text;
    return (read_decimal(&rest, value) && !*rest && *value >= low && *value <= high) ||
           expected_number(error, low, high, text);
}

bool parse_precise(const char *text, double most, double *value, islet_error *error) {
    char *end;
    *value = strtod(text, &end);
    return (end != text && !*end && fabs(*value) <= most) ||
           expected_number(error, -most, most, text);
}

bool parse_list(const char *text, const char *form, int count, double *values, islet_error *error) {
    const char *rest = text;
    for (int i = 0; i < count; i++) {
        char *end;
        values[i] = strtod(rest, &end);
        bool is_number = end != rest && isfinite(values[i]);
        rest = end + strspn(end, " \t");
        if (!is_number || (i + 1 < count ? !skip(&rest, ",") : *rest != '\0'))
            return expected(error, form, text);
    }
    return true;
}

bool parse_choice(const char *text, const char *const *names, int *index, islet_error *error) {
    char list[128] = "";
    for (int i = 0; names[i]; i++) {
        if (strcasecmp(text, names[i]) == 0) {
            *index = i;
            return true;
        }
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s",
                 i == 0         ? ""
                 : names[i + 1] ? ", "
                                : " or ",
                 names[i]);
    }
    return expected(error, list, text);
}

bool parse_sides(const char *text, int most, int *width, int *height, islet_error *error) {
    const char *rest = text;
    long long across, down;
    if (!read_whole(&rest, &across) || !skip(&rest, "xX") || !read_whole(&rest, &down) || *rest)
        return expected(error, "WIDTHxHEIGHT, such as 1920x1080", text);
    if (across < 1 || down < 1 || across > most || down > most)
        return fail(error, ISLET_ERROR_LIMIT, "expected sides from 1 to %d, not '%.60s'", most,
                    text);
    *width = (int)across;
    *height = (int)down;
    return true;
}

bool parse_range(const char *text, int *first, int *last, islet_error *error) {
    const char *rest = text;
    long long from, to;
    if (!read_whole(&rest, &from) || !skip(&rest, ":") || !read_whole(&rest, &to) || *rest ||
        from > to || to > INT32_MAX)
        return expected(error, "a first and a last frame, such as 0:29", text);
    *first = (int)from;
    *last = (int)to;
    return true;
}

bool parse_time(const char *text, float *hour, islet_error *error) {
    const char *rest = text;
    long long hours, minutes = 0;
    bool valid = read_whole(&rest, &hours);
    if (valid && *rest)
        valid = skip(&rest, ":") && strlen(rest) == 2 && read_whole(&rest, &minutes) && !*rest;
    if (!valid || minutes > 59 || hours > (minutes == 0 ? 24 : 23))
        return expected(error, "a time from 00:00 to 24:00", text);
    *hour = (float)(hours % 24) + (float)minutes / 60;
    return true;
}

bool parse_sun(const char *text, float angles[2], islet_error *error) {
    const char *rest = text;
    if (!read_decimal(&rest, &angles[0]) || !skip(&rest, ",") || !read_decimal(&rest, &angles[1]) ||
        *rest)
        return expected(error, "AZIMUTH,ELEVATION in degrees, such as 240,30", text);
    if (fabsf(angles[0]) > 360 || fabsf(angles[1]) > 90)
        return expected(error, "an azimuth from -360 to 360 and an elevation from -90 to 90", text);
    return true;
}

bool parse_backdrop(const char *text, islet_backdrop *backdrop, uint32_t *colour,
                    islet_error *error) {
    if (text[0] == '#' && strlen(text) == 7 && strspn(text + 1, "0123456789abcdefABCDEF") == 6) {
        *backdrop = ISLET_BACKDROP_COLOUR;
        *colour = (uint32_t)strtoul(text + 1, NULL, 16);
        return true;
    }
    bool is_sky = strcasecmp(text, "sky") == 0;
    *backdrop = is_sky ? ISLET_BACKDROP_SKY : ISLET_BACKDROP_STUDIO;
    return is_sky || strcasecmp(text, "studio") == 0 ||
           expected(error, "sky, studio or a colour such as '#ffffff'", text);
}

bool parse_camera(const char *text, islet_camera *camera, islet_error *error) {
    const char *rest = text;
    for (int i = 0; i < 6; i++) {
        float *value = i < 3 ? &camera->eye[i] : &camera->target[i - 3];
        bool read = read_decimal(&rest, value);
        if (read && i == 5 && *rest == ',')
            return expected(error, "only six numbers, with decimal points and not decimal commas",
                            text);
        if (!read || (i < 5 ? !skip(&rest, ",") : *rest != '\0'))
            return expected(error, "six numbers, EX,EY,EZ,TX,TY,TZ", text);
    }
    return camera_check(camera, error);
}
