#include "terrain/smoothing.h"

#include "base/error.h"
#include "terrain/description.h"
#include "terrain/heights.h"

enum { CHUNKS_PER_WORKER_STEP = 24, CARVED_CHUNKS_PER_WORKER_STEP = 4 };

typedef struct tracer {
    crossing_list *scratch;
    islet_error error;
    bool failed;
} tracer;

/* The heights come first; then the crossings, a few chunks at a time. */
struct smoother {
    islet_world *world;
    height_field heights; /* of a generated world */
    relief imported;      /* of one from a heightmap */
    tracer *tracers;      /* one for each worker */
    int workers;
    int chunks, chunks_done;
};

static bool find_origin(const islet_world *world, islet_terrain_desc *desc) {
    return islet_terrain_parse(world->code, desc, NULL) && desc->kind != ISLET_TERRAIN_EMPTY &&
           desc->size == world->size.x && desc->size == world->size.z &&
           terrain_height(desc) == world->size.y;
}

static bool start_tracers(smoother *job) {
    islet_engine *engine = job->world->engine;
    job->chunks = world_chunk_count(job->world);
    job->tracers = NEW_ARRAY(&engine->memory, tracer, jobs_thread_count(engine->jobs));
    if (!job->tracers)
        return false;
    job->workers = jobs_thread_count(engine->jobs);
    for (tracer *one = job->tracers; one < job->tracers + job->workers; one++) {
        one->scratch = memory_alloc(&engine->memory, 1, crossing_list_bytes(MAX_CROSSINGS));
        if (!one->scratch)
            return false;
    }
    return true;
}

static bool start_tracing(smoother *job) {
    const islet_world *world = job->world;
    job->imported = (relief){world->heights, world->size.x, world->size.z, world->size.x};
    if (world->heights)
        return start_tracers(job);
    islet_terrain_desc desc;
    return !find_origin(world, &desc) ||
           (start_tracers(job) && heights_start(&job->heights, world->engine, &desc));
}

static float heights_done(const smoother *job) {
    return job->imported.heights ? 1 : heights_progress(&job->heights);
}

smoother *smoother_start(islet_world *world, islet_error *error) {
    smoother *job = NEW(&world->engine->memory, smoother);
    if (job) {
        job->world = world;
        if (world->is_smooth || start_tracing(job))
            return job;
    }
    smoother_destroy(job);
    fail_memory(error, "the smooth surface");
    return NULL;
}

static void trace_chunk(void *context, int item, int worker) {
    smoother *job = context;
    tracer *own = &job->tracers[worker];
    field source =
        job->imported.heights ? heightfield_as_field(&job->imported) : heights_field(&job->heights);
    cell position = world_chunk_position(job->world, job->chunks_done + item);
    if (!own->failed)
        own->failed = !field_trace_chunk(&source, job->world, position, own->scratch, &own->error);
}

static bool trace_chunks(smoother *job, islet_error *error) {
    int each = job->heights.isle ? CARVED_CHUNKS_PER_WORKER_STEP : CHUNKS_PER_WORKER_STEP;
    int chunks = min_int(each * job->workers, job->chunks - job->chunks_done);
    parallel_for(job->world->engine->jobs, chunks, trace_chunk, job);
    for (const tracer *one = job->tracers; one < job->tracers + job->workers; one++)
        if (one->failed)
            return fail(error, one->error.status, "%s", one->error.message);
    job->chunks_done += chunks;
    return true;
}

bool smoother_step(smoother *job, islet_error *error) {
    islet_world *world = job->world;
    if (world->is_smooth)
        return true;
    if (job->chunks_done == job->chunks) {
        world->is_smooth = true;
        memory_free(world->heights);
        world->heights = NULL;
        world_touch(world, world_region(world));
    } else if (heights_done(job) < 1) {
        heights_step(&job->heights);
    } else {
        return trace_chunks(job, error);
    }
    return true;
}

float smoother_progress(const smoother *job) {
    if (job->world->is_smooth)
        return 1;
    if (job->chunks == 0)
        return 0;
    return 0.1f * heights_done(job) + 0.89f * (float)job->chunks_done / (float)job->chunks;
}

void smoother_destroy(smoother *job) {
    if (!job)
        return;
    for (int i = 0; i < job->workers; i++)
        memory_free(job->tracers[i].scratch);
    memory_free(job->tracers);
    heights_free(&job->heights);
    memory_free(job);
}

bool islet_world_smooth(islet_world *world, islet_error *error) {
    smoother *job = smoother_start(world, error);
    bool working = job != NULL;
    while (working && smoother_progress(job) < 1)
        working = smoother_step(job, error);
    smoother_destroy(job);
    return working;
}
