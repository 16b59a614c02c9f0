/* base/os/file_system.h, and the rest of file.h, on POSIX. */
#include "base/os/file_system.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/vfs.h>
#endif

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

/* ---- Names ---- */

static bool is_in_dev_fd(const char *path) {
    return strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 && isdigit(*path_leaf(path) & 0xff);
}

/* It stands for an open descriptor, as any link in Linux's /proc does. Its text is no path to write
 * to: the file may have been deleted, or be open for appending. */
static bool is_descriptor_link(const char *path) {
#ifdef __linux__
    enum { PROC_MAGIC = 0x9fa0 }; /* see statfs(2) */
    struct stat link;
    struct statfs system;
    if (lstat(path, &link) == 0 && S_ISLNK(link.st_mode) &&
        statfs(folder_of(path).path, &system) == 0 && system.f_type == PROC_MAGIC)
        return true;
#endif
    return is_in_dev_fd(path);
}

path_buffer file_follow_links(const char *path) {
    enum { MAX_LINKS = 40 }; /* as the kernel allows */
    path_buffer end = path_copy(path);
    for (int i = 0; i < MAX_LINKS && !is_descriptor_link(end.path); i++) {
        char text[PATH_BYTES] = "";
        if (readlink(end.path, text, sizeof text - 1) < 0)
            break;
        int kept = text[0] == '/' ? 0 : path_folder_length(end.path);
        snprintf(end.path + kept, (size_t)(PATH_BYTES - kept), "%s", text);
    }
    return end;
}

bool file_names_match(const char *leaf, const char *other) {
    return strcmp(leaf, other) == 0;
}

path_buffer file_absolute(const char *path) {
    path_buffer whole;
    return realpath(path, whole.path) ? whole : path_copy(path);
}

file_stamp file_stamp_of(const char *path) {
    struct stat found;
    if (stat(path, &found) != 0)
        return (file_stamp){0};
    return (file_stamp){(uint64_t)found.st_dev, found.st_ino, (uint64_t)found.st_size,
                        (uint64_t)found.st_mtim.tv_sec * 1000000000 +
                            (uint64_t)found.st_mtim.tv_nsec};
}

output_kind output_kind_of(const char *path) {
    struct stat found;
    if (is_descriptor_link(file_follow_links(path).path))
        return OUTPUT_DESCRIPTOR;
    if (stat(path, &found) == 0 && !S_ISREG(found.st_mode) && !S_ISDIR(found.st_mode))
        return OUTPUT_SPECIAL;
    return OUTPUT_REGULAR;
}

/* ---- Reading and writing ---- */

ptrdiff_t file_read_at(int descriptor, void *to, size_t count, uint64_t offset) {
    return pread(descriptor, to, count, (off_t)offset);
}

/* One of our own is duplicated, to share its position with whoever else writes to it. Another
 * process's can only be opened afresh. */
FILE *file_open_descriptor(const char *link) {
    if (!is_in_dev_fd(link) && !file_is_same(folder_of(link).path, "/proc/self/fd"))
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

void file_inherit(FILE *stream, const char *old_path) {
    struct stat old;
    if (stat(old_path, &old) == 0)
        copy_ownership(fileno(stream), &old);
}

bool file_sync(FILE *stream) {
    return fsync(fileno(stream)) == 0;
}

void file_sync_later(FILE *stream, int64_t offset, int64_t count) {
#ifdef __linux__
    sync_file_range(fileno(stream), offset, count, SYNC_FILE_RANGE_WRITE);
#else
    (void)stream, (void)offset, (void)count;
#endif
}

/* Some folders cannot be opened or synced. The file is in place by then, so that is no failure. */
bool file_replace(const char *from, const char *to) {
    if (rename(from, to) != 0)
        return false;
    int folder = open(folder_of(to).path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return true;
}
