/* islet export: writes the world in the format that the output's name picks. */
#include "cli/cli.h"

#include "io/export.h"
#include "platform/process.h"

static islet_export_desc desc_from(const options *given) {
    islet_export_desc desc = given->exporting;
    desc.surface = given->settings.surface;
    desc.up = given->up < 0 ? ISLET_UP_USUAL : given->up == 0 ? ISLET_UP_Y : ISLET_UP_Z;
    desc.merge = given->merge == SWITCH_ON;
    return desc;
}

/* A world may be saved over its source, and its colours over theirs. Trying a path makes a
 * temporary file for a moment. */
static bool check_outputs(const options *given, const islet_export_desc *desc,
                          const char *companion, islet_error *error) {
    process_defer_interrupts();
    bool writable = export_check(given->output, desc, error);
    process_deliver_interrupts();
    return writable && check_spares_inputs(given, given->output, world_file(given), error) &&
           check_spares_inputs(given, companion, desc->colormap ? given->loading.colormap : NULL,
                               error);
}

bool run_export(islet_engine *engine, const options *given, islet_error *error) {
    if (!given->output)
        return fail(error, ISLET_ERROR_ARGUMENT, "export needs -o FILE");
    islet_export_desc desc = desc_from(given);
    path_buffer companion = export_companion(given->output, &desc);
    bool can_stall = output_kind_of(given->output) != OUTPUT_REGULAR ||
                     output_kind_of(companion.path) != OUTPUT_REGULAR;

    document doc = {0};
    note remarks;
    desc.note = &remarks;
    bool done = check_outputs(given, &desc, companion.path, error) &&
                choose_source(given, NULL, &doc.source, error) &&
                open_document(&doc, engine, given, 0, error) &&
                finish_writing(islet_export_task(doc.world, given->output, &desc), "writing",
                               can_stall, error);
    if (done)
        print_note(given->output, &remarks);
    document_free(&doc);
    return done;
}
