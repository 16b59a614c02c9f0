/* base/os/file.h on POSIX. */
#include "base/os/file.h"

#include "base/error.h"
#include "base/os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_is_readable(const char *path) {
    struct stat found;
    if (stat(path, &found) == 0 && S_ISDIR(found.st_mode)) {
        errno = EISDIR;
        return false;
    }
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

/* A link in /proc stands for an open descriptor. Its text is no path to write to: the file may have
 * been deleted, or be open for appending. */
static bool is_descriptor_link(const char *path) {
    struct stat link;
    struct statfs system;
    return lstat(path, &link) == 0 && S_ISLNK(link.st_mode) &&
           statfs(folder_of(path).path, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/* Where a chain of symbolic links ends, be that a file, a descriptor's link or nothing yet. */
static path_buffer follow_links(const char *path) {
    enum { MOST_LINKS = 40 }; /* as the kernel allows */
    path_buffer end = path_copy(path);
    for (int i = 0; i < MOST_LINKS && !is_descriptor_link(end.path); i++) {
        char text[PATH_BYTES] = "";
        if (readlink(end.path, text, sizeof text - 1) < 0)
            break;
        int kept = text[0] == '/' ? 0 : path_folder_length(end.path);
        snprintf(end.path + kept, (size_t)(PATH_BYTES - kept), "%s", text);
    }
    return end;
}

bool file_is_same(const char *path, const char *other) {
    path_buffer one = follow_links(path), two = follow_links(other);
    return is_same_inode(path, other) ||
           (strcmp(path_leaf(one.path), path_leaf(two.path)) == 0 &&
            is_same_inode(folder_of(one.path).path, folder_of(two.path).path));
}

path_buffer file_absolute(const char *path) {
    path_buffer whole;
    return realpath(path, whole.path) ? whole : path_copy(path);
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

output_kind output_kind_of(const char *path) {
    struct stat found;
    if (is_descriptor_link(follow_links(path).path))
        return OUTPUT_DESCRIPTOR;
    if (stat(path, &found) == 0 && !S_ISREG(found.st_mode) && !S_ISDIR(found.st_mode))
        return OUTPUT_SPECIAL;
    return OUTPUT_REGULAR;
}

/* One of our own is duplicated, to share its position with whoever else writes to it. Another
 * process's can only be opened afresh. Sets errno on failure. */
static FILE *open_descriptor(const char *link) {
    if (!is_same_inode(folder_of(link).path, "/proc/self/fd"))
        return fopen(link, "ab");
    int copy = fcntl((int)strtol(path_leaf(link), NULL, 10), F_DUPFD_CLOEXEC, 0);
    FILE *stream = copy < 0 ? NULL : fdopen(copy, "wb");
    if (!stream && copy >= 0) {
        close(copy);
        errno = EBADF; /* it is open only for reading */
    }
    return stream;
}

/* Only root may give a file away, but anyone may choose among their own groups. */
static bool copy_ownership(int descriptor, const struct stat *old) {
    fchmod(descriptor, old->st_mode & 0777);
    return fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
           fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
}

/* Sets errno on failure. */
static FILE *open_temporary(output_file *file) {
    struct stat old;
    bool exists = stat(file->path, &old) == 0;
    if (exists ? access(file->path, W_OK) != 0 : errno != ENOENT)
        return NULL;
    if (exists && S_ISDIR(old.st_mode)) {
        errno = EISDIR;
        return NULL;
    }
    if (strlen(file->target.path) + 32 > PATH_BYTES) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    snprintf(file->temporary, PATH_BYTES, "%.*s.islet-%08x.tmp",
             path_folder_length(file->target.path), file->target.path, (unsigned)system_entropy());
    FILE *stream = fopen(file->temporary, "wbx");
    if (stream && exists)
        copy_ownership(fileno(stream), &old);
    return stream;
}

bool output_open(output_file *file, const char *path, islet_error *error) {
    *file = (output_file){.path = path, .target = follow_links(path)};
    switch (output_kind_of(path)) {
    case OUTPUT_REGULAR:
        file->stream = open_temporary(file);
        break;
    case OUTPUT_SPECIAL:
        file->stream = fopen(path, "wb");
        break;
    case OUTPUT_DESCRIPTOR:
        file->stream = open_descriptor(file->target.path);
        break;
    }
    return file->stream || fail_write(error, path, errno);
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
    if (!cause && !direct && rename(file->temporary, file->target.path) != 0)
        cause = errno;
    if (!cause && !direct)
        sync_folder_of(file->target.path);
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
    if (output_kind_of(path) == OUTPUT_SPECIAL) /* closing a pipe would end its reader's input */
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
