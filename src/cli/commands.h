/* The commands, and the chores that they share. ISLET_ERROR_ARGUMENT from one is wrong usage. */
#pragma once

#include "base/error.h"
#include "base/image.h"
#include "base/os/file.h"
#include "cli/options.h"
#include "platform/headless.h"
#include "render/renderer.h"

#include <cjson/cJSON.h>

typedef bool command_function(islet_engine *engine, const options *given, islet_error *error);

command_function command_view, command_render, command_export, command_info, command_bench;

/* Works out WORLD and the options that shape one. Says so on stderr if it picks a seed. */
bool choose_recipe(const options *given, recipe *out, islet_error *error);

/* Builds it, with a progress bar if that takes a while. Free `job` whatever the result. */
bool build_now(build *job, islet_engine *engine, const recipe *what, unsigned needs, bool verbose,
               islet_error *error);

void print_note(const char *path, const note *remarks);

/* Shown only on a terminal. A progress of 1 takes it away. */
void show_progress(const char *label, float progress);

/* A renderer that needs no display, with a world built for it. */
typedef struct studio {
    headless *context;
    islet_renderer *renderer;
    build built;
} studio;

/* Close it whatever the result. */
bool studio_open(studio *self, islet_engine *engine, const options *given, islet_error *error);
void studio_close(studio *self);

/* Prints it and frees it. It may be NULL, for want of memory. */
bool print_json(cJSON *object, islet_error *error);
