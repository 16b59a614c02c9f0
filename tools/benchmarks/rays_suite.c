#include "bench.h"
#include "embree_peer.h"
#include "plain_dda.h"

#include "base/hash.h"
#include "render/cpu/raster.h"
#include "render/raytrace/stream.h"
#include "world/ray.h"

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
    int method; /* Embree's */
    raster_camera camera;
    float *times; /* packet after packet */
} side;

static void trace(const side *self, ray_packet *rays) {
    if (self->embree) {
        embree_trace(self->embree, self->method,
                     (ray_arrays){(float *)rays->origin, (float *)rays->direction, rays->time,
                                  PACKET_RAYS, PACKET_RAYS, true});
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
                    camera.corner.raw[axis] +
                    camera.across.raw[axis] * (float)(left + PACKET_COLUMN(i)) +
                    camera.down.raw[axis] * (float)(band * PACKET_SIDE + PACKET_ROW(i));
                rays.time[i] = INFINITY;
            }
        trace(self, &rays);
        memcpy(self->times + (band * BENCH_WIDTH + left) * PACKET_SIDE, rays.time,
               sizeof rays.time);
    }
}

static raster_camera camera_for(const islet_world *world, int round) {
    vec3s size = cell_to_vec3(world->size);
    orbit_pose pose = {VEC3(size.x / 2, 0.12f * size.y, size.z / 2),
                       0.3f + 2 * PI * (float)round / VIEWS, glm_rad(35), 0.9f * size.x};
    islet_camera camera = camera_at(pose, DEFAULT_FOV);
    pinhole view = pinhole_for(&camera, BENCH_WIDTH, BENCH_HEIGHT);
    return raster_camera_for(&view, BENCH_WIDTH, BENCH_HEIGHT);
}

