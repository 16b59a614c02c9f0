#include "cli/commands.h"

#include <signal.h>
#include <stdlib.h>

static volatile sig_atomic_t interrupted;

static viewer *running;

/* Xlib calls exit() when the display goes away. */
static void save_at_exit(void) {
    islet_error error;
    if (running && (!viewer_autosave(running, &error) || error.status != ISLET_OK))
        fprintf(stderr, "islet: %s\n", error.message);
}

static void on_signal(int number) {
    interrupted = number;
}

/* So that Ctrl+C in the terminal, or logging out, still autosaves. A second one kills. */
static void catch_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = (int)SA_RESETHAND}, old;
    for (int i = 0; i < COUNT_OF(numbers); i++)
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
}

bool command_view(islet_engine *engine, const options *given, islet_error *error) {
    viewer_desc desc = {
        .look = given->look,
        .renderer = (renderer_kind)given->renderer,
        .budget = 1.0 / given->target_fps,
        .quality = chosen_quality(given),
        .benchmark = given->bench,
        .benchmark_governed = given->governor,
        .frames = given->frames,
        .verbose = given->verbose,
    };
    if (!choose_recipe(given, &desc.recipe, error))
        return false;
    viewer *app = viewer_open(engine, &desc, error);
    if (!app)
        return false;
    catch_signals();
    running = app;
    atexit(save_at_exit);
    while (!interrupted && viewer_frame(app, error)) {
    }
    running = NULL;
    return viewer_close(app, error) && error->status == ISLET_OK;
}
