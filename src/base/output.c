#include "base/output.h"

#include "base/error.h"
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_write(islet_error *error, const char *path, int cause) {
    return fail(error, ISLET_ERROR_FILE, "%s: cannot write: %s", path, strerror(cause));
}

/* With its last slash; 0 for a bare name. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Sets errno on failure. */
static FILE *open_temporary(output_file *file) {
    if (strlen(file->path) + 32 > PATH_BYTES) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    if (!realpath(file->path, file->target))
        snprintf(file->target, PATH_BYTES, "%s", file->path);
    snprintf(file->temporary, PATH_BYTES, "%.*s.islet-%08x.tmp", folder_length(file->target),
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
    char folder[PATH_BYTES];
    snprintf(folder, sizeof folder, "%.*s.", folder_length(path), path);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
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

bool output_check(const char *path, islet_error *error) {
    output_file file;
    if (is_special(path)) /* closing a pipe would end its reader's input */
        return true;
    if (!output_open(&file, path, error))
        return false;
    output_abandon(&file);
    return true;
}
