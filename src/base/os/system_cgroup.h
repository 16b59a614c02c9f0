/* The limits that Linux's control groups, of version 1 or 2, put on this process, as in a
 * container. Passing the one gets a process killed, and the other gets all its threads paused. */
#pragma once

#include <stdint.h>

/* UINT64_MAX for no limit. */
typedef struct cgroup_limits {
    uint64_t memory_bytes;
    uint64_t cores; /* the quota of processor time, rounded up */
} cgroup_limits;

/* `root` goes before every path, and is "" but in tests. What cannot be read limits nothing. */
cgroup_limits cgroup_limits_read(const char *root);
