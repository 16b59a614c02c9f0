/* The parts of a file's name. */
#pragma once

#include "base/os/text.h"

#include <stdbool.h>
#include <stdio.h>

enum { PATH_BYTES = 4096 };

/* A path that can be returned and copied by value. */
typedef struct path_buffer {
    char path[PATH_BYTES];
} path_buffer;

/* Cut short if it is longer than any that the system opens. */
static inline path_buffer path_copy(const char *path) {
    path_buffer copy;
    snprintf(copy.path, sizeof copy.path, "%s", path);
    return copy;
}

static inline bool path_is_separator(int character) {
#ifdef _WIN32
    return character == '/' || character == '\\';
#else
    return character == '/';
#endif
}

/* Of a drive, as in C:, where the system has them. */
static inline int path_drive_length(const char *path) {
#ifdef _WIN32
    return path[0] && path[1] == ':' ? 2 : 0;
#else
    (void)path;
    return 0;
#endif
}

/* Whether it cannot go after a folder's name. */
static inline bool path_is_rooted(const char *path) {
    return path_is_separator(*path) || path_drive_length(path) > 0;
}

/* Without its folder. */
static inline const char *path_leaf(const char *path) {
    const char *first = path + path_drive_length(path), *leaf = path + strlen(path);
    while (leaf > first && !path_is_separator(leaf[-1]))
        leaf--;
    return leaf;
}

/* The length of the folder part, with its last slash; 0 for a bare name. */
static inline int path_folder_length(const char *path) {
    return (int)(path_leaf(path) - path);
}

/* From the dot; the end of the name, if it has none. */
static inline const char *path_extension(const char *path) {
    const char *dot = strrchr(path_leaf(path), '.');
    return dot ? dot : path + strlen(path);
}

/* The length of all that comes before the extension, with any folder. */
static inline int path_stem_length(const char *path) {
    return (int)(path_extension(path) - path);
}

/* In any letter case. */
static inline bool path_ends_in(const char *path, const char *extension) {
    return strcasecmp(path_extension(path), extension) == 0;
}