static void run_side(void *context, int round) {
    side *self = context;
    self->camera = camera_for(self->world, round);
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

/* Tries each of Embree's methods on a side, and leaves it with the quickest. */
static void choose_method(contender entrant, int *method) {
    int best = 0;
    double least = INFINITY;
    for (int i = 0; i < EMBREE_METHODS; i++) {
        *method = embree_methods[i];
        race(&entrant, 1, 3);
        if (entrant.median_ms < least) {
            least = entrant.median_ms;
            best = *method;
        }
    }
    *method = best;
}

static void compare_primary(const occupancy_tree *tree, const embree_peer *embree, job_queue *two) {
    const islet_world *world = tree->changes.world;
    job_queue *one = world->engine->jobs;
    int size = world->size.x;
    plain_grid plain = plain_grid_from(world);
    side sides[] = {{world, one, .tree = tree},
                    {world, one, .embree = embree},
                    {world, two, .tree = tree},
                    {world, one, .plain = &plain}};
    contender field[COUNT_OF(sides)];
    for (int i = 0; i < COUNT_OF(sides); i++) {
        sides[i].times = take(PIXELS, sizeof(float));
        field[i] = (contender){.run = run_side, &sides[i]};
    }
    choose_method(field[1], &sides[1].method);
    race(field, COUNT_OF(field), VIEWS);
    check_hits(&sides[0], &sides[3], "the plain walk");
    result("hit_share", size, check_hits(&sides[0], &sides[1], "Embree"));
    result("plain_dda_million_rays_a_second", size,
           PIXELS / 1e3 / PLAIN_THINNING / field[3].median_ms);
    result("embree_packet_width", size, sides[1].method);
    result("embree_million_rays_a_second", size, PIXELS / 1e3 / field[1].median_ms);
    result("million_rays_a_second", size, PIXELS / 1e3 / field[0].median_ms);
    result("two_threads_million_rays_a_second", size, PIXELS / 1e3 / field[2].median_ms);
    result("rays_vs_embree", size, field[1].median_ms / field[0].median_ms);
    for (int i = 0; i < COUNT_OF(sides); i++)
        memory_free(sides[i].times);
    memory_free(plain.solid);
}

/* ---- Scattered rays ---- */

enum { BATCH_RAYS = MAX_EMBREE_RAYS, BATCHES = 512, SCATTERED_RAYS = BATCH_RAYS * BATCHES };

typedef struct ray_batch {
    float origin[3][BATCH_RAYS], direction[3][BATCH_RAYS];
} ray_batch;

typedef struct scattering_side {
    const ray_batch *batches;
    const leap_map *leaps; /* or NULL, for Embree */
    const embree_peer *embree;
    int method;
    ray_stream *stream;
    float *times;
} scattering_side;

/* A normal plus a point of the unit sphere is cosine-distributed, as off a matt face. */
static vec3s matt_direction(vec3s normal, int number) {
    random_key chance = {.id = number};
    float height = random_range(chance, 0, -1, 1), angle = random_range(chance, 1, 0, 2 * PI);
    float level = sqrtf(1 - height * height);
    return glms_vec3_normalize(
        vec3_muladd(VEC3(level * cosf(angle), height, level * sinf(angle)), normal, 1.0001f));
}

/* The first bounce of a photograph: from where the pixels meet the land, in their order. */
static ray_batch *scatter_rays(const occupancy_tree *tree) {
    ray_batch *batches = take(BATCHES, sizeof *batches);
    raster_camera camera = camera_for(tree->changes.world, 0);
    for (int pixel = 0, count = 0; count < SCATTERED_RAYS; pixel = (pixel + 2) % PIXELS) {
        int x = pixel % BENCH_WIDTH, y = pixel / BENCH_WIDTH;
        vec3s toward = raster_ray(&camera, (float)x, (float)y), normal = {0};
        ray line = ray_from(camera.eye.raw, toward.raw);
        ray_hit hit;
        if (!ray_walk(&line, tree->changes.world->size, INFINITY, tree_empty_side, tree, &hit))
            continue;
        normal.raw[hit.axis] = toward.raw[hit.axis] < 0 ? 1 : -1;
        vec3s origin = vec3_muladd(vec3_muladd(camera.eye, toward, hit.time), normal, 0.01f);
        vec3s direction = matt_direction(normal, count);
        for (int i = 0; i < 3; i++) {
            batches[count / BATCH_RAYS].origin[i][count % BATCH_RAYS] = origin.raw[i];
            batches[count / BATCH_RAYS].direction[i][count % BATCH_RAYS] = direction.raw[i];
        }
        count++;
    }
    return batches;
}

static void trace_batch(const scattering_side *self, const ray_batch *batch, float *times) {
    ray_stream *stream = self->stream;
    stream->count = BATCH_RAYS;
    for (int i = 0; i < 3; i++) {
        memcpy(stream->origin[i], batch->origin[i], sizeof batch->origin[i]);
        memcpy(stream->direction[i], batch->direction[i], sizeof batch->direction[i]);
    }
    for (int i = 0; i < BATCH_RAYS; i++)
        stream->time[i] = INFINITY;
    KERNEL_FOR(self->leaps->changes.world->engine->cpu, trace_stream)(self->leaps, stream);
    for (int i = 0; i < BATCH_RAYS; i++)
        times[i] = stream->axis[i] < 0 ? 0 : stream->time[i];
}

static void run_scattering_side(void *context, int round) {
    (void)round;
    const scattering_side *self = context;
    for (int i = 0; i < BATCHES; i++) {
        const ray_batch *batch = &self->batches[i];
        float *times = self->times + i * BATCH_RAYS;
        if (self->leaps)
            trace_batch(self, batch, times);
        else
            embree_trace(self->embree, self->method,
                         (ray_arrays){(const float *)batch->origin, (const float *)batch->direction,
                                      times, BATCH_RAYS, BATCH_RAYS, false});
    }
}

static void compare_scattered(const occupancy_tree *tree, const embree_peer *embree) {
    int size = tree->changes.world->size.x, hits = 0, differing = 0;
    ray_batch *batches = scatter_rays(tree);
    leap_map *leaps = leap_map_create(tree->changes.world);
    if (!leaps || !leap_map_step(leaps, tree, INT32_MAX))
        give_up("not enough memory");
    scattering_side ours = {batches, leaps, .stream = take(1, sizeof(ray_stream)),
                            .times = take(SCATTERED_RAYS, sizeof(float))};
    scattering_side theirs = {batches, .embree = embree,
                              .times = take(SCATTERED_RAYS, sizeof(float))};
    contender field[] = {{.run = run_scattering_side, &ours},
                         {.run = run_scattering_side, &theirs}};
    choose_method(field[1], &theirs.method);
    race(field, COUNT_OF(field), VIEWS);
    for (int i = 0; i < SCATTERED_RAYS; i++) {
        hits += ours.times[i] > 0;
        differing += fabsf(ours.times[i] - theirs.times[i]) > 0.05f;
    }
    if (differing > SCATTERED_RAYS / 2000)
        give_up("Islet and Embree differ on %d of %d scattered rays", differing, SCATTERED_RAYS);
    result("scattered_hit_share", size, (double)hits / SCATTERED_RAYS);
    result("embree_scattered_packet_width", size, theirs.method);
    result("embree_million_scattered_a_second", size, SCATTERED_RAYS / 1e3 / field[1].median_ms);
    result("million_scattered_a_second", size, SCATTERED_RAYS / 1e3 / field[0].median_ms);
    result("scattered_rays_vs_embree", size, field[1].median_ms / field[0].median_ms);
    memory_free(ours.stream);
    memory_free(ours.times);
    memory_free(theirs.times);
    memory_free(batches);
    leap_map_destroy(leaps);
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
    compare_primary(tree, embree, two->jobs);
    compare_scattered(tree, embree);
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
