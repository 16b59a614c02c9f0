#include "bench.h"
#include "embree_peer.h"
#include "plain_dda.h"

#include "render/cpu/raster.h"

#include <string.h>

enum { PIXELS = BENCH_WIDTH * BENCH_HEIGHT, BANDS = BENCH_HEIGHT / PACKET_SIDE, VIEWS = 9 };

/* The plain walk is so slow that it takes only one band in this many. */
enum { PLAIN_THINNING = 30 };

typedef struct side {
    const islet_world *world;
    job_queue *jobs;
    const occupancy_tree *tree; /* one of these three */
    const embree_peer *embree;
    const plain_grid *plain;
    raster_camera camera;
    float *times; /* packet after packet */
} side;

static void trace(const side *self, ray_packet *rays) {
    if (self->embree) {
        embree_trace(self->embree, rays);
    } else if (self->plain) {
        plain_trace(self->plain, rays);
    } else {
        KERNEL_FOR(self->world->engine->cpu, trace_packet)(self->tree, rays);
        for (int i = 0; i < PACKET_RAYS; i++)
            rays->time[i] = rays->axis[i] < 0 ? 0 : rays->time[i];
    }
}

static void trace_band(void *context, int band, int worker) {
    (void)worker;
    const side *self = context;
    raster_camera camera = self->camera;
    ray_packet rays;
    for (int left = 0; left < BENCH_WIDTH && !(self->plain && band % PLAIN_THINNING);
         left += PACKET_SIDE) {
        for (int axis = 0; axis < 3; axis++)
            for (int i = 0; i < PACKET_RAYS; i++) {
                rays.origin[axis][i] = camera.eye.raw[axis];
                rays.direction[axis][i] =
                    camera.corner.raw[axis] + camera.across.raw[axis] * (float)(left + (i & 3)) +
                    camera.down.raw[axis] * (float)(band * PACKET_SIDE + (i >> 2));
                rays.time[i] = INFINITY;
            }
        trace(self, &rays);
        memcpy(self->times + (band * BENCH_WIDTH + left) * PACKET_SIDE, rays.time,
               sizeof rays.time);
    }
}

static void run_side(void *context, int round) {
    side *self = context;
    vec3s size = cell_to_vec3(self->world->size);
    orbit_pose pose = {VEC3(size.x / 2, 0.12f * size.y, size.z / 2),
                       0.3f + 2 * PI * (float)round / VIEWS, glm_rad(35), 0.9f * size.x};
    islet_camera camera = camera_at(pose, DEFAULT_FOV);
    pinhole view = pinhole_for(&camera, BENCH_WIDTH, BENCH_HEIGHT);
    self->camera = raster_camera_for(&view, BENCH_WIDTH, BENCH_HEIGHT);
    parallel_for(self->jobs, BANDS, trace_band, self);
}

/* Rays that graze an edge may fall either way. Returns the share of rays that hit. */
static double check_hits(const side *ours, const side *theirs, const char *name) {
    int rays = 0, hits = 0, differing = 0;
    for (int i = 0; i < PIXELS; i++)
        if (!theirs->plain || i / (BENCH_WIDTH * PACKET_SIDE) % PLAIN_THINNING == 0) {
            rays++;
            hits += ours->times[i] > 0;
            differing += fabsf(ours->times[i] - theirs->times[i]) > 0.05f;
        }
    if (differing > rays / (theirs->plain ? 100 : 2000))
        give_up("Islet and %s differ on %d of %d rays", name, differing, rays);
    return (double)hits / rays;
}

static void compare_tracers(islet_engine *one, islet_engine *two, int size) {
    size_t before = one->memory.bytes;
    islet_world *world = bench_world(one, size);
    size_t world_bytes = one->memory.bytes - before;
    occupancy_tree *tree = tree_create(world);
    if (!tree || !tree_step(tree, INT32_MAX))
        give_up("not enough memory");
    result("tree_share_of_world_memory", size,
           (double)(one->memory.bytes - before - world_bytes) / (double)world_bytes);
    embree_peer *embree = embree_create(world);
    plain_grid plain = plain_grid_from(world);
    side sides[] = {{world, one->jobs, .tree = tree},
                    {world, one->jobs, .embree = embree},
                    {world, two->jobs, .tree = tree},
                    {world, one->jobs, .plain = &plain}};
    contender field[COUNT_OF(sides)];
    for (int i = 0; i < COUNT_OF(sides); i++) {
        sides[i].times = take(PIXELS, sizeof(float));
        field[i] = (contender){.run = run_side, &sides[i]};
    }
    race(field, COUNT_OF(field), VIEWS);
    check_hits(&sides[0], &sides[3], "the plain walk");
    result("hit_share", size, check_hits(&sides[0], &sides[1], "Embree"));
    result("plain_dda_million_rays_a_second", size,
           PIXELS / 1e3 / PLAIN_THINNING / field[3].median_ms);
    result("embree_million_rays_a_second", size, PIXELS / 1e3 / field[1].median_ms);
    result("million_rays_a_second", size, PIXELS / 1e3 / field[0].median_ms);
    result("two_threads_million_rays_a_second", size, PIXELS / 1e3 / field[2].median_ms);
    result("rays_vs_embree", size, field[1].median_ms / field[0].median_ms);
    for (int i = 0; i < COUNT_OF(sides); i++)
        memory_free(sides[i].times);
    memory_free(plain.solid);
    embree_destroy(embree);
    tree_destroy(tree);
    islet_world_destroy(world);
}

void suite_rays(void) {
    islet_engine *one = bench_engine(1), *two = bench_engine(2);
    compare_tracers(one, two, 128);
    compare_tracers(one, two, 1024);
    islet_engine_destroy(one);
    islet_engine_destroy(two);
}
