/* A recursive-descent parser of edit lines, with one token of lookahead. */
#include "io/edit_lines.h"

#include "base/error.h"
#include "base/path.h"
#include "edit/edit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBERS = 6 };

/* Numbers from `first_length` on are lengths, and must be above 0. */
typedef struct shape_syntax {
    const char *name;
    const char *numbers[MAX_NUMBERS];
    int first_length;
} shape_syntax;

static const shape_syntax shape_syntaxes[] = {
    [ISLET_PRIMITIVE_SPHERE] = {"sphere", {"CX", "CY", "CZ", "R"}, 3},
    [ISLET_PRIMITIVE_BOX] = {"box", {"X0", "Y0", "Z0", "X1", "Y1", "Z1"}, 6},
    [ISLET_PRIMITIVE_CYLINDER] = {"cylinder", {"X", "Y", "Z", "R", "HEIGHT"}, 3},
    [ISLET_PRIMITIVE_CONE] = {"cone", {"X", "Y", "Z", "R", "HEIGHT"}, 3},
    [ISLET_PRIMITIVE_TORUS] = {"torus", {"CX", "CY", "CZ", "MAJOR", "MINOR"}, 3},
    [ISLET_PRIMITIVE_HALF_SPACE] = {"half-space", {"X", "Y", "Z"}, 3},
};

typedef struct edit_parser {
    span token, rest;
    edit_list *list;
    allocator *memory;
    const char *text_name; /* for messages */
    int line;
    span folder; /* of relative names: empty, or ending in a slash */
    islet_error *error;
} edit_parser;

static void advance(edit_parser *in) {
    in->token = take_token(&in->rest);
}

static bool expected(const edit_parser *in, const char *what) {
    if (span_length(in->token) == 0)
        return fail(in->error, ISLET_ERROR_CORRUPT, "expected %s, but the line ends", what);
    return fail(in->error, ISLET_ERROR_CORRUPT, "expected %s, not '%.*s'", what,
                SPAN_ARGUMENTS(in->token));
}

static bool accept(edit_parser *in, const char *keyword) {
    bool found = token_is(in->token, keyword);
    if (found)
        advance(in);
    return found;
}

static bool read_number(edit_parser *in, const char *owner, const char *name, bool is_length,
                        float *value) {
    double number;
    if (token_to_number(in->token, &number) && fabs(number) <= LARGEST_NUMBER &&
        (!is_length || number >= 1e-6)) {
        *value = (float)number;
        advance(in);
        return true;
    }
    char what[96];
    if (token_has_decimal_comma(in->token))
        snprintf(what, sizeof what, "the %s's %s, with " DECIMAL_POINT, owner, name);
    else
        snprintf(what, sizeof what, "the %s's %s, a number %s %d", owner, name,
                 is_length ? "from 0.000001 to" : "within +/-", LARGEST_NUMBER);
    return expected(in, what);
}

static bool read_mode(edit_parser *in, islet_edit_mode *mode) {
    static const char *const names[] = {
        [ISLET_ADD] = "add", [ISLET_CARVE] = "carve", [ISLET_PAINT] = "paint"};
    for (*mode = ISLET_ADD; *mode <= ISLET_PAINT; ++*mode)
        if (accept(in, names[*mode]))
            return true;
    return expected(in, "add, carve, paint, blast or place");
}

/* A box is given by two corners, and a cylinder or a cone by the middle of its base. */
static primitive primitive_from(islet_primitive_kind kind, float numbers[MAX_NUMBERS]) {
    float *centre = numbers, *size = numbers + 3;
    for (int i = 0; kind == ISLET_PRIMITIVE_BOX && i < 3; i++) {
        float half = (size[i] - centre[i]) / 2;
        centre[i] += half;
        size[i] = fabsf(half);
    }
    if (kind == ISLET_PRIMITIVE_CYLINDER || kind == ISLET_PRIMITIVE_CONE) {
        size[1] /= 2;
        centre[1] += size[1];
    }
    return primitive_at(kind, centre, size);
}

static bool read_dimensions(edit_parser *in, const shape_syntax *syntax, islet_primitive_kind kind,
                            primitive *body) {
    float numbers[MAX_NUMBERS] = {0};
    for (int i = 0; i < MAX_NUMBERS && syntax->numbers[i]; i++)
        if (!read_number(in, syntax->name, syntax->numbers[i], i >= syntax->first_length,
                         &numbers[i]))
            return false;
    *body = primitive_from(kind, numbers);
    return true;
}

static bool read_primitive(edit_parser *in, primitive *body) {
    int kind = accept(in, "halfspace") ? ISLET_PRIMITIVE_HALF_SPACE : -1;
    for (int i = 0; kind < 0 && i < COUNT_OF(shape_syntaxes); i++)
        kind = accept(in, shape_syntaxes[i].name) ? i : -1;
    if (kind < 0)
        return expected(in, "sphere, box, cylinder, cone, torus or half-space");
    return read_dimensions(in, &shape_syntaxes[kind], (islet_primitive_kind)kind, body);
}

