/* What a host program brings: its allocator, its generator, bytes in place of files, a progress bar
 * and text from other people. */
#include "support/support.h"

#include "base/os/file.h"

#include <pthread.h>
#include <stdlib.h>

/* ---- A generator ---- */

enum { COLOURS = 300 };

/* Solid, mixed and empty chunks. */
static int index_at(cell at) {
    int height = 40 + (at.x + 2 * at.z) % 17;
    return at.y >= height ? 0 : at.y < 32 ? 1 : 1 + (at.x * 7 + at.y + at.z / 5) % (COLOURS - 1);
}

static bool fill_hills(void *context, const int min[3], const int max[3], uint16_t *indices) {
    region box = {cell_from(min), cell_from(max)};
    FOR_EACH_CELL (at, box)
        *indices++ += (uint16_t)index_at(at);
    return !context || min[0] < *(int *)context;
}

static islet_generator_desc hills(void) {
    static islet_voxel colours[COLOURS];
    for (uint32_t i = 1; i < COLOURS; i++)
        colours[i] = (islet_voxel){.colour = 0xff000000u | i, .glow = (uint8_t)(i % 2)};
    islet_generator_desc desc = islet_generator_defaults();
    memcpy(desc.size, (int[]){70, 100, 45}, sizeof desc.size);
    desc.sea_level = 44;
    desc.palette = colours;
    desc.palette_count = COLOURS;
    desc.fill = fill_hills;
    return desc;
}

static void a_generator_gives_its_voxels_packed(void **state) {
    islet_generator_desc desc = hills();
    islet_error error;
    islet_world *world = islet_world_generate(*state, &desc, &error);
    assert_ok(world, error);
    int faults = 0;
    uint64_t solid = 0;
    FOR_EACH_CELL (at, world_region(world)) {
        islet_voxel found = islet_world_get(world, at.x, at.y, at.z),
                    wanted = desc.palette[index_at(at)];
        faults += found.colour != wanted.colour || found.glow != wanted.glow;
        solid += wanted.colour != 0;
    }
    for (int i = 0; i < world_chunk_count(world); i++)
        faults += chunk_is_unpacked(&world->chunks[i]);
    assert_int_equal(faults, 0);
    assert_int_equal(world_count_solid(world), solid);
    assert_int_equal(islet_world_sea_level(world), 44);
    islet_world_destroy(world);

    desc.context = &(int){32};
    assert_fails(islet_world_generate(*state, &desc, &error), error, ISLET_ERROR_CANCELLED,
                 "cancelled");
    desc = hills();
    desc.palette_count--;
    assert_fails(islet_world_generate(*state, &desc, &error), error, ISLET_ERROR_ARGUMENT,
                 "index 299");
    desc.palette = &(islet_voxel){.flags = 9};
    desc.palette_count = 1;
    assert_fails(islet_world_generate(*state, &desc, &error), error, ISLET_ERROR_ARGUMENT,
                 "voxel 0");
    desc = islet_generator_defaults();
    assert_fails(islet_world_generate(*state, &desc, &error), error, ISLET_ERROR_ARGUMENT,
                 "`fill`");
}

/* ---- Bytes ---- */

static void bytes_load_and_save_as_files_do(void **state) {
    islet_engine *engine = *state;
    islet_world *world = new_island(engine, 4, 48, 0);
    assert_true(islet_world_smooth(world, NULL));
    const char *names[] = {"a.islet", "a.vox", "a.png", "a.r16"};
    islet_error error;
    for (int i = 0; i < COUNT_OF(names); i++) {
        uint8_t *bytes;
        size_t size;
        assert_true(islet_world_export(world, names[i], NULL, NULL));
        assert_true(file_read(&engine->memory, names[i], SIZE_MAX / 2, &bytes, &size, NULL));
        islet_world *loaded =
            islet_world_load_bytes(engine, bytes, size, i == 3 ? "b.r16" : NULL, NULL, &error);
        assert_ok(loaded, error);
        assert_int_equal(islet_world_hash(loaded), hash_of_file(engine, names[i]));
        if (i == 0) {
            islet_bytes *saved = islet_world_save_bytes(world, NULL, NULL);
            assert_true(saved->size == size && memcmp(saved->data, bytes, size) == 0);
            islet_bytes_destroy(saved);
            assert_fails(islet_world_load_bytes(engine, bytes, size / 2, "half", NULL, &error),
                         error, ISLET_ERROR_CORRUPT, "half: truncated");
        }
        islet_world_destroy(loaded);
        memory_free(bytes);
    }
    assert_fails(islet_world_load_bytes(engine, NULL, 0, NULL, NULL, &error), error,
                 ISLET_ERROR_CORRUPT, "empty");
    assert_fails(islet_world_load_bytes(engine, NULL, 1, NULL, NULL, &error), error,
                 ISLET_ERROR_ARGUMENT, "NULL");
    assert_fails(islet_world_load_bytes(engine, "text", 4, NULL, NULL, &error), error,
                 ISLET_ERROR_CORRUPT, "kind of file");
    islet_world_destroy(world);
}

