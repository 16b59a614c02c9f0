#include "cli/commands.h"

#include "io/path.h"
#include "io/save.h"
#include "io/stl.h"

static bool check_output(const options *given, islet_error *error) {
    if (!given->output)
        return fail(error, ISLET_ERROR_ARGUMENT, "export needs -o FILE");
    if (!path_ends_in(given->output, ".islet") && !path_ends_in(given->output, ".stl"))
        return fail(error, ISLET_ERROR_ARGUMENT, "%s: a world is written as .islet or .stl",
                    given->output);
    return output_check(given->output, error);
}

bool command_export(islet_engine *engine, const options *given, islet_error *error) {
    recipe what;
    build built = {0};
    bool done =
        check_output(given, error) && choose_recipe(given, &what, error) &&
        build_now(&built, engine, &what, 0, given->verbose, error) &&
        (path_ends_in(given->output, ".stl")
             ? stl_save(built.world,
                        &(islet_export_desc){.surface = what.surface, .scale = 1, .merge = true},
                        given->output, NULL, error)
             : save_write(built.world, given->output, error));
    build_free(&built);
    return done;
}
