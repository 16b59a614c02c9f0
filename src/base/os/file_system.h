/* What file.c and input.c need of each system, and cannot get from its C library alike. Those that
 * can fail set errno. */
#pragma once

#include "base/os/file.h"

#include <fcntl.h>

/* For open(): bytes as they are, and not for the programs that we start. */
#ifdef _WIN32
enum { OPEN_PLAINLY = O_BINARY | O_NOINHERIT };
#else
enum { OPEN_PLAINLY = O_CLOEXEC };
#endif

static inline path_buffer folder_of(const char *path) {
    path_buffer folder;
    snprintf(folder.path, sizeof folder.path, "%.*s.", path_folder_length(path), path);
    return folder;
}

/* Where a chain of symbolic links ends, be that a file, a descriptor's link or nothing yet. */
path_buffer file_follow_links(const char *path);

/* Whether two names in one folder are those of one file. */
bool file_names_match(const char *leaf, const char *other);

/* As pread(), which leaves the position alone. */
ptrdiff_t file_read_at(int descriptor, void *to, size_t count, uint64_t offset);

/* For a path of the kind OUTPUT_DESCRIPTOR, with its links followed. */
FILE *file_open_descriptor(const char *link);

/* Gives a new file the permissions and the owner of the one that it is to replace, where it may. */
void file_inherit(FILE *stream, const char *old_path);

/* Waits until what has been flushed is on the disk. */
bool file_sync(FILE *stream);

/* Starts writing these bytes to the disk, where the system can. */
void file_sync_later(FILE *stream, int64_t offset, int64_t count);

/* Renames a file over another in one step, so that it outlasts a power cut. */
bool file_replace(const char *from, const char *to);
