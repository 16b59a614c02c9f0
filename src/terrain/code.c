#include "terrain/code.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/os/system.h"
#include "base/os/text.h"
#include "terrain/description.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define WHITE_SPACE " \t\r\n"

const char *const terrain_names[] = {"island", "empty", "ridges", "arches", NULL};

world_code code_format(const islet_terrain_desc *desc) {
    islet_terrain_desc usual = islet_terrain_defaults();
    char kind[10] = "", roughness[6] = "", size[14] = "", height[14] = "";
    if (desc->kind != usual.kind)
        snprintf(kind, sizeof kind, "-%s", terrain_names[desc->kind]);
    if (desc->kind == ISLET_TERRAIN_RIDGES && terrain_roughness(desc) != terrain_roughness(&usual))
        snprintf(roughness, sizeof roughness, "-r%d", (uint8_t)terrain_roughness(desc));
    if (desc->size != usual.size)
        snprintf(size, sizeof size, "-s%d", desc->size);
    usual.size = desc->size;
    if (terrain_height(desc) != terrain_height(&usual))
        snprintf(height, sizeof height, "-h%d", desc->height);
    world_code code;
    snprintf(code.text, sizeof code.text, "%" PRIu64 "%s%s%s%s", desc->seed, kind, roughness, size,
             height);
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

static bool parse_setting(const char *part, size_t length, islet_terrain_desc *desc) {
    for (int kind = 0; terrain_names[kind]; kind++)
        if (length == strlen(terrain_names[kind]) &&
            strncasecmp(part, terrain_names[kind], length) == 0) {
            desc->kind = (islet_terrain_kind)kind;
            return true;
        }
    uint64_t number;
    if (length < 2 || !parse_digits(part + 1, length - 1, &number) || number > INT_MAX)
        return false;
    if (*part == 's' || *part == 'S')
        desc->size = (int)number;
    else if ((*part == 'h' || *part == 'H') && number > 0)
        desc->height = (int)number;
    else if (*part == 'r' || *part == 'R')
        desc->roughness = (float)number / 100;
    else
        return false;
    return true;
}

/* Takes any letter case, and ignores white space round the code. */
bool islet_terrain_parse(const char *code, islet_terrain_desc *desc, islet_error *error) {
    islet_terrain_desc parsed = islet_terrain_defaults();
    const char *part = code + strspn(code, WHITE_SPACE);
    size_t length = strcspn(part, "-" WHITE_SPACE);
    bool valid = parse_digits(part, length, &parsed.seed);
    while (valid && part[length] == '-') {
        part += length + 1;
        length = strcspn(part, "-" WHITE_SPACE);
        valid = parse_setting(part, length, &parsed);
    }
    part += length;
    if (!valid || part[strspn(part, WHITE_SPACE)] != '\0')
        return fail(error, ISLET_ERROR_ARGUMENT,
                    "'%.60s' is not a world code, such as 42 or 42-s512-h80", code);
    if (!terrain_check(&parsed, error))
        return false;
    *desc = parsed;
    return true;
}

uint64_t seed_from_text(const char *text) {
    uint64_t seed;
    return parse_digits(text, strlen(text), &seed) ? seed : hash_text(text);
}

uint64_t seed_at_random(void) {
    return system_entropy() % 1000000000;
}
