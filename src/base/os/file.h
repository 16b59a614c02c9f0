/* Files: asking about them, reading one whole, and writing one atomically. */
#pragma once

#include "base/memory.h"
#include "base/path.h"

#include <islet/islet.h>
#include <stdio.h>

bool file_exists(const char *path);

/* Sets errno if not. */
bool file_is_readable(const char *path);

/* Whether two paths lead to one file, or would once it is written. */
bool file_is_same(const char *path, const char *other);

/* From the root, or as it is if that cannot be found. */
path_buffer file_absolute(const char *path);

/* Changes whenever a file is written or replaced. It is all zeros for one that is not there. */
typedef struct file_stamp {
    uint64_t device, inode, size, modified_ns;
} file_stamp;

file_stamp file_stamp_of(const char *path);

static inline bool file_has_stamp(const char *path, file_stamp then) {
    file_stamp now = file_stamp_of(path);
    return now.device == then.device && now.inode == then.inode && now.size == then.size &&
           now.modified_ns == then.modified_ns;
}

/* Makes an empty file, so that nobody else takes the name. If it fails it sets errno, to EEXIST
 * where anything has that name already. */
bool file_reserve(const char *path);
void file_remove(const char *path);

/* Reads a file or a pipe of at most `limit` bytes. Free `*bytes` with memory_free(); it is NULL
 * only on failure. Messages leave out the path. */
bool file_read(allocator *memory, const char *path, size_t limit, uint8_t **bytes, size_t *size,
               islet_error *error);

/* What a path leads to. A regular file is written whole or not at all: to a temporary file beside
 * it, then renamed. On POSIX it keeps its permissions, and its owner where that is allowed. The
 * rest are written directly. */
typedef enum output_kind {
    OUTPUT_REGULAR,   /* or nothing yet */
    OUTPUT_SPECIAL,   /* a device or a named pipe */
    OUTPUT_DESCRIPTOR /* something already open, as /dev/stdout leads to */
} output_kind;

/* On every system. */
#define STDOUT_PATH "/dev/fd/1"

output_kind output_kind_of(const char *path);

typedef struct output_file {
    FILE *stream;
    const char *path;           /* as the user gave it; borrowed */
    path_buffer target;         /* with links followed */
    char temporary[PATH_BYTES]; /* empty if it is written directly */
    int64_t bytes_sent;         /* by output_write_behind() */
} output_file;

bool output_open(output_file *file, const char *path, islet_error *error);

/* Closes the file and puts it in place. If any write failed, the old file is left as it was. */
bool output_commit(output_file *file, islet_error *error);
void output_abandon(output_file *file);

/* Commits it if it is `whole`, and otherwise abandons it and is false. */
bool output_close(output_file *file, bool whole, islet_error *error);

/* Call this often while writing a large file. It keeps the disk abreast, so that committing, which
 * cannot be cancelled, has little to wait for. */
void output_write_behind(output_file *file);

/* Tries the path and leaves nothing, so that long work can fail before it starts. */
bool output_check(const char *path, islet_error *error);

/* Opens both or neither of two files that are of use only together, as a mesh and its materials
 * are. */
bool output_pair_open(output_file *large, const char *path, output_file *small,
                      const char *small_path, islet_error *error);

/* If they are `whole` and both reach the disk, puts them in place. Otherwise it drops both. */
bool output_pair_close(output_file *large, output_file *small, bool whole, islet_error *error);
