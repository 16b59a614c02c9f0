/* Clocks, cores, memory and entropy, from the operating system. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Seconds on a clock that never steps. */
double system_seconds(void);
void system_sleep(double seconds);

/* What this process may use: the machine's, or less where a container limits it. */
int system_core_count(void);
size_t system_memory_bytes(void);

/* The process's resident memory: now, and the most so far. */
double system_rss_mb(void);
double system_peak_rss_mb(void);

/* The processor's make and model, as far as the system tells. */
void system_cpu_model(char *name, size_t size);

/* Whether the process's limits leave this much address space. Drivers crash where we would fail, so
 * we ask on their behalf. */
bool system_has_room(size_t bytes);

/* About what Mesa maps to make a context, and then to compile shaders and draw. */
#define CONTEXT_ROOM ((size_t)640 << 20)
#define DRAWING_ROOM ((size_t)200 << 20)

/* Hints that a large block will be read all over, so that large pages may spare the TLB. */
void system_prefer_large_pages(void *block, size_t bytes);

/* Differs from run to run. Not for secrets. */
uint64_t system_entropy(void);
