/* base/os/system.h in a browser. */
#include "base/os/system.h"

#include <emscripten/emscripten.h>
#include <emscripten/heap.h>
#include <stdio.h>

/* From web/imports.js. */
uint32_t page_random(void);

double system_seconds(void) {
    return emscripten_get_now() / 1000;
}

/* A page may not block. */
void system_sleep(double seconds) {
    (void)seconds;
}

int system_core_count(void) {
    return 1;
}

/* Half of what the module can address, which leaves room for the gaps between blocks. */
size_t system_memory_bytes(void) {
    return (size_t)1 << 30;
}

double system_rss_mb(void) {
    return (double)emscripten_get_heap_size() / (1024 * 1024);
}

/* The heap never shrinks. */
double system_peak_rss_mb(void) {
    return system_rss_mb();
}

void system_cpu_model(char *name, size_t size) {
    snprintf(name, size, "WebAssembly");
}

/* The driver is in another process. */
bool system_has_room(size_t bytes) {
    (void)bytes;
    return true;
}

void system_prefer_large_pages(void *block, size_t bytes) {
    (void)block, (void)bytes;
}

uint64_t system_entropy(void) {
    return (uint64_t)page_random() << 32 | page_random();
}
