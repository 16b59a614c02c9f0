/* platform/process.h on Windows. The program is marked as a windowed one, so that a double click
 * opens no console, and joins its parent's console if there is one. Where POSIX sends a signal,
 * Windows calls a handler on a new thread, or sends a message to each window. Unless that was for
 * Ctrl+C, it ends the process as soon as they return. */
#include "platform/process.h"

#include "base/os/file.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#include <mmsystem.h>
#include <shlobj.h>

static atomic_bool is_catching, interrupted;
static bool has_stderr;
static UINT parents_code_page;

/* ---- The console ---- */

static bool is_redirected(DWORD which) {
    DWORD type = GetFileType(GetStdHandle(which));
    return type == FILE_TYPE_DISK || type == FILE_TYPE_PIPE;
}

static void restore_code_page(void) {
    if (parents_code_page)
        SetConsoleOutputCP(parents_code_page);
}

static HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream)); /* NOLINT(performance-no-int-to-ptr) */
}

/* Returns whether the stream leads anywhere. Its bytes go out as they are. */
static bool connect_stream(FILE *stream, bool is_ready, bool has_console) {
    is_ready |= _fileno(stream) >= 0 && GetFileType(handle_of(stream)) == FILE_TYPE_CHAR;
    if (!is_ready && !freopen(has_console ? "CONOUT$" : "NUL", "w+", stream))
        return false;
    _setmode(_fileno(stream), O_BINARY);
    return is_ready || has_console;
}

/* Saves and screenshots go in the current folder, which after a double click is the program's. */
static void leave_read_only_folder(void) {
    char documents[MAX_PATH];
    if (!output_check("islet.png", NULL) &&
        SUCCEEDED(SHGetFolderPathA(NULL, CSIDL_PERSONAL, NULL, SHGFP_TYPE_CURRENT, documents)))
        SetCurrentDirectoryA(documents);
}

/* Frames are paced by sleeping, which by default goes in steps of 16 ms. */
void process_start(void) {
    bool has_output = is_redirected(STD_OUTPUT_HANDLE), has_error = is_redirected(STD_ERROR_HANDLE);
    bool has_console = AttachConsole(ATTACH_PARENT_PROCESS);
    connect_stream(stdout, has_output, has_console);
    has_stderr = connect_stream(stderr, has_error, has_console);
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ); /* or printf() gives a console one byte at a time */
    setvbuf(stderr, NULL, _IONBF, 0);
    parents_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_code_page);
    if (!has_stderr && __argc == 1)
        leave_read_only_folder();
    timeBeginPeriod(1);
}

/* The progress bar needs one that takes escape sequences. */
bool process_stderr_is_terminal(void) {
    DWORD mode;
    return GetConsoleMode(handle_of(stderr), &mode) &&
           SetConsoleMode(handle_of(stderr), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void process_show_failure(const char *message) {
    if (!has_stderr)
        MessageBoxA(NULL, message, "Islet", MB_ICONERROR);
}

/* ---- Being ended ---- */

/* Holds Windows off until the main thread has tidied up, and has ended the process itself. */
static void interrupt_and_wait(void) {
    interrupted = true;
    if (is_catching)
        Sleep(INFINITE);
}

static BOOL WINAPI on_console_event(DWORD which) {
    (void)which;
    interrupt_and_wait();
    return FALSE;
}

static LRESULT CALLBACK on_message(HWND handle, UINT message, WPARAM is_ending, LPARAM detail) {
    if (message == WM_ENDSESSION && is_ending)
        interrupt_and_wait();
    return DefWindowProcA(handle, message, is_ending, detail);
}

/* Only a window hears of logging off, so this keeps a hidden one. */
static DWORD WINAPI watch_session(void *unused) {
    (void)unused;
    WNDCLASSA kind = {.lpfnWndProc = on_message,
                      .hInstance = GetModuleHandleA(NULL),
                      .lpszClassName = "islet session"};
    RegisterClassA(&kind);
    CreateWindowA(kind.lpszClassName, "", 0, 0, 0, 0, 0, NULL, NULL, kind.hInstance, NULL);
    for (MSG message; GetMessageA(&message, NULL, 0, 0) > 0;)
        DispatchMessageA(&message);
    return 0;
}

void process_defer_interrupts(void) {
    static bool has_handler;
    is_catching = true;
    if (!has_handler)
        has_handler = SetConsoleCtrlHandler(on_console_event, TRUE);
}

void process_catch_interrupts(void) {
    process_defer_interrupts();
    HANDLE watcher = CreateThread(NULL, 0, watch_session, NULL, 0, NULL);
    if (watcher)
        CloseHandle(watcher);
}

void process_deliver_interrupts(void) {
    is_catching = false;
    if (interrupted) {
        restore_code_page();
        ExitProcess(STATUS_CONTROL_C_EXIT);
    }
}

bool process_was_interrupted(void) {
    return interrupted;
}
