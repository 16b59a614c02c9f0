/* Reads parts of a file by their offsets, so that threads share no position. */
#include "base/os/input.h"

#include "base/os/file_system.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* It looks before it opens, as even opening a pipe is felt at the other end. */
bool input_open(input *file, const char *path) {
    struct stat found;
    *file = (input){0};
    if (stat(path, &found) != 0 || !S_ISREG(found.st_mode) || found.st_size == 0)
        return false;
    int descriptor = open(path, O_RDONLY | OPEN_PLAINLY);
    if (descriptor < 0)
        return false;
    if (fstat(descriptor, &found) != 0 || found.st_size == 0) {
        close(descriptor);
        return false;
    }
    *file = (input){.size = (uint64_t)found.st_size, .descriptor = descriptor};
    return true;
}

void input_close(input *file) {
    if (input_is_file(file))
        close(file->descriptor);
    *file = (input){0};
}

size_t input_read(const input *from, uint64_t offset, void *to, size_t count) {
    if (offset >= from->size)
        return 0;
    if (count > from->size - offset)
        count = (size_t)(from->size - offset);
    if (from->bytes) {
        memcpy(to, from->bytes + offset, count);
        return count;
    }
    size_t done = 0;
    while (done < count) {
        ptrdiff_t got =
            file_read_at(from->descriptor, (char *)to + done, count - done, offset + done);
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            break;
    }
    return done;
}