static bool read_rotation(edit_parser *in, primitive *body) {
    static const char *const names[] = {"degrees about X", "degrees about Y", "degrees about Z"};
    if (!accept(in, "rotate"))
        return true;
    for (int axis = 0; axis < 3; axis++) {
        float degrees = 0;
        if (!read_number(in, "rotation", names[axis], false, &degrees))
            return false;
        primitive_rotate(body, axis, degrees);
    }
    return true;
}

static bool token_to_substance(span token, substance *what) {
    for (material kind = MATERIAL_SAND; kind < MATERIAL_COUNT; kind++)
        if (token_is(token, material_name(kind))) {
            *what = material_substance(kind);
            return true;
        }
    char digits[7] = "";
    if (span_length(token) == 7 && *token.start == '#')
        memcpy(digits, token.start + 1, 6);
    *what = plain_colour((uint32_t)strtoul(digits, NULL, 16));
    return strspn(digits, "0123456789abcdefABCDEF") == 6;
}

static bool read_colour(edit_parser *in, substance *what) {
    if (!token_to_substance(in->token, what))
        return expected(in, "a colour: #rrggbb, or a material such as stone or grass");
    advance(in);
    return true;
}

static bool read_amount(edit_parser *in, const char *name, uint8_t *amount) {
    double number;
    if (token_to_number(in->token, &number) && number >= 0 && number <= 1) {
        *amount = finish_byte(number);
        advance(in);
        return true;
    }
    char what[96];
    snprintf(what, sizeof what, "the amount of %s, %s", name,
             token_has_decimal_comma(in->token) ? "with " DECIMAL_POINT : "a number from 0 to 1");
    return expected(in, what);
}

static bool at_end(const edit_parser *in) {
    return span_length(in->token) == 0 || *in->token.start == '#';
}

/* What may follow a colour: each once, in any order. */
static bool read_modifiers(edit_parser *in, edit *change) {
    voxel_finish *finish = &change->what.finish;
    struct {
        const char *name;
        uint8_t *amount; /* NULL for the rotation */
        bool was_given;
    } modifiers[] = {{"glow", &finish->glow, false},
                     {"glass", &finish->glass, false},
                     {"metal", &finish->metal, false},
                     {"rotate", NULL, false}};
    while (!at_end(in)) {
        int i = 0;
        while (i < COUNT_OF(modifiers) && !token_is(in->token, modifiers[i].name))
            i++;
        if (i == COUNT_OF(modifiers))
            return expected(in, "'glow', 'glass', 'metal', 'rotate' or the end of the line");
        if (modifiers[i].was_given)
            return fail(in->error, ISLET_ERROR_CORRUPT, "expected '%s' only once",
                        modifiers[i].name);
        modifiers[i].was_given = true;
        bool read = modifiers[i].amount
                        ? accept(in, modifiers[i].name) &&
                              read_amount(in, modifiers[i].name, modifiers[i].amount)
                        : read_rotation(in, &change->body);
        if (!read)
            return false;
    }
    return true;
}

/* The rotation may come before the colour or after it. */
static bool read_stamp(edit_parser *in, edit *change) {
    if (!read_mode(in, &change->mode) || !read_primitive(in, &change->body) ||
        !read_rotation(in, &change->body))
        return false;
    if (change->mode != ISLET_CARVE)
        return read_colour(in, &change->what) && read_modifiers(in, change);
    return read_rotation(in, &change->body) &&
           (at_end(in) || expected(in, "'rotate' or the end of the line"));
}

static bool read_blast(edit_parser *in, edit *change) {
    static const shape_syntax syntax = {"blast", {"X", "Y", "Z", "R"}, 3};
    change->kind = EDIT_BLAST;
    return read_dimensions(in, &syntax, ISLET_PRIMITIVE_SPHERE, &change->body) &&
           (at_end(in) || expected(in, "the end of the line"));
}

/* ---- Placing ---- */

/* Returns how many there were, up to three. */
static int skip_numbers(edit_parser *in) {
    int count = 0;
    for (double number; count < 3 && token_to_number(in->token, &number); count++)
        advance(in);
    return count;
}

/* Whether the rest is three numbers, and then only `rotate` with its angles, and `drop`. */
static bool is_point_and_end(edit_parser in) {
    if (skip_numbers(&in) < 3)
        return false;
    while (!at_end(&in))
        if (accept(&in, "rotate"))
            skip_numbers(&in);
        else if (!accept(&in, "drop"))
            return false;
    return true;
}

static bool has_tokens(edit_parser in, int count) {
    while (--count > 0)
        advance(&in);
    return span_length(in.token) > 0;
}

/* A name with no quotes may hold spaces, so it runs until a point ends the edit. If none
 * does, it leaves the last three tokens, so that the message names the bad one. */
