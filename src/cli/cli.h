/* The subcommands, and what they share. ISLET_ERROR_ARGUMENT from one is wrong usage. */
#pragma once

#include "base/error.h"
#include "base/image.h"
#include "base/os/file.h"
#include "cli/options.h"
#include "platform/headless.h"
#include "viewer/display.h"

#include <cjson/cJSON.h>

typedef bool subcommand_function(islet_engine *engine, const options *given, islet_error *error);

subcommand_function run_view, run_render, run_export, run_info, run_bench;

/* The file that WORLD or --resume names; NULL for a generated world. */
const char *world_file(const options *given);

/* Works out WORLD and the options that shape one. Says so on stderr if it picks a seed.
 * With no world given, it takes the size and the kind from `kept`, which may be NULL. */
bool choose_source(const options *given, const struct preferences *kept, world_source *out,
                   islet_error *error);

/* Runs document_task() for a document that has only its source, with a progress bar if that takes a
 * while. Free the document whatever the result. */
bool open_document(document *doc, islet_engine *engine, const options *given, unsigned needs,
                   islet_error *error);

/* How long it took to open, for --verbose. */
void print_times(const document *doc);

/* Fails if `output` is, by any name, a file that the command reads, unless that is `replaceable`,
 * which may be NULL. */
bool check_spares_inputs(const options *given, const char *output, const char *replaceable,
                         islet_error *error);

/* As output_check(). A signal waits until the temporary file that it tries has been removed. */
bool check_writable(const char *output, islet_error *error);

/* As islet_task_finish(), with a progress bar if it takes a while. */
bool finish_with_progress(task *work, const char *label, islet_error *error);

/* As islet_task_finish(), with a progress bar unless `label` is NULL. A signal cancels the task, so
 * that it removes its temporary files, and then ends the program. One that `can_stall`, on a pipe
 * that nobody reads, is waited for only briefly. */
bool finish_writing(task *work, const char *label, bool can_stall, islet_error *error);

/* Prints a message of the library's to stderr, after its `subject` unless that is NULL. */
void print_message(const char *subject, const char *message, const char *ending);

/* Prints nothing for an empty note. */
void print_note(const char *path, const note *remarks);

/* Work that is quicker than this shows no progress. */
#define QUIET_SECONDS 0.3

/* Shown only on a terminal. A progress of 1 takes it away. */
void show_progress(const char *label, float progress);

/* A renderer that needs no display, with a world ready for it. */
typedef struct offscreen {
    headless *context;
    islet_renderer *renderer;
    document doc;
} offscreen;

/* Close it whatever the result. */
bool offscreen_open(offscreen *self, islet_engine *engine, const options *given,
                    islet_error *error);
void offscreen_close(offscreen *self);

/* Prints it and frees it. It may be NULL, for want of memory. */
bool print_json(cJSON *object, islet_error *error);
