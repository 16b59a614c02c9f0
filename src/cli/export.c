#include "cli/commands.h"

#include "io/export.h"

static islet_export_desc desc_from(const options *given) {
    islet_export_desc desc = given->exporting;
    desc.surface = (islet_surface)given->look.surface;
    desc.up = given->up < 0 ? ISLET_UP_USUAL : given->up == 0 ? ISLET_UP_Y : ISLET_UP_Z;
    desc.merge = given->merge == SWITCH_ON;
    return desc;
}

bool command_export(islet_engine *engine, const options *given, islet_error *error) {
    if (!given->output)
        return fail(error, ISLET_ERROR_ARGUMENT, "export needs -o FILE");
    islet_export_desc desc = desc_from(given);
    recipe what;
    build built = {0};
    note remarks = {""};
    bool done = export_check(given->output, &desc, error) && choose_recipe(given, &what, error) &&
                build_now(&built, engine, &what, 0, given->verbose, error) &&
                export_world(built.world, given->output, &desc, &remarks, error);
    if (done)
        print_note(given->output, &remarks);
    build_free(&built);
    return done;
}
