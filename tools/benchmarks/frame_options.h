/* The options of `tools/bench frame`, which choose how much of it to run. */
#pragma once

#include "course.h"

enum { MAX_COURSES = 8 };

/* The parts of the suite are the runners, and then these. */
enum { PART_FIDELITY = RUNNER_KINDS, PART_MEMORY, PART_LIT, PART_COUNT };

typedef struct frame_options {
    int sizes[MAX_COURSES], size_count;
    int frames;     /* that the path is cut into */
    unsigned parts; /* a bit for each */
} frame_options;

extern const char frame_options_help[];

/* `words` ends with NULL. Gives up on any that is wrong. */
frame_options frame_options_parse(char **words);
