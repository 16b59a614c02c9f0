/* The parts of a file's name. */
#pragma once

#include "base/output.h"

#include <string.h>
#include <strings.h>

typedef struct file_name {
    char path[PATH_BYTES];
} file_name;

/* Without its folder. */
static inline const char *path_leaf(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* From the dot; the end of the name, if it has none. */
static inline const char *path_extension(const char *path) {
    const char *dot = strrchr(path_leaf(path), '.');
    return dot ? dot : path + strlen(path);
}

/* In any letter case. */
static inline bool path_ends_in(const char *path, const char *extension) {
    return strcasecmp(path_extension(path), extension) == 0;
}
