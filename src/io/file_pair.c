#include "io/file_pair.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool pair_open(output_file *large, const char *path, output_file *small, const char *small_path,
               islet_error *error) {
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

bool pair_close(output_file *large, output_file *small, bool whole, islet_error *error) {
    if (whole && flush(large, error) && output_commit(small, error))
        return output_commit(large, error);
    output_abandon(large);
    output_abandon(small);
    return false;
}
