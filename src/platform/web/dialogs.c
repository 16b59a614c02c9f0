/* platform/dialogs.h in a page. The browser's picker chooses what to open. Where a file is saved is
 * the browser's business, so that question takes its own suggestion and the file is a download. */
#include "platform/dialogs.h"

#include "platform/web/page.h"

struct dialog {
    dialog_state state;
    path_buffer answer;
};

static dialog only;

dialog *dialog_open(allocator *memory, const char *title, const char *suggestion) {
    (void)memory, (void)title;
    if (suggestion) {
        on_file(path_leaf(suggestion));
    } else {
        only.state = DIALOG_OPEN;
        page_pick_file();
    }
    return &only;
}

void on_file(const char *path) {
    only = (dialog){DIALOG_ANSWERED, path_copy(path)};
}

void on_no_file(void) {
    only.state = DIALOG_CANCELLED;
}

dialog_state dialog_poll(dialog *self, path_buffer *answer) {
    if (self->state == DIALOG_ANSWERED)
        *answer = self->answer;
    return self->state;
}

void dialog_close(dialog *self) {
    (void)self;
}

void dialog_deliver(const char *path) {
    page_download(path);
}

const char *file_name_shown(const char *path) {
    return path_leaf(path);
}
