/* The command line, parsed. */
#pragma once

#include "viewer/viewer.h"

#include <stdio.h>

enum { EXIT_USAGE = 2 };

/* As bits, so that an option can name the commands that take it. */
enum { VIEW = 1, RENDER = 2, INFO = 4, BENCH = 8 };

typedef enum renderer_choice { RENDERER_AUTO, RENDERER_GL } renderer_choice;
typedef enum render_pass { PASS_COLOUR, PASS_DEPTH } render_pass;

typedef struct options {
    const char *world, *seed, *output;
    int terrain, size, height; /* -1 where not given */
    int renderer, pass, quality;
    look look;
    int threads, frames, target_fps;
    bool json, bench, governor, verbose, help;
} options;

/* `arguments[0]` is the command's name. Any failure is wrong usage. */
bool options_parse(options *out, unsigned command, int count, char **arguments, islet_error *error);
void options_print_help(unsigned command);
