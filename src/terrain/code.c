/* Writing and reading world codes, and making seeds. */
#include "base/hash.h"
#include "base/os/system.h"
#include "base/os/text.h"
#include "terrain/generator.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define WHITE_SPACE " \t\r\n"
#define UNINHABITED "wild"

_Static_assert(sizeof "18446744073709551615--wild-s4096-h1024" + TERRAIN_NAME_BYTES <= CODE_BYTES,
               "the longest code fits");

static void append_setting(world_code *code, char letter, int value) {
    size_t used = strlen(code->text);
    snprintf(code->text + used, sizeof code->text - used, "-%c%d", letter, value);
}

world_code code_format(const islet_terrain_desc *desc) {
    islet_terrain_desc usual = islet_terrain_defaults();
    world_code code;
    if (desc->kind == usual.kind)
        snprintf(code.text, sizeof code.text, "%" PRIu64, desc->seed);
    else
        snprintf(code.text, sizeof code.text, "%" PRIu64 "-%s", desc->seed,
                 terrain_name(desc->kind));
    if (terrain_uses_roughness(desc->kind) && terrain_roughness(desc) != terrain_roughness(&usual))
        append_setting(&code, 'r', terrain_roughness(desc));
    if (terrain_is_biome(desc->kind) && desc->is_uninhabited)
        snprintf(code.text + strlen(code.text), sizeof "-" UNINHABITED, "-" UNINHABITED);
    if (desc->size != usual.size)
        append_setting(&code, 's', desc->size);
    usual.size = desc->size;
    usual.kind = desc->kind;
    if (terrain_height(desc) != terrain_height(&usual))
        append_setting(&code, 'h', desc->height);
    return code;
}

static bool parse_digits(const char *text, size_t length, uint64_t *number) {
    *number = 0;
    for (size_t i = 0; i < length; i++)
        if (text[i] < '0' || text[i] > '9' || __builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, text[i] - '0', number))
            return false;
    return length > 0;
}

static bool is_word(const char *word, size_t length, const char *wanted) {
    return length == strlen(wanted) && strncasecmp(word, wanted, length) == 0;
}

static bool parse_setting(const char *word, size_t length, islet_terrain_desc *desc) {
    for (islet_terrain_kind kind = 0; (int)kind < TERRAIN_KINDS; kind++)
        if (is_word(word, length, terrain_name(kind))) {
            desc->kind = kind;
            return true;
        }
    if (is_word(word, length, ANY_TERRAIN)) {
        desc->kind = islet_terrain_roll(desc->seed);
        return true;
    }
    if (is_word(word, length, UNINHABITED)) {
        desc->is_uninhabited = true;
        return true;
    }
    uint64_t number;
    if (length < 2 || !parse_digits(word + 1, length - 1, &number) || number > INT_MAX)
        return false;
    if (*word == 's' || *word == 'S')
        desc->size = (int)number;
    else if ((*word == 'h' || *word == 'H') && number > 0)
        desc->height = (int)number;
    else if (*word == 'r' || *word == 'R')
        desc->roughness = (float)number / 100;
    else
        return false;
    return true;
}

/* Takes any letter case, and ignores white space round the code. */
bool islet_terrain_parse(const char *code, islet_terrain_desc *desc, islet_error *error) {
    islet_terrain_desc parsed = islet_terrain_defaults();
    const char *word = code + strspn(code, WHITE_SPACE);
    size_t length = strcspn(word, "-" WHITE_SPACE);
    bool valid = parse_digits(word, length, &parsed.seed);
    while (valid && word[length] == '-') {
        word += length + 1;
        length = strcspn(word, "-" WHITE_SPACE);
        valid = parse_setting(word, length, &parsed);
    }
    word += length;
    if (!valid || word[strspn(word, WHITE_SPACE)] != '\0')
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "'%.60s' is not a world code, such as 42 or 42-s512-h80", code);
    if (!terrain_check(&parsed, error))
        return false;
    *desc = parsed;
    return true;
}

islet_terrain_kind terrain_kind_of(const islet_world *world) {
    islet_terrain_desc desc;
    return world->code[0] && islet_terrain_parse(world->code, &desc, NULL) ? desc.kind
                                                                           : ISLET_TERRAIN_EMPTY;
}

uint64_t seed_from_text(const char *text) {
    uint64_t seed;
    return parse_digits(text, strlen(text), &seed) ? seed : hash_text(text);
}

uint64_t seed_at_random(void) {
    return system_entropy() % 1000000000;
}
