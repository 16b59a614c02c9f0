/* base/os/file.h, as far as it is the same on every system. */
#include "base/os/file_system.h"

#include "base/error.h"
#include "base/os/system.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

/* If so, it sets errno to say that. */
static bool is_folder(const char *path) {
    struct stat found;
    if (stat(path, &found) != 0 || !S_ISDIR(found.st_mode))
        return false;
    errno = EISDIR;
    return true;
}

bool file_is_readable(const char *path) {
    return !is_folder(path) && access(path, R_OK) == 0;
}

static bool is_same_inode(const char *path, const char *other) {
    file_stamp one = file_stamp_of(path), two = file_stamp_of(other);
    return one.inode != 0 && one.device == two.device && one.inode == two.inode;
}

bool file_is_same(const char *path, const char *other) {
    path_buffer one = file_follow_links(path), two = file_follow_links(other);
    return is_same_inode(path, other) ||
           (file_names_match(path_leaf(one.path), path_leaf(two.path)) &&
            is_same_inode(folder_of(one.path).path, folder_of(two.path).path));
}

/* As fopen() with "wbx", which the C library of Windows lacks. */
static FILE *create_new(const char *path) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | OPEN_PLAINLY, 0666);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!stream && descriptor >= 0) {
        close(descriptor);
        unlink(path);
        errno = ENOMEM;
    }
    return stream;
}

bool file_reserve(const char *path) {
    FILE *stream = create_new(path);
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
    FILE *stream = is_folder(path) ? NULL : fopen(path, "rb");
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
    bool exists = file_exists(file->path);
    if (exists ? access(file->path, W_OK) != 0 || is_folder(file->path) : errno != ENOENT)
        return NULL;
    if (strlen(file->target.path) + 32 > PATH_BYTES) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    snprintf(file->temporary, PATH_BYTES, "%.*s.islet-%08x.tmp",
             path_folder_length(file->target.path), file->target.path, (unsigned)system_entropy());
    FILE *stream = create_new(file->temporary);
    if (stream && exists)
        file_inherit(stream, file->path);
    return stream;
}

bool output_open(output_file *file, const char *path, islet_error *error) {
    *file = (output_file){.path = path, .target = file_follow_links(path)};
    switch (output_kind_of(path)) {
    case OUTPUT_REGULAR:
        file->stream = open_temporary(file);
        break;
    case OUTPUT_SPECIAL:
        file->stream = fopen(path, "wb");
        break;
    case OUTPUT_DESCRIPTOR:
        file->stream = file_open_descriptor(file->target.path);
        break;
    }
    return file->stream || fail_write(error, path, errno);
}

/* A temporary file also goes to the disk. */
static bool flush(output_file *file) {
    return fflush(file->stream) == 0 && !ferror(file->stream) &&
           (!file->temporary[0] || file_sync(file->stream));
}

/* Returns 0, or the errno of the first thing to fail. */
static int finish(output_file *file) {
    bool direct = !file->temporary[0];
    int cause = 0;
    if (!flush(file))
        cause = errno ? errno : EIO;
    if (fclose(file->stream) != 0 && !cause)
        cause = errno;
    file->stream = NULL;
    if (!cause && !direct && !file_replace(file->temporary, file->target.path))
        cause = errno;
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

/* Starts the next batch without waiting for it. A write that fails is reported by file_sync(). */
void output_write_behind(output_file *file) {
    enum { BATCH_BYTES = 4 << 20 };
    while (file->temporary[0] && ftello(file->stream) > file->bytes_sent + BATCH_BYTES) {
        file_sync_later(file->stream, file->bytes_sent, BATCH_BYTES);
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

/* The large file is flushed first, so that a full disk shows before either is put in place. */
bool output_pair_close(output_file *large, output_file *small, bool whole, islet_error *error) {
    if (whole && (flush(large) || fail_write(error, large->path, errno)) &&
        output_commit(small, error))
        return output_commit(large, error);
    output_abandon(large);
    output_abandon(small);
    return false;
}
