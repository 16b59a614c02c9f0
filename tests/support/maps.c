#include "maps.h"

#include "base/os/file.h"

#include <math.h>

islet_load_desc map_desc(int height) {
    return (islet_load_desc){.height = height, .sea_level = NAN};
}

opened_map open_map_bytes(islet_engine *engine, const void *bytes, size_t size, const char *name,
                          islet_load_desc desc) {
    opened_map map = {0};
    load_result result = {0};
    task *work = heightmap_task(engine, reader_of(bytes, size), (input){0}, name, &desc, &result);
    for (float before = 0; work && task_step(work); before = work->progress)
        assert_true(work->progress >= before);
    islet_task_finish(work, &map.error);
    map.world = result.world;
    map.range = result.elevation;
    map.remarks = result.note;
    assert_true(map.world || map.error.message[0]);
    return map;
}

opened_map open_map_file(islet_engine *engine, const char *path, islet_load_desc desc) {
    uint8_t *bytes;
    size_t size;
    islet_error error;
    assert_ok(file_read(&engine->memory, path, 1 << 30, &bytes, &size, &error), error);
    opened_map map = open_map_bytes(engine, bytes, size, path, desc);
    memory_free(bytes);
    return map;
}

int ground_top(const islet_world *world, int x, int z) {
    int top = (int)(world->heights[z * world->size.x + x] + 0.5f);
    assert_true(top == 0 || world_get(world, CELL(x, top - 1, z)) != AIR);
    return top;
}
