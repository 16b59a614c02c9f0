/* Asking the user for a file: through the system's dialog or, where there is none, a path field. */
#pragma once

#include "platform/dialogs.h"
#include "viewer/viewer.h"

typedef struct file_question {
    const char *title;
    const char *extension; /* of a file to write, such as ".png"; NULL for one to open */
    void (*answered)(viewer *app, const char *path); /* not called if the user cancels */
    path_buffer path; /* suggested for a file to write, with or without the extension */
    /* The rest is for questions.c, and for showing the path field. */
    dialog *dialog;
    bool is_warned; /* that `path` would be replaced */
    char remark[320];
} file_question;

/* It closes any panel. The path that is given to `answered` ends in the extension, and if it names
 * a file that is there, the user has agreed to replace that. */
void viewer_ask_file(viewer *app, file_question asked);

/* Call once a frame. */
void question_poll(viewer *app);

/* What has been typed in the path field. */
void question_answer(viewer *app, const char *typed);

void question_drop(file_question *self);