/* ---- Text from other people ---- */

static void lines_place_only_the_models_that_are_named(void **state) {
    islet_world *model = new_rubble(*state, 1, CELL(9, 9, 9), 5);
    islet_world *world = new_world(*state, CELL(32, 32, 32)),
                *twin = new_world(*state, world->size);
    assert_true(islet_world_export(model, "hut.islet", NULL, NULL));
    const char *lines = "add sphere 4 4 4 3 stone\nplace hut.islet 16 0 16";
    islet_error error;
    assert_fails(islet_world_apply_with(world, lines, NULL, &error), error, ISLET_ERROR_ARGUMENT,
                 "line:2: hut.islet: no model has this name");
    assert_int_equal(world_count_solid(world), 0);
    apply(twin, lines);
    file_remove("hut.islet");
    islet_named_model models[] = {{"other", twin}, {"hut.islet", model}};
    islet_apply_desc desc = islet_apply_defaults();
    desc.model_count = COUNT_OF(models);
    assert_fails(islet_world_apply_with(world, lines, &desc, &error), error, ISLET_ERROR_ARGUMENT,
                 "`models`");
    desc.models = models;
    assert_fails(islet_world_apply_with(twin, lines, &desc, &error), error, ISLET_ERROR_ARGUMENT,
                 "model 0");
    assert_ok(islet_world_apply_with(world, lines, &desc, &error), error);
    assert_int_equal(islet_world_hash(world), islet_world_hash(twin));
    islet_world_destroy(model);
    islet_world_destroy(world);
    islet_world_destroy(twin);
}

/* ---- The long calls ---- */

typedef struct long_call {
    const char *name; /* for an export, that of its file */
    bool (*run)(const struct long_call *call, islet_world *world, islet_progress progress,
                islet_error *error);
} long_call;

static bool was_made(islet_world *world) {
    bool made = world != NULL;
    islet_world_destroy(world);
    return made;
}

static bool generate(const long_call *call, islet_world *world, islet_progress progress,
                     islet_error *error) {
    islet_terrain_desc desc;
    assert_true(islet_terrain_parse(call->name, &desc, NULL));
    desc.progress = progress;
    return was_made(islet_terrain_generate(world->engine, &desc, error));
}

static bool generate_own(const long_call *call, islet_world *world, islet_progress progress,
                         islet_error *error) {
    islet_generator_desc desc = hills();
    desc.progress = progress;
    return was_made(islet_world_generate(world->engine, &desc, error));
}

static bool smooth(const long_call *call, islet_world *world, islet_progress progress,
                   islet_error *error) {
    return islet_world_smooth_with(world, &progress, error);
}

static bool save_and_load(const long_call *call, islet_world *world, islet_progress progress,
                          islet_error *error) {
    bool is_loading = strcmp(call->name, "load") == 0;
    islet_load_desc desc = islet_load_defaults();
    desc.progress = progress;
    islet_bytes *saved = islet_world_save_bytes(world, is_loading ? NULL : &progress, error);
    bool done =
        saved && (!is_loading || was_made(islet_world_load_bytes(world->engine, saved->data,
                                                                 saved->size, NULL, &desc, error)));
    islet_bytes_destroy(saved);
    return done;
}

static bool load_file(const long_call *call, islet_world *world, islet_progress progress,
                      islet_error *error) {
    islet_load_desc desc = islet_load_defaults();
    desc.progress = progress;
    return was_made(islet_world_load(world->engine, call->name, &desc, error));
}

static bool mesh(const long_call *call, islet_world *world, islet_progress progress,
                 islet_error *error) {
    islet_export_desc desc = islet_export_defaults();
    desc.progress = progress;
    islet_mesh *made = islet_mesh_create(world, &desc, error);
    bool done = made != NULL;
    islet_mesh_destroy(made);
    return done;
}

static bool export(const long_call *call, islet_world *world, islet_progress progress,
                   islet_error *error) {
    islet_export_desc desc = islet_export_defaults();
    desc.progress = progress;
    return islet_world_export(world, call->name, &desc, error);
}

static bool apply_lines(const long_call *call, islet_world *world, islet_progress progress,
                        islet_error *error) {
    islet_apply_desc desc = islet_apply_defaults();
    desc.progress = progress;
    return islet_world_apply_with(world, call->name, &desc, error);
}

