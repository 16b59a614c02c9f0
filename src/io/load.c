#include "io/load.h"

#include "base/error.h"
#include "io/file.h"
#include "io/save.h"

#define LARGEST_FILE ((size_t)2047 << 20)

islet_world *world_load(islet_engine *engine, const char *path, islet_error *error) {
    uint8_t *bytes = NULL;
    size_t size;
    islet_world *world = NULL;
    if (file_read(&engine->memory, path, LARGEST_FILE, &bytes, &size, error))
        world = save_parse(engine, bytes, size, error);
    memory_free(bytes);
    if (!world)
        error_prefix(error, "%s", path);
    return world;
}
