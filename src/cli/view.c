#include "cli/commands.h"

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
    while (viewer_frame(app, error)) {
    }
    viewer_close(app);
    return error->status == ISLET_OK;
}
