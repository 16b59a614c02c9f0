/* Builds a mesh that keeps its counts and drops all else, so they are those of the one drawn. */
#include "mesh/mesh_count.h"

#include "mesh/block_mesh.h"
#include "mesh/smooth_mesh.h"

/* A few milliseconds' worth for one thread. */
enum { CHUNKS_PER_STEP = 64 };

typedef struct counting {
    const islet_world *world;
    islet_surface surface;
    uint64_t *triangles;
    block_mesh *blocks; /* one of these two is made */
    smooth_mesh *smooth;
} counting;

static bool create_mesh(task *work) {
    counting *self = work->context;
    if (self->surface == ISLET_SURFACE_BLOCKS)
        self->blocks = block_mesh_create(self->world);
    else
        self->smooth = smooth_mesh_create(self->world, self->surface);
    if (self->blocks)
        self->blocks->counts_only = true;
    if (self->smooth)
        self->smooth->counts_only = true;
    return self->blocks || self->smooth || fail_memory(&work->error, "counting triangles");
}

static bool count_chunks(task *work) {
    const counting *self = work->context;
    int limit = CHUNKS_PER_STEP * jobs_thread_count(work->engine->jobs);
    if (!(self->blocks ? block_mesh_step(self->blocks, limit)
                       : smooth_mesh_step(self->smooth, limit)))
        return fail_memory(&work->error, "counting triangles");
    *self->triangles = self->blocks ? 2 * self->blocks->quad_count : self->smooth->triangle_count;
    const dirty_list *left = self->blocks ? &self->blocks->changes : &self->smooth->changes;
    if (!dirty_list_is_empty(left))
        task_continue(work, dirty_list_progress(left));
    return true;
}

static void release(void *context) {
    counting *self = context;
    block_mesh_destroy(self->blocks);
    smooth_mesh_destroy(self->smooth);
}

task *mesh_count_task(const islet_world *world, islet_surface surface, uint64_t *triangles) {
    static const task_stage stages[] = {{create_mesh, 0}, {count_chunks, 1}, {0}};
    counting start = {.world = world, .surface = surface};
    start.triangles = triangles;
    return task_create(world->engine, stages, &start, sizeof start, release);
}
