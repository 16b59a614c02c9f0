/* islet.com. A shell does not wait for a windowed program such as islet.exe, but prefers a .com
 * file of the same name. This one runs islet.exe with its own arguments, and waits for it. */
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

/* islet.exe gets the same event. If the console is closing, it needs the time that this holds. */
static BOOL WINAPI on_console_event(DWORD which) {
    (void)which;
    Sleep(INFINITE);
    return TRUE;
}

int main(void) {
    static wchar_t path[UNICODE_STRING_MAX_CHARS];
    DWORD length = GetModuleFileNameW(NULL, path, ARRAYSIZE(path)), status = EXIT_FAILURE;
    if (length > 3)
        wmemcpy(path + length - 3, L"exe", 3);
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                            .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;
    SetConsoleCtrlHandler(on_console_event, TRUE);
    if (!CreateProcessW(path, GetCommandLineW(), NULL, NULL, TRUE, 0, NULL, NULL, &startup,
                        &child)) {
        fputs("islet: cannot start islet.exe, which must be beside islet.com\n", stderr);
        return EXIT_FAILURE;
    }
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    return (int)status;
}
