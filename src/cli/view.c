/* islet view: runs the viewer until it ends or a signal comes. */
#include "cli/cli.h"

#include "platform/process.h"

#include <stdlib.h>

static viewer *running;

/* Xlib calls exit() when the display goes away. */
static void save_at_exit(void) {
    islet_error error;
    if (running && !viewer_save_before_ending(running, &error))
        print_message(NULL, error.message, "");
}

bool run_view(islet_engine *engine, const options *given, islet_error *error) {
    viewer_options how = {.benchmark = given->bench,
                          .benchmark_governed = given->governor,
                          .benchmark_hour = given->settings.hour,
                          .frames = given->frames,
                          .verbose = given->verbose,
                          .reword = options_name_flags};
    world_source source;
    if (!choose_source(given, &source, error))
        return false;
    viewer *app = viewer_open(engine, &source, &given->settings, &how, error);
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
