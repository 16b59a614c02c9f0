/* base/os/file.h on POSIX. */
#include "base/os/file.h"

#include "base/error.h"
#include "base/os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_is_readable(const char *path) {
    return access(path, R_OK) == 0;
}

static path_buffer folder_of(const char *path) {
    path_buffer folder;
    snprintf(folder.path, sizeof folder.path, "%.*s.", path_folder_length(path), path);
    return folder;
}

static bool is_same_inode(const char *path, const char *other) {
    struct stat one, two;
    return stat(path, &one) == 0 && stat(other, &two) == 0 && one.st_dev == two.st_dev &&
           one.st_ino == two.st_ino;
}

bool file_is_same(const char *path, const char *other) {
    return is_same_inode(path, other) ||
           (strcmp(path_leaf(path), path_leaf(other)) == 0 &&
            is_same_inode(folder_of(path).path, folder_of(other).path));
}

file_stamp file_stamp_of(const char *path) {
    struct stat found;
    if (stat(path, &found) != 0)
        return (file_stamp){0};
    return (file_stamp){found.st_dev, found.st_ino, (uint64_t)found.st_size,
                        (uint64_t)found.st_mtim.tv_sec * 1000000000 +
                            (uint64_t)found.st_mtim.tv_nsec};
}

bool file_reserve(const char *path) {
    FILE *stream = fopen(path, "wbx");
    return stream && fclose(stream) == 0;
}

void file_remove(const char *path) {
    unlink(path);
}

/* ---- Reading ---- */

enum { FIRST_GUESS = 1 << 16 };

static bool fail_read(islet_error *error, int cause) {
    return fail(error, ISLET_ERROR_FILE, "%s", strerror(cause));
}

static bool fail_size(islet_error *error, size_t limit) {
    int shift = limit >> 20 ? 20 : 0;
    return fail(error, ISLET_ERROR_LIMIT, "the file is over the limit of %zu %s", limit >> shift,
                shift ? "MB" : "bytes");
}

/* Asks for a byte more than it expects, as only a short read shows the end. */
static bool read_to_end(allocator *memory, FILE *stream, size_t expected, size_t limit,
                        uint8_t **bytes, size_t *size, islet_error *error) {
    for (; !feof(stream); expected *= 2) {
        size_t room = (expected < limit ? expected : limit) + 1;
        if (!RESERVE(memory, *bytes, room))
            return fail_memory(error, "the file");
        *size += fread(*bytes + *size, 1, room - *size, stream);
        if (ferror(stream))
            return fail_read(error, errno);
        if (*size > limit)
            return fail_size(error, limit);
    }
    return true;
}

static bool read_stream(allocator *memory, FILE *stream, size_t limit, uint8_t **bytes,
                        size_t *size, islet_error *error) {
    struct stat found;
    if (fstat(fileno(stream), &found) != 0)
        return fail_read(error, errno);
    if (S_ISDIR(found.st_mode))
        return fail_read(error, EISDIR);
    bool sized = S_ISREG(found.st_mode) && found.st_size > 0;
    if (sized && (uint64_t)found.st_size > limit)
        return fail_size(error, limit);
    return read_to_end(memory, stream, sized ? (size_t)found.st_size : FIRST_GUESS, limit, bytes,
                       size, error);
}

bool file_read(allocator *memory, const char *path, size_t limit, uint8_t **bytes, size_t *size,
               islet_error *error) {
    *bytes = NULL;
    *size = 0;
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return fail_read(error, errno);
    bool read = read_stream(memory, stream, limit, bytes, size, error);
    fclose(stream);
    if (!read) {
        memory_free(*bytes);
        *bytes = NULL;
        *size = 0;
    }
    return read;
}

/* ---- Writing ---- */

static bool fail_write(islet_error *error, const char *path, int cause) {
    return fail(error, ISLET_ERROR_FILE, "%s: cannot write: %s", path, strerror(cause));
}

