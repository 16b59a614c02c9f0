#include "base/embedded.h"

#include <assert.h>
#include <string.h>

embedded_file embedded(const char *name) {
    const embedded_file *file = embedded_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    assert(file->name);
    return *file;
}