static const long_call long_calls[] = {
    {"1-arches-s32", generate},
    {"own", generate_own},
    {"smooth", smooth},
    {"save", save_and_load},
    {"load", save_and_load},
    {"mesh", mesh},
    {"b.islet", export},
    {"b.vox", export},
    {"b.glb", export},
    {"b.obj", export},
    {"b.ply", export},
    {"b.stl", export},
    {"b.png", export},
    {"b.png", load_file},
    {"add box 20 0 20 22 30 22 stone\nblast 21 20 21 3\nadd sphere 9 9 9 4 lava", apply_lines},
};

typedef struct progress_bar {
    pthread_t thread;
    int reports, limit, faults;
    float done;
} progress_bar;

static bool show_progress(void *context, float done) {
    progress_bar *bar = context;
    bar->faults += !(done >= bar->done && done <= 1) || bar->reports > bar->limit ||
                   !pthread_equal(bar->thread, pthread_self());
    bar->done = done;
    return bar->reports++ < bar->limit;
}

static void a_long_call_cancelled_at_any_report_leaves_nothing(void **state) {
    islet_engine *engine = *state;
    for (const long_call *call = long_calls; call < long_calls + COUNT_OF(long_calls); call++) {
        progress_bar bar = {0};
        bool done = false;
        for (int limit = 0; !done; limit += 1 + limit / 3) {
            size_t bytes = engine->memory.bytes;
            int files = count_matching("*");
            islet_world *world = new_island(engine, 2, 40, 0);
            islet_error error;
            bar = (progress_bar){.thread = pthread_self(), .limit = limit};
            done = call->run(call, world, (islet_progress){show_progress, &bar}, &error);
            islet_world_destroy(world);
            assert_int_equal(bar.faults, 0);
            assert_int_equal(done, bar.reports <= limit);
            assert_ok(done || error.status == ISLET_ERROR_CANCELLED, error);
            assert_true(done || count_matching("*") == files);
            assert_int_equal(engine->memory.bytes, bytes);
        }
        assert_true(bar.reports > 0);
    }
}

/* ---- The allocator ---- */

typedef struct ledger {
    atomic_long bytes, blocks_left;
} ledger;

static void *take_block(void *context, size_t bytes) {
    ledger *book = context;
    if (book->blocks_left-- <= 0)
        return NULL;
    book->bytes += (long)bytes;
    return malloc(bytes);
}

static void return_block(void *context, void *block, size_t bytes) {
    ((ledger *)context)->bytes -= (long)bytes;
    free(block);
}

static void a_hosts_allocator_gets_every_block_back_wherever_it_runs_out(void **state) {
    ledger book = {0};
    islet_engine_desc desc = islet_engine_defaults();
    desc.threads = 2;
    desc.allocate = take_block;
    desc.context = &book;
    islet_error error;
    assert_fails(islet_engine_create_with(&desc, &error), error, ISLET_ERROR_ARGUMENT, "`release`");
    desc.release = return_block;
    islet_engine *engine = NULL;
    for (long allowed = 0; !engine; allowed++) {
        assert_int_equal(book.bytes, 0);
        book.blocks_left = allowed;
        engine = islet_engine_create_with(&desc, NULL);
    }
    for (const long_call *call = long_calls; call->run != export; call++) {
        bool done = false;
        for (long allowed = 0; !done; allowed += 1 + allowed / 4) {
            book.blocks_left = INT32_MAX;
            islet_world *world = new_island(engine, 2, 40, 0);
            assert_true((size_t)book.bytes > engine->memory.bytes);
            book.blocks_left = allowed;
            done = call->run(call, world, (islet_progress){0}, &error);
            assert_ok(done || error.status == ISLET_ERROR_MEMORY, error);
            islet_world_destroy(world);
        }
    }
    islet_engine_destroy(engine);
    assert_int_equal(book.bytes, 0);
}

static void a_memory_limit_holds_and_the_version_is_the_headers(void **state) {
    islet_engine_desc desc = islet_engine_defaults();
    desc.threads = 1;
    desc.memory_limit = 1 << 20;
    islet_engine *engine = islet_engine_create_with(&desc, NULL);
    islet_error error;
    assert_fails(islet_world_create(engine, (int[]){4096, 1024, 4096}, &error), error,
                 ISLET_ERROR_MEMORY, "memory");
    assert_true(was_made(islet_world_create(engine, (int[]){64, 64, 64}, NULL)));
    end_engine(engine);
    assert_string_equal(islet_version(), ISLET_VERSION);
}

int main(void) {
    enter_scratch_folder();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_generator_gives_its_voxels_packed),
        cmocka_unit_test(bytes_load_and_save_as_files_do),
        cmocka_unit_test(lines_place_only_the_models_that_are_named),
        cmocka_unit_test(a_long_call_cancelled_at_any_report_leaves_nothing),
        cmocka_unit_test(a_hosts_allocator_gets_every_block_back_wherever_it_runs_out),
        cmocka_unit_test(a_memory_limit_holds_and_the_version_is_the_headers),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
