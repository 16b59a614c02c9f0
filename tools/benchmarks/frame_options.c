/* Parses options whose values are lists with commas between. */
#include "frame_options.h"

#include "bench.h"

#include "viewer/benchmark.h"

#include <stdlib.h>
#include <string.h>

const char frame_options_help[] =
    "Options of frame:\n"
    "  --sizes N,...    the islands (default 128,1024,4096)\n"
    "  --frames N       cuts the path into fewer, longer steps (default 240)\n"
    "  --only PART,...  of gl, voxelspace, raytrace, bare_gl, merged_gl, textbook_voxelspace,\n"
    "                   fidelity, memory and lit, which are of whichever of the first two run\n";

static int parse_number(const char *text, int low, int high) {
    char *end;
    long number = strtol(text, &end, 10);
    if (*end || number < low || number > high)
        give_up("expected a whole number from %d to %d, not '%s'", low, high, text);
    return (int)number;
}

static void parse_sizes(frame_options *out, char *list) {
    out->size_count = 0;
    for (char *word = strtok(list, ","); word; word = strtok(NULL, ",")) {
        if (out->size_count == MAX_COURSES)
            give_up("at most %d sizes can be given", MAX_COURSES);
        out->sizes[out->size_count++] = parse_number(word, ISLET_MIN_SIZE, ISLET_MAX_SIZE);
    }
}

static int part_named(const char *name) {
    static const char *const others[] = {"fidelity", "memory", "lit"};
    for (int i = 0; i < PART_COUNT; i++)
        if (strcmp(name, i < RUNNER_KINDS ? runner_names[i] : others[i - RUNNER_KINDS]) == 0)
            return i;
    give_up("there is no part '%s': see --help", name);
}

static void parse_parts(frame_options *out, char *list) {
    out->parts = 0;
    for (char *word = strtok(list, ","); word; word = strtok(NULL, ","))
        out->parts |= 1u << part_named(word);
}

frame_options frame_options_parse(char **words) {
    frame_options out = {{128, 1024, 4096}, 3, BENCHMARK_FRAMES, (1u << PART_COUNT) - 1};
    for (; words[0]; words += 2) {
        if (words[1] && strcmp(words[0], "--sizes") == 0)
            parse_sizes(&out, words[1]);
        else if (words[1] && strcmp(words[0], "--frames") == 0)
            out.frames = parse_number(words[1], 1, 100000);
        else if (words[1] && strcmp(words[0], "--only") == 0)
            parse_parts(&out, words[1]);
        else
            give_up("'%s' is unknown, or needs a value: see --help", words[0]);
    }
    if (out.size_count == 0 || (out.parts & ((1u << RUNNER_KINDS) - 1)) == 0)
        give_up("that leaves nothing to draw: name a size, and a renderer or a peer");
    return out;
}
