/* What the commands that write files share: sparing their inputs, and leaving no temporary file
 * when a signal comes. */
#include "cli/cli.h"

#include "base/os/system.h"
#include "io/edit_lines.h"
#include "platform/process.h"

static bool check_differs(const char *output, const char *input, const char *role,
                          islet_error *error) {
    return !input || !file_is_same(output, input) ||
           fail(error, ISLET_ERROR_ARGUMENT, "%s: writing it would destroy %s, %s", output, role,
                input);
}

bool check_spares_inputs(const options *given, const char *output, const char *replaceable,
                         islet_error *error) {
    if (file_stamp_of(output).size == 0) /* nothing to lose, as in a new file or a pipe */
        return true;
    if (replaceable && file_is_same(output, replaceable))
        return true;
    if (!check_differs(output, world_file(given), "the world", error) ||
        !check_differs(output, given->loading.colormap, "the colour map", error))
        return false;
    for (int i = 0; i < given->edit_source_count; i++)
        if (given->edit_sources[i].is_path &&
            !check_differs(output, given->edit_sources[i].text, "the file of edits", error))
            return false;
    const placement *first = given->edits ? given->edits->placements.first : NULL;
    for (const placement *each = first; each; each = each->next)
        if (each->owns_model && !check_differs(output, each->path, "a placed model", error))
            return false;
    return true;
}

bool check_writable(const char *output, islet_error *error) {
    process_defer_interrupts();
    bool writable = output_check(output, error);
    process_deliver_interrupts();
    return writable;
}

bool finish_writing(task *work, const char *label, bool can_stall, islet_error *error) {
    if (!work)
        return fail_memory(error, "writing");
    double quiet_until = system_seconds() + QUIET_SECONDS;
    process_defer_interrupts();
    task_submit(work, PRIORITY_LOW);
    while (!task_wait(work, 0.05) && !process_was_interrupted())
        if (label && system_seconds() > quiet_until)
            show_progress(label, work->progress);
    if (label)
        show_progress(label, 1);
    if (process_was_interrupted()) {
        islet_task_cancel(work);
        task_wait(work, can_stall ? 1 : 3600);
    }
    process_deliver_interrupts();
    return islet_task_finish(work, error);
}
