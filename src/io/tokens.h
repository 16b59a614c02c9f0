/* Text as people save it: lines of tokens, whatever the line ends, byte order mark or spacing. */
#pragma once

#include "base/memory.h"

#include <islet/islet.h>

/* A view of text that is held elsewhere, with no terminator. */
typedef struct span {
    const char *start, *end;
} span;

static inline int span_length(span text) {
    return (int)(text.end - text.start);
}

/* For "%.*s", cut short. */
#define SPAN_ARGUMENTS(text) (span_length(text) < 40 ? span_length(text) : 40), (text).start

/* Each takes its result off the front of `text`. With nothing left, the result is empty. */
span take_line(span *text);
span take_token(span *text);

/* What comes before `separator`, which is taken too; or else all of the text. */
span take_until(span *text, const char *separator);
bool span_holds(span text, const char *word);

/* In any letter case. */
bool token_is(span token, const char *lower_case);

/* A decimal number, perhaps with a point and an exponent, read alike in every locale. One too
 * large for a double gives the largest. */
bool token_to_number(span token, double *value);

/* Whether it would be a number if its one comma were a point. If so, say that this was expected: */
bool token_has_decimal_comma(span token);
#define DECIMAL_POINT "a decimal point in place of the comma"

/* Reads a whole file as UTF-8, converting UTF-16. Free `*block` with memory_free(). */
bool text_file_read(allocator *memory, const char *path, void **block, span *text,
                    islet_error *error);
