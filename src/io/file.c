#include "io/file.h"

#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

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