static span take_bare_name(edit_parser *in) {
    span name = in->token;
    advance(in);
    while (!is_point_and_end(*in) && has_tokens(*in, 4)) {
        name.end = in->token.end;
        advance(in);
    }
    return name;
}

/* The name runs to the first token that ends in the same quote. */
static bool read_quoted_name(edit_parser *in, span *name) {
    char quote = *in->token.start++;
    name->start = in->token.start;
    if (span_length(in->token) == 0)
        advance(in);
    while (span_length(in->token) > 0 && in->token.end[-1] != quote)
        advance(in);
    if (span_length(in->token) == 0)
        return expected(in, "a closing quote, then X Y Z");
    name->end = in->token.end - 1;
    advance(in);
    return true;
}

static bool read_name(edit_parser *in, span *name) {
    if (span_length(in->token) == 0)
        return expected(in, "a file's name");
    if (*in->token.start != '"' && *in->token.start != '\'')
        *name = take_bare_name(in);
    else if (!read_quoted_name(in, name))
        return false;
    return (span_length(*name) > 0 && span_length(*name) < PATH_BYTES) ||
           fail(in->error, ISLET_ERROR_CORRUPT, "expected a file's name of 1 to %d bytes",
                PATH_BYTES - 1);
}

/* One angle, or the three that a shape takes. */
static bool read_quarter_turns(edit_parser *in, int *turns) {
    edit_parser ahead = *in;
    int count = skip_numbers(&ahead) < 2 ? 1 : 3;
    float degrees[3] = {0};
    for (int i = 0; i < count; i++)
        if (!read_number(in, "rotation", "degrees", false, &degrees[count == 1 ? 1 : i]))
            return false;
    *turns = (int)(degrees[1] / 90) & 3;
    return (degrees[0] == 0 && degrees[2] == 0 && fmodf(degrees[1], 90) == 0) ||
           fail(in->error, ISLET_ERROR_CORRUPT,
                "expected quarter turns about Y, such as 'rotate 90' or 'rotate 0 270 0'");
}

/* What may follow a model's place: each once, in any order. */
static bool read_pose(edit_parser *in, model_pose *pose) {
    pose->drops = accept(in, "drop");
    if (accept(in, "rotate") && !read_quarter_turns(in, &pose->turns))
        return false;
    pose->drops = pose->drops || accept(in, "drop");
    return at_end(in) || expected(in, "'rotate' or 'drop', once each, or the end of the line");
}

static bool read_place(edit_parser *in, edit *change) {
    static const char *const axes[] = {"X", "Y", "Z"};
    span name = in->token;
    if (!read_name(in, &name))
        return false;
    placement *placed = placements_add(&in->list->placements, in->memory, in->folder, name,
                                       in->text_name, in->line);
    if (!placed)
        return fail_memory(in->error, "the edits");
    *change = (edit){.kind = EDIT_PLACE, .placed = placed};
    for (int i = 0; i < 3; i++)
        if (!read_number(in, "model", axes[i], false, &placed->pose.base[i]))
            return false;
    return read_pose(in, &placed->pose);
}

/* ---- Lists ---- */

static bool read_edit(edit_parser *in) {
    edit change = {0};
    bool read;
    if (accept(in, "blast"))
        read = read_blast(in, &change);
    else if (accept(in, "place"))
        read = read_place(in, &change);
    else
        read = read_stamp(in, &change);
    change.line = in->line;
    return read && (APPEND(in->memory, *in->list, change) || fail_memory(in->error, "the edits"));
}

static bool parse_lines(edit_list *list, allocator *memory, span text, const char *name,
                        span folder, islet_error *error) {
    edit_parser in = {
        .list = list, .memory = memory, .text_name = name, .folder = folder, .error = error};
    for (in.line = 1; span_length(text) > 0; in.line++) {
        in.rest = take_line(&text);
        advance(&in);
        if (!at_end(&in) && !read_edit(&in)) {
            error_prefix(error, "%s:%d", name, in.line);
            return false;
        }
    }
    return true;
}

bool edit_list_parse(edit_list *list, allocator *memory, span text, const char *name,
                     islet_error *error) {
    return parse_lines(list, memory, text, name, (span){name, name}, error);
}

/* Edits that come down a pipe have no folder of their own. */
static span folder_of(const char *path) {
    bool is_stream = strcmp(path, "/dev/stdin") == 0 || strstr(path, "/dev/fd/") == path ||
                     strstr(path, "/proc/self/fd/") == path;
    return (span){path, is_stream ? path : path_leaf(path)};
}

bool edit_list_read(edit_list *list, allocator *memory, const char *path, islet_error *error) {
    void *block;
    span text;
    bool read = text_file_read(memory, path, &block, &text, error) &&
                parse_lines(list, memory, text, path, folder_of(path), error);
    memory_free(block);
    return read;
}

void edit_list_free(edit_list *list) {
    placements_free(&list->placements);
    memory_free(list->items);
    *list = (edit_list){0};
}
