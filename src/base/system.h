/* What we ask the operating system. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Seconds on a clock that never steps. */
double system_seconds(void);
void system_sleep(double seconds);

/* The cores that this process may run on. */
int system_core_count(void);
size_t system_memory_bytes(void);
double system_peak_rss_mb(void);

/* Hints that a large block will be read all over, where large pages save a fifth of the time. */
void system_prefer_large_pages(void *block, size_t bytes);

/* Differs from run to run. Not for secrets. */
uint64_t system_entropy(void);
