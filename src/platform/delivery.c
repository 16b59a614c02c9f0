/* On a desktop, a file that has been written is already where the user wants it. */
#include "platform/dialogs.h"

void dialog_deliver(const char *path) {
    (void)path;
}

const char *file_name_shown(const char *path) {
    return path;
}
