/* The islet program: picks a subcommand, parses its options, runs it, and reports any failure. */
#include "cli/cli.h"

#include "platform/autosaves.h"
#include "platform/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct subcommand {
    const char *name, *usage, *purpose;
    unsigned bit;
    subcommand_function *run;
} subcommand;

static const subcommand subcommands[] = {
    {"view", "[view] [WORLD] [options]", "open the viewer; F1 lists its keys", VIEW, run_view},
    {"render", "render [WORLD] -o FILE [options]", "write a picture; needs no display", RENDER,
     run_render},
    {"export", "export [WORLD] -o FILE [options]", "write the world", EXPORT, run_export},
    {"info", "info [WORLD] [options]", "print facts about the world", INFO, run_info},
    {"bench", "bench [WORLD] [options]",
     "fly a fixed path and report frame times; needs no display", BENCH, run_bench},
};

static const subcommand *subcommand_named(const char *name) {
    for (int i = 0; name && i < COUNT_OF(subcommands); i++)
        if (strcmp(name, subcommands[i].name) == 0)
            return &subcommands[i];
    return NULL;
}

/* In one write, so that a reader that stops early, as `grep -q` does, causes no SIGPIPE. */
static void print_help(const subcommand *chosen, bool with_others) {
    static char buffer[1 << 15];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    puts("Usage:");
    for (const subcommand *each = subcommands; each < subcommands + COUNT_OF(subcommands); each++)
        if (each == chosen || with_others)
            printf("  islet %-33s %s\n", each->usage, each->purpose);
    puts("\nWORLD is a file, or a world code: a seed and any settings, such as 42 or 42-s512.\n");
    printf("Options of 'islet %s':\n", chosen->name);
    options_print_help(chosen->bit);
}

static bool read_edits(islet_engine *engine, options *given, islet_error *error) {
    typedef char option_name[96];
    int count = given->edit_source_count;
    if (count == 0)
        return true;
    islet_edit_text *texts = NEW_ARRAY(&engine->memory, islet_edit_text, count);
    option_name *names = NEW_ARRAY(&engine->memory, option_name, count);
    bool has_room = (texts && names) || fail_memory(error, "the edits");
    for (int i = 0; has_room && i < count; i++) {
        edit_source each = given->edit_sources[i];
        snprintf(names[i], sizeof *names, "--edit '%.60s'", each.text);
        texts[i] = each.is_path ? (islet_edit_text){each.text, NULL}
                                : (islet_edit_text){names[i], each.text};
    }
    islet_apply_desc desc = islet_apply_defaults();
    desc.open_files = true;
    note remarks = {""};
    if (has_room)
        given->edits = islet_edit_list_create(engine, texts, count, &desc, &remarks, error);
    print_note("place", &remarks);
    memory_free(texts);
    memory_free(names);
    return given->edits != NULL;
}

static bool run(const subcommand *chosen, options *given, islet_error *error) {
    islet_engine *engine = islet_engine_create(given->threads, error);
    bool done = engine && (!given->resume || autosave_find_newest(&given->resumed, error)) &&
                read_edits(engine, given, error) && chosen->run(engine, given, error);
    islet_edit_list_destroy(given->edits);
    islet_engine_destroy(engine);
    return done;
}

static bool flush_results(islet_error *error) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail(error, ISLET_ERROR_FILE, "cannot write to stdout: %s", strerror(errno));
}

int main(int count, char **arguments) {
    process_start();
    if (count == 2 && strcmp(arguments[1], "--version") == 0)
        return puts("islet " ISLET_VERSION) < 0;
    const subcommand *named = count > 1 ? subcommand_named(arguments[1]) : NULL;
    const subcommand *chosen = named ? named : &subcommands[0];
    int skipped = named ? 1 : 0;
    options given;
    islet_error error = {0};
    bool parsed = options_parse(&given, chosen->bit, count - skipped, arguments + skipped, &error);
    if (parsed && given.help)
        print_help(chosen, !named);
    if (parsed && (given.help || run(chosen, &given, &error)) && flush_results(&error))
        return EXIT_SUCCESS;
    options_name_flags(error.message, sizeof error.message);
    process_show_failure(error.message);
    if (parsed && error.status != ISLET_ERROR_ARGUMENT) {
        print_message(NULL, error.message, "");
        return EXIT_FAILURE;
    }
    char hint[64];
    snprintf(hint, sizeof hint, " (see 'islet %s --help')", chosen->name);
    print_message(NULL, error.message, hint);
    return EXIT_USAGE;
}
