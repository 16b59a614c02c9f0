/* platform/dialogs.h through the common dialogs of Windows. They block, so each has a thread. */
#include "platform/dialogs.h"

#include "base/os/file.h"

#include <windows.h>

#include <commdlg.h>
#include <objbase.h>

struct dialog {
    HANDLE thread;
    bool is_saving;
    char title[160], filter[64], extension[16];
    path_buffer folder, answer;
    dialog_state state; /* once the thread has ended */
};

static DWORD WINAPI ask(void *context) {
    dialog *self = context;
    OPENFILENAMEA how = {.lStructSize = sizeof how,
                         .lpstrFile = self->answer.path,
                         .nMaxFile = PATH_BYTES,
                         .lpstrTitle = self->title,
                         .lpstrInitialDir = self->folder.path,
                         .lpstrFilter = self->is_saving ? self->filter : NULL,
                         .lpstrDefExt = self->is_saving ? self->extension : NULL,
                         .Flags = OFN_NOCHANGEDIR | OFN_HIDEREADONLY | OFN_PATHMUSTEXIST |
                                  (self->is_saving ? OFN_OVERWRITEPROMPT : OFN_FILEMUSTEXIST)};
    bool has_com = SUCCEEDED(CoInitializeEx(NULL, COINIT_APARTMENTTHREADED));
    if (self->is_saving ? GetSaveFileNameA(&how) : GetOpenFileNameA(&how))
        self->state = DIALOG_ANSWERED;
    else
        self->state = CommDlgExtendedError() ? DIALOG_FAILED : DIALOG_CANCELLED;
    if (has_com)
        CoUninitialize();
    return 0;
}

/* A filter is a label and a pattern, each ended by a zero, and then one more zero. */
static void suggest(dialog *self, const char *path) {
    const char *extension = path_extension(path);
    self->is_saving = true;
    self->folder = file_absolute(path);
    self->folder.path[path_folder_length(self->folder.path)] = '\0';
    self->answer = path_copy(path_leaf(path));
    snprintf(self->extension, sizeof self->extension, "%s", extension + (*extension == '.'));
    snprintf(self->filter, sizeof self->filter - 1, "*.%s%c*.%s", self->extension, '\0',
             self->extension);
}

dialog *dialog_open(allocator *memory, const char *title, const char *suggestion) {
    dialog *self = NEW(memory, dialog);
    if (!self)
        return NULL;
    snprintf(self->title, sizeof self->title, "%s", title);
    self->folder = file_absolute(".");
    if (suggestion)
        suggest(self, suggestion);
    self->thread = CreateThread(NULL, 0, ask, self, 0, NULL);
    if (self->thread)
        return self;
    memory_free(self);
    return NULL;
}

dialog_state dialog_poll(dialog *self, path_buffer *answer) {
    if (WaitForSingleObject(self->thread, 0) == WAIT_TIMEOUT)
        return DIALOG_OPEN;
    *answer = self->answer;
    return self->state;
}

static BOOL CALLBACK ask_to_close(HWND each, LPARAM unused) {
    (void)unused;
    if (IsWindowVisible(each))
        PostMessageA(each, WM_CLOSE, 0, 0);
    return TRUE;
}

/* It may not be on the screen yet. One that will not go, as while it asks whether to replace a
 * file, is left to the user, with its memory. */
void dialog_close(dialog *self) {
    enum { TRIES = 100, MILLISECONDS_BETWEEN = 20 };
    if (!self)
        return;
    bool has_ended = false;
    for (int i = 0; i < TRIES && !has_ended; i++) {
        EnumThreadWindows(GetThreadId(self->thread), ask_to_close, 0);
        has_ended = WaitForSingleObject(self->thread, MILLISECONDS_BETWEEN) != WAIT_TIMEOUT;
    }
    CloseHandle(self->thread);
    if (has_ended)
        memory_free(self);
}
