/* Starts a program as Explorer does, with no console and no standard streams, and exits with its
 * status. What Wine starts by itself always has streams. */
#include <stdlib.h>
#include <windows.h>

int main(int argc, char **argv) {
    STARTUPINFOA start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION child;
    DWORD status = EXIT_FAILURE;
    FreeConsole();
    if (argc == 2 && CreateProcessA(argv[1], NULL, NULL, NULL, FALSE, DETACHED_PROCESS, NULL, NULL,
                                    &start, &child)) {
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &status);
    }
    return (int)status;
}
