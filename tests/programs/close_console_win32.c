/* Does to a running viewer what Windows does when its console is closed, and Wine does not. Each
 * process of the console gets a thread that calls its handlers, and is ended when that returns or
 * five seconds have passed. It fails unless they all end sooner by themselves. */
#include <stdint.h>
#include <stdlib.h>
#include <windows.h>

enum { GRACE_MILLISECONDS = 5000, MAX_PROCESSES = 8 };

static BOOL close_process(DWORD id) {
    HANDLE process = OpenProcess(PROCESS_ALL_ACCESS, FALSE, id);
    if (!process)
        return TRUE;
    FARPROC routine = GetProcAddress(GetModuleHandleA("kernelbase"), "CtrlRoutine");
    void *event = (void *)(uintptr_t)CTRL_CLOSE_EVENT; /* NOLINT(performance-no-int-to-ptr) */
    HANDLE thread = CreateRemoteThread(
        process, NULL, 0, (LPTHREAD_START_ROUTINE)(void (*)(void))routine, event, 0, NULL);
    BOOL has_ended = WaitForSingleObject(thread ? thread : process, GRACE_MILLISECONDS) == 0;
    TerminateProcess(process, STATUS_CONTROL_C_EXIT);
    return has_ended;
}

int main(void) {
    DWORD viewer = 0, ids[MAX_PROCESSES];
    GetWindowThreadProcessId(FindWindowA("islet session", NULL), &viewer);
    FreeConsole();
    DWORD count = AttachConsole(viewer) ? GetConsoleProcessList(ids, MAX_PROCESSES) : 0;
    if (count < 2 || count > MAX_PROCESSES)
        return EXIT_FAILURE;
    BOOL ok = close_process(viewer);
    for (DWORD i = 0; i < count; i++)
        if (ids[i] != viewer && ids[i] != GetCurrentProcessId())
            ok &= close_process(ids[i]);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
