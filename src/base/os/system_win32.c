/* base/os/system.h on Windows. */
#include "base/os/system.h"

#include "base/hash.h"

#include <stdio.h>
#include <windows.h>

#include <psapi.h>

double system_seconds(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

/* It is only as fine as the system's timer: see platform/process_win32.c. */
void system_sleep(double seconds) {
    if (seconds > 0)
        Sleep((DWORD)(1000 * seconds));
}

int system_core_count(void) {
    DWORD_PTR allowed, all;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed != all && allowed)
        return __builtin_popcountll(allowed);
    DWORD cores = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return cores > 0 ? (int)cores : 1;
}

size_t system_memory_bytes(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? (size_t)status.ullTotalPhys : SIZE_MAX;
}

static PROCESS_MEMORY_COUNTERS memory_counters(void) {
    PROCESS_MEMORY_COUNTERS counters = {0};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters;
}

double system_rss_mb(void) {
    return (double)memory_counters().WorkingSetSize / (1024 * 1024);
}

double system_peak_rss_mb(void) {
    return (double)memory_counters().PeakWorkingSetSize / (1024 * 1024);
}

void system_cpu_model(char *name, size_t size) {
    if (RegGetValueA(HKEY_LOCAL_MACHINE, "HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                     "ProcessorNameString", RRF_RT_REG_SZ, NULL, name,
                     &(DWORD){(DWORD)size}) != ERROR_SUCCESS)
        snprintf(name, size, "unknown");
    for (size_t end = strlen(name); end > 0 && name[end - 1] == ' '; end--)
        name[end - 1] = '\0';
}

bool system_has_room(size_t bytes) {
    void *probe = VirtualAlloc(NULL, bytes, MEM_RESERVE, PAGE_NOACCESS);
    return probe && VirtualFree(probe, 0, MEM_RELEASE);
}

/* Here they take a privilege that users lack. */
void system_prefer_large_pages(void *block, size_t bytes) {
    (void)block, (void)bytes;
}

uint64_t system_entropy(void) {
    FILETIME date;
    LARGE_INTEGER ticks;
    GetSystemTimeAsFileTime(&date);
    QueryPerformanceCounter(&ticks);
    return hash_add(hash_add(date.dwLowDateTime, (uint64_t)ticks.QuadPart), GetCurrentProcessId());
}
