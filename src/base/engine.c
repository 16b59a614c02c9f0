/* Creating and destroying the engine. */
#include "base/engine.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "base/os/system.h"

const char *islet_version(void) {
    return ISLET_VERSION;
}

islet_engine_desc islet_engine_defaults(void) {
    return (islet_engine_desc){0};
}

static bool check_desc(const islet_engine_desc *desc, islet_error *error) {
    if (desc->threads < 0 || desc->threads > ISLET_MAX_THREADS)
        return fail(error, ISLET_ERROR_LIMIT, "%d threads is outside 0 to %d", desc->threads,
                    ISLET_MAX_THREADS);
    return !desc->allocate == !desc->release ||
           fail(error, ISLET_ERROR_ARGUMENT, "an allocator needs both `allocate` and `release`");
}

static allocator allocator_for(const islet_engine_desc *desc) {
    allocator memory;
    allocator_init(&memory, desc->memory_limit > 0 ? desc->memory_limit : system_memory_bytes());
    if (desc->allocate) {
        memory.allocate = desc->allocate;
        memory.release = desc->release;
        memory.context = desc->context;
    }
    return memory;
}

/* The engine holds the counts, so its own block is the one that is not counted. */
islet_engine *islet_engine_create_with(const islet_engine_desc *desc, islet_error *error) {
    if (!check_desc(desc, error))
        return NULL;
    int threads =
        desc->threads > 0 ? desc->threads : min_int(system_core_count(), ISLET_MAX_THREADS);
    allocator memory = allocator_for(desc);
    islet_engine *engine = memory.allocate(memory.context, sizeof *engine);
    if (engine) {
        *engine =
            (islet_engine){.memory = memory, .cpu = cpu_detect(), .entropy = system_entropy()};
        engine->jobs = jobs_create(&engine->memory, threads);
        if (engine->jobs)
            return engine;
    }
    islet_engine_destroy(engine);
    fail_memory(error, "the engine");
    return NULL;
}

islet_engine *islet_engine_create(int threads, islet_error *error) {
    return islet_engine_create_with(&(islet_engine_desc){.threads = threads}, error);
}

uint64_t engine_new_id(islet_engine *engine) {
    return hash_add(engine->entropy, engine->ids_made++) | 1;
}

void islet_engine_destroy(islet_engine *engine) {
    if (!engine)
        return;
    jobs_destroy(engine->jobs);
    engine->memory.release(engine->memory.context, engine, sizeof *engine);
}
