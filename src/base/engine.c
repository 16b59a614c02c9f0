/* Creating and destroying the engine. */
#include "base/engine.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/os/system.h"

#include <stdlib.h>

islet_engine *islet_engine_create(int threads, islet_error *error) {
    if (threads < 0 || threads > ISLET_MAX_THREADS) {
        error_set(error, ISLET_ERROR_LIMIT, "%d threads is outside 0 to %d", threads,
                  ISLET_MAX_THREADS);
        return NULL;
    }
    if (threads == 0)
        threads = min_int(system_core_count(), ISLET_MAX_THREADS);
    islet_engine *engine = malloc(sizeof *engine);
    if (engine) {
        allocator_init(&engine->memory, system_memory_bytes());
        engine->entropy = system_entropy();
        atomic_init(&engine->worlds_made, 0);
        engine->cpu = cpu_detect();
        engine->jobs = jobs_create(&engine->memory, threads);
        if (engine->jobs)
            return engine;
    }
    free(engine);
    fail_memory(error, "the engine");
    return NULL;
}

void islet_engine_destroy(islet_engine *engine) {
    if (!engine)
        return;
    jobs_destroy(engine->jobs);
    free(engine);
}