/* Sets errno on failure. */
static FILE *open_temporary(output_file *file) {
    if (strlen(file->path) + 32 > PATH_BYTES) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    if (!realpath(file->path, file->target))
        snprintf(file->target, PATH_BYTES, "%s", file->path);
    snprintf(file->temporary, PATH_BYTES, "%.*s.islet-%08x.tmp", path_folder_length(file->target),
             file->target, (unsigned)system_entropy());
    return fopen(file->temporary, "wbx");
}

static bool is_special(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 && !S_ISREG(found.st_mode) && !S_ISDIR(found.st_mode);
}

bool output_open(output_file *file, const char *path, islet_error *error) {
    *file = (output_file){.path = path};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && S_ISDIR(old.st_mode))
        return fail_write(error, path, EISDIR);
    if (exists && access(path, W_OK) != 0)
        return fail_write(error, path, errno);
    file->stream = is_special(path) ? fopen(path, "wb") : open_temporary(file);
    if (!file->stream)
        return fail_write(error, path, errno);
    if (exists && file->temporary[0])
        fchmod(fileno(file->stream), old.st_mode & 0777);
    return true;
}

/* Makes a rename outlast a power cut. Some folders cannot be opened or synced, and the file is in
 * place by now, so a failure here is not the write's. */
static void sync_folder_of(const char *path) {
    int descriptor = open(folder_of(path).path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    fsync(descriptor);
    close(descriptor);
}

/* Returns 0, or the errno of the first thing to fail. */
static int finish(output_file *file) {
    bool direct = !file->temporary[0];
    int cause = 0;
    if (fflush(file->stream) != 0 || ferror(file->stream) ||
        (!direct && fsync(fileno(file->stream)) != 0))
        cause = errno ? errno : EIO;
    if (fclose(file->stream) != 0 && !cause)
        cause = errno;
    file->stream = NULL;
    if (!cause && !direct && rename(file->temporary, file->target) != 0)
        cause = errno;
    if (!cause && !direct)
        sync_folder_of(file->target);
    return cause;
}

bool output_commit(output_file *file, islet_error *error) {
    int cause = finish(file);
    if (!cause)
        return true;
    output_abandon(file);
    return fail_write(error, file->path, cause);
}

void output_abandon(output_file *file) {
    if (file->stream)
        fclose(file->stream);
    file->stream = NULL;
    if (file->temporary[0])
        unlink(file->temporary);
}

bool output_close(output_file *file, bool whole, islet_error *error) {
    if (whole)
        return output_commit(file, error);
    output_abandon(file);
    return false;
}

/* Starts the next batch without waiting for it. A write that fails is reported by fsync(). */
void output_write_behind(output_file *file) {
    enum { BATCH_BYTES = 4 << 20 };
    while (file->temporary[0] && ftello(file->stream) > file->bytes_sent + BATCH_BYTES) {
        sync_file_range(fileno(file->stream), file->bytes_sent, BATCH_BYTES, SYNC_FILE_RANGE_WRITE);
        file->bytes_sent += BATCH_BYTES;
    }
}

bool output_check(const char *path, islet_error *error) {
    output_file file;
    if (is_special(path)) /* closing a pipe would end its reader's input */
        return true;
    if (!output_open(&file, path, error))
        return false;
    output_abandon(&file);
    return true;
}

bool output_pair_open(output_file *large, const char *path, output_file *small,
                      const char *small_path, islet_error *error) {
    if (!output_open(large, path, error))
        return false;
    if (output_open(small, small_path, error))
        return true;
    output_abandon(large);
    return false;
}

/* So that a full disk shows before either file is put in place. */
static bool flush(output_file *file, islet_error *error) {
    return (fflush(file->stream) == 0 && !ferror(file->stream) &&
            (!file->temporary[0] || fsync(fileno(file->stream)) == 0)) ||
           fail(error, ISLET_ERROR_FILE, "%s: cannot write: %s", file->path, strerror(errno));
}

bool output_pair_close(output_file *large, output_file *small, bool whole, islet_error *error) {
    if (whole && flush(large, error) && output_commit(small, error))
        return output_commit(large, error);
    output_abandon(large);
    output_abandon(small);
    return false;
}
