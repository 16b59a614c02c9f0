/* /proc/self/cgroup names our group in each hierarchy, and /proc/self/mountinfo says where that is
 * mounted. A group is bound by its own limits and by those of every group above it. */
#include "base/os/system_cgroup.h"

#include "base/path.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 4096 };

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_BYTES];
    int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length < (int)sizeof path ? fopen(path, "re") : NULL;
}

/* Whether a list with commas has this item. An empty list has the empty one. */
static bool list_has(const char *list, const char *item) {
    for (size_t length;; list += length + 1) {
        length = strcspn(list, ",");
        if (length == strlen(item) && strncmp(list, item, length) == 0)
            return true;
        if (list[length] == 0)
            return false;
    }
}

/* ---- One group ---- */

/* The nth number of a file, from 0. It is 0 if there is none, as for "max" and "-1". */
static uint64_t read_number(const char *folder, const char *name, int nth) {
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    char line[64], *rest = fgets(line, sizeof line, file);
    fclose(file);
    long long number = 0;
    for (int i = 0; rest && i <= nth; i++)
        number = strtoll(rest, &rest, 10);
    return number > 0 ? (uint64_t)number : 0;
}

static void lower(uint64_t *limit, uint64_t to) {
    if (to > 0 && to < *limit)
        *limit = to;
}

static uint64_t cores_for(uint64_t quota, uint64_t period) {
    return period > 0 ? (quota + period - 1) / period : 0;
}

/* A folder has the files of one version at most. */
static void heed_group(cgroup_limits *limits, const char *folder) {
    lower(&limits->memory_bytes, read_number(folder, "memory.max", 0));
    lower(&limits->memory_bytes, read_number(folder, "memory.limit_in_bytes", 0));
    lower(&limits->cores,
          cores_for(read_number(folder, "cpu.max", 0), read_number(folder, "cpu.max", 1)));
    lower(&limits->cores, cores_for(read_number(folder, "cpu.cfs_quota_us", 0),
                                    read_number(folder, "cpu.cfs_period_us", 0)));
}

/* ---- Finding the groups ---- */

/* Lines are "NUMBER:CONTROLLERS:GROUP". Version 2 lists no controllers. */
static bool find_group(const char *root, const char *controller, char group[LINE_BYTES]) {
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return false;
    bool found = false;
    for (char line[LINE_BYTES]; !found && fgets(line, sizeof line, file);) {
        char *list = strchr(line, ':'), *path = list ? strchr(list + 1, ':') : NULL;
        if (!path)
            continue;
        *path++ = 0;
        found = list_has(list + 1, controller);
        snprintf(group, LINE_BYTES, "%.*s", (int)strcspn(path, "\n"), path);
    }
    fclose(file);
    return found;
}

typedef struct cgroup_mount {
    char top[LINE_BYTES]; /* the group that is mounted */
    char point[LINE_BYTES];
} cgroup_mount;

/* A container often mounts only its own group, but names it from the top of the host's. */
static void heed_hierarchy(cgroup_limits *limits, const char *root, const cgroup_mount *mount,
                           const char *controller) {
    char group[LINE_BYTES], folder[PATH_BYTES];
    if (!find_group(root, controller, group))
        return;
    size_t shared = strcmp(mount->top, "/") == 0 ? 0 : strlen(mount->top);
    bool is_within = strncmp(group, mount->top, shared) == 0 && group[shared] == '/';
    const char *below = is_within ? group + shared : "";
    if (snprintf(folder, sizeof folder, "%s%s%s", root, mount->point, below) >= (int)sizeof folder)
        return;
    char *groups = folder + strlen(root) + strlen(mount->point);
    heed_group(limits, folder);
    for (char *slash = strrchr(groups, '/'); slash; slash = strrchr(groups, '/')) {
        *slash = 0;
        heed_group(limits, folder);
    }
}

/* Lines are "ID PARENT DEVICE TOP POINT ... - TYPE SOURCE OPTIONS". */
cgroup_limits cgroup_limits_read(const char *root) {
    cgroup_limits limits = {UINT64_MAX, UINT64_MAX};
    FILE *file = open_in(root, "proc/self/mountinfo");
    if (!file)
        return limits;
    for (char line[LINE_BYTES]; fgets(line, sizeof line, file);) {
        cgroup_mount mount;
        char type[16], options[256];
        const char *tail = strstr(line, " - cgroup");
        if (!tail || sscanf(tail, " - %15s %*s %255s", type, options) != 2 ||
            sscanf(line, "%*s %*s %*s %4095s %4095s", mount.top, mount.point) != 2)
            continue;
        if (strcmp(type, "cgroup2") == 0)
            heed_hierarchy(&limits, root, &mount, "");
        else if (list_has(options, "memory"))
            heed_hierarchy(&limits, root, &mount, "memory");
        else if (list_has(options, "cpu"))
            heed_hierarchy(&limits, root, &mount, "cpu");
    }
    fclose(file);
    return limits;
}
