/* islet view: runs the viewer until it ends or a signal comes. */
#include "cli/cli.h"

#include "platform/process.h"
#include "viewer/preferences.h"

#include <stdlib.h>

static viewer *running;

/* Xlib calls exit() when the display goes away. */
static void save_at_exit(void) {
    islet_error error;
    if (running && !viewer_save_before_ending(running, &error))
        print_message(NULL, error.message, "");
}

/* A wrapped world has only one renderer and one surface. */
static bool is_given(const void *given, const char *name) {
    bool is_drawing = strcmp(name, "renderer") == 0 || strcmp(name, "surface") == 0;
    return options_has(given, name) || (is_drawing && options_has(given, "wrap"));
}

/* A run that ends by itself is a script's, and must not depend on what a person last chose. */
static const preferences *recall(islet_engine *engine, const options *given, settings *wanted) {
    static preferences kept;
    if (given->bench || given->frames > 0)
        return NULL;
    preferences_read(&kept, &engine->memory);
    if (*kept.complaint.text)
        print_message(NULL, kept.complaint.text, "");
    preferences_apply(&kept, wanted, is_given, given);
    return &kept;
}

bool run_view(islet_engine *engine, const options *given, islet_error *error) {
    viewer_options how = {.benchmark = given->bench,
                          .benchmark_governed = given->governor,
                          .benchmark_hour = given->settings.hour,
                          .frames = given->frames,
                          .verbose = given->verbose,
                          .renderer_is_given = is_given(given, "renderer"),
                          .reword = options_name_flags};
    settings wanted = given->settings;
    how.preferences = recall(engine, given, &wanted);
    world_source source;
    if (!choose_source(given, how.preferences, &source, error))
        return false;
    viewer *app = viewer_open(engine, &source, &wanted, &how, error);
    if (!app)
        return false;
    process_catch_interrupts();
    running = app;
    atexit(save_at_exit);
    while (!process_was_interrupted() && viewer_frame(app, error))
        viewer_wait_for_turn(app);
    running = NULL;
    return viewer_close(app, error) && error->status == ISLET_OK;
}
