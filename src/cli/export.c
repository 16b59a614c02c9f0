/* islet export: writes the world in the format that the output's name picks. */
#include "cli/cli.h"

#include "io/export.h"

static islet_export_desc desc_from(const options *given) {
    islet_export_desc desc = given->exporting;
    desc.surface = given->settings.surface;
    desc.up = given->up < 0 ? ISLET_UP_USUAL : given->up == 0 ? ISLET_UP_Y : ISLET_UP_Z;
    desc.merge = given->merge == SWITCH_ON;
    return desc;
}

bool run_export(islet_engine *engine, const options *given, islet_error *error) {
    if (!given->output)
        return fail(error, ISLET_ERROR_ARGUMENT, "export needs -o FILE");
    islet_export_desc desc = desc_from(given);

    document doc = {0};
    note remarks = {""};
    bool done = export_check(given->output, &desc, error) &&
                choose_source(given, &doc.source, error) &&
                open_document(&doc, engine, given, 0, error) &&
                export_world(doc.world, given->output, &desc, &remarks, error);
    if (done)
        print_note(given->output, &remarks);
    document_free(&doc);
    return done;
}
