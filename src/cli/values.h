/* The values that options take. A message says what was expected; the caller adds the option. */
#pragma once

#include <islet/islet.h>

bool parse_whole(const char *text, int low, int high, int *value, islet_error *error);
bool parse_decimal(const char *text, float low, float high, float *value, islet_error *error);

/* As a double, from -`most` to `most`. */
bool parse_precise(const char *text, double most, double *value, islet_error *error);

/* `count` numbers with commas between, as `form` shows them. */
bool parse_list(const char *text, const char *form, int count, double *values, islet_error *error);

/* In any letter case. `names` ends in NULL. */
bool parse_choice(const char *text, const char *const *names, int *index, islet_error *error);

bool parse_sides(const char *text, int most, int *width, int *height, islet_error *error);
bool parse_range(const char *text, int *first, int *last, islet_error *error);
bool parse_time(const char *text, float *hour, islet_error *error);

/* An azimuth and an elevation, in degrees. */
bool parse_sun(const char *text, float angles[2], islet_error *error);

/* `colour` is set only for a plain one. */
bool parse_backdrop(const char *text, islet_backdrop *backdrop, uint32_t *colour,
                    islet_error *error);

/* Sets the eye and the target. */
bool parse_camera(const char *text, islet_camera *camera, islet_error *error);
