/* base/os/system.h on POSIX. */
#include "base/os/system.h"

#include "base/hash.h"
#include "base/os/system_cgroup.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

double system_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void system_sleep(double seconds) {
    if (seconds <= 0)
        return;
    time_t whole = (time_t)seconds;
    struct timespec span = {whole, (long)((seconds - (double)whole) * 1e9)};
    nanosleep(&span, NULL);
}

static int allowed_cores(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (int)cores : 1;
}

int system_core_count(void) {
    uint64_t quota = cgroup_limits_read("").cores;
    int cores = allowed_cores();
    return quota < (uint64_t)cores ? (int)quota : cores;
}

static size_t physical_bytes(void) {
    long pages = sysconf(_SC_PHYS_PAGES);
    size_t bytes;
    if (pages <= 0 || __builtin_mul_overflow(pages, sysconf(_SC_PAGESIZE), &bytes))
        return SIZE_MAX;
    return bytes;
}

/* A group's limit also covers our code, stacks and the gaps between blocks, so they get a share. */
size_t system_memory_bytes(void) {
    uint64_t allowed = cgroup_limits_read("").memory_bytes / 16 * 15;
    size_t bytes = physical_bytes();
    return allowed < bytes ? (size_t)allowed : bytes;
}

/* The start of one of Linux's files in /proc, or nothing. Unlike stdio, it allocates nothing. */
static void read_start(const char *path, char *text, size_t size) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file >= 0 ? read(file, text, size - 1) : 0;
    text[length > 0 ? length : 0] = '\0';
    if (file >= 0)
        close(file);
}

double system_rss_mb(void) {
    char text[128];
    read_start("/proc/self/statm", text, sizeof text);
    const char *resident = strchr(text, ' ');
    if (!resident)
        return system_peak_rss_mb();
    return (double)strtoull(resident, NULL, 10) * (double)sysconf(_SC_PAGESIZE) / (1024 * 1024);
}

double system_peak_rss_mb(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (double)usage.ru_maxrss / (1024 * 1024);
#else
    return (double)usage.ru_maxrss / 1024;
#endif
}

/* Most ARM systems name no model, and there the architecture stands in. */
void system_cpu_model(char *name, size_t size) {
#ifdef __APPLE__
    if (sysctlbyname("machdep.cpu.brand_string", name, &(size_t){size}, NULL, 0) == 0)
        return;
#endif
    char text[1024];
    read_start("/proc/cpuinfo", text, sizeof text);
    const char *line = strstr(text, "model name"), *colon = line ? strstr(line, ": ") : NULL;
    struct utsname system;
    if (colon)
        snprintf(name, size, "%.*s", (int)strcspn(colon + 2, "\n"), colon + 2);
    else
        snprintf(name, size, "%s", uname(&system) == 0 ? system.machine : "unknown");
}

bool system_has_room(size_t bytes) {
    void *probe = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return probe != MAP_FAILED && munmap(probe, bytes) == 0;
}

void system_prefer_large_pages(void *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
    size_t into_page = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)block - into_page, bytes + into_page, MADV_HUGEPAGE);
#else
    (void)block, (void)bytes;
#endif
}

uint64_t system_entropy(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return hash_add(hash_add((uint64_t)now.tv_sec, (uint64_t)now.tv_nsec), (uint64_t)getpid());
}
