/* Opens the FILE of a `place` line. It stands apart from placement.c so that the browser's
 * build, which has no files, links none of the readers. */
#include "io/placement.h"

#include "base/engine.h"
#include "base/os/file.h"
#include "base/path.h"
#include "io/save.h"
#include "io/vox.h"

islet_world *model_file_read(islet_engine *engine, const char *path, note *remarks,
                             islet_error *error) {
    uint8_t *bytes;
    size_t size;
    if (!file_read(&engine->memory, path, INT32_MAX, &bytes, &size, error))
        return NULL;
    islet_world *model = NULL;
    if (save_is_ours(bytes, size))
        model = save_parse(engine, bytes, size, error);
    else if (vox_recognises(bytes, size) || path_ends_in(path, ".vox"))
        model = vox_parse(engine, bytes, size, remarks, error);
    else
        error_set(error, ISLET_ERROR_CORRUPT, "neither a MagicaVoxel file nor an Islet save");
    memory_free(bytes);
    return model;
}
