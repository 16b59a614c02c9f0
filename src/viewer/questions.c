/* Opens the dialog or the path field, and checks the answer before it is acted on. */
#include "viewer/questions.h"

#include "base/os/file.h"
#include "platform/folders.h"
#include "viewer/modes.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

static path_buffer with_extension(const char *path, const char *extension) {
    path_buffer whole;
    snprintf(whole.path, PATH_BYTES, "%s%s", path,
             extension && !path_ends_in(path, extension) ? extension : "");
    return whole;
}

void viewer_ask_file(viewer *app, file_question asked) {
    file_question *self = &app->question;
    question_drop(self);
    *self = asked;
    self->path = with_extension(asked.path.path, asked.extension);
    self->dialog =
        dialog_open(&app->engine->memory, self->title, self->extension ? self->path.path : NULL);
    hud_open(app, self->dialog ? PLACE_NONE : PANEL_PATH);
}

void question_drop(file_question *self) {
    dialog_close(self->dialog);
    self->dialog = NULL;
}

/* If the user must think again, the path field says why. */
static bool is_acceptable(file_question *self, const path_buffer *path, bool may_replace) {
    const char *leaf = path_leaf(path->path);
    islet_error error;
    self->path = *path;
    self->is_warned = false;
    if (!self->extension && !file_is_readable(path->path)) {
        snprintf(self->remark, sizeof self->remark, "%.200s: %s", path->path, strerror(errno));
    } else if (self->extension && !output_check(path->path, &error)) {
        snprintf(self->remark, sizeof self->remark, "%.300s", error.message);
    } else if (self->extension && !may_replace && file_exists(path->path)) {
        snprintf(self->remark, sizeof self->remark, "%.200s is there already. Replace it?", leaf);
        self->is_warned = true;
    } else {
        return true;
    }
    return false;
}

static void take_answer(viewer *app, const path_buffer *path, bool may_replace) {
    bool is_taken = is_acceptable(&app->question, path, may_replace);
    hud_open(app, is_taken ? PLACE_NONE : PANEL_PATH);
    if (is_taken)
        app->question.answered(app, path->path);
}

/* The dialog asked about replacing only the name that it gave. */
void question_poll(viewer *app) {
    file_question *self = &app->question;
    path_buffer answer;
    dialog_state state = self->dialog ? dialog_poll(self->dialog, &answer) : DIALOG_OPEN;
    if (state == DIALOG_OPEN)
        return;
    question_drop(self);
    if (state == DIALOG_FAILED)
        hud_open(app, PANEL_PATH);
    if (state == DIALOG_ANSWERED) {
        path_buffer whole = with_extension(answer.path, self->extension);
        take_answer(app, &whole, strcmp(whole.path, answer.path) == 0);
    }
}

/* As it comes from a shell or a file manager: with spaces or quotes round it, or from the home. */
static path_buffer clean_path(const char *typed) {
    const char *start = typed + strspn(typed, " \t"), *end = start + strlen(start);
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    if (end - start >= 2 && strchr("'\"", *start) && end[-1] == *start)
        start++, end--;
    const char *home = *start == '~' && path_is_separator(start[1]) ? getenv(HOME_VARIABLE) : NULL;
    start += home != NULL;
    path_buffer clean;
    snprintf(clean.path, PATH_BYTES, "%s%.*s", home ? home : "", (int)(end - start), start);
    return clean;
}

void question_answer(viewer *app, const char *typed) {
    file_question *self = &app->question;
    path_buffer clean = clean_path(typed), whole = with_extension(clean.path, self->extension);
    if (app->hud.panel != PANEL_PATH)
        return;
    if (!*path_leaf(clean.path))
        snprintf(self->remark, sizeof self->remark, "Type the name of a file.");
    else
        take_answer(app, &whole, self->is_warned && strcmp(whole.path, self->path.path) == 0);
}
