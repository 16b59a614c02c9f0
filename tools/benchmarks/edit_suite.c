#include "bench.h"

#include "base/hash.h"
#include "base/os/system.h"
#include "edit/undo.h"
#include "platform/headless.h"
#include "render/gl/gl_renderer.h"
#include "sim/blast.h"
#include "viewer/benchmark.h"
#include "viewer/display.h"

#include <limits.h>
#include <string.h>

enum { ROUNDS = 301, EDITS = 10000, EDITS_A_FRAME = 100, WIDTH = 320, HEIGHT = 180 };

/* A world with all that the viewer keeps beside it. */
typedef struct site {
    islet_world *world;
    int ground; /* the side of the square that has any */
    islet_scene *scene;
    history *past;
    collapse *after;
    islet_error error;
    float ms[ROUNDS];
} site;

static void site_adopt(site *self, islet_world *world) {
    self->world = world;
    self->ground = world->size.x;
    self->scene = islet_scene_create(self->world, &self->error);
    require(self->scene && scene_update(self->scene, NEEDS_MESH, &self->error), &self->error);
    self->past = islet_history_create(self->world, 0, NULL);
    self->after = collapse_create(self->world);
    if (!self->past || !self->after)
        give_up("not enough memory");
}

static void site_open(site *self, islet_engine *engine, int size) {
    site_adopt(self, bench_world(engine, size));
}

static void site_close(site *self) {
    collapse_destroy(self->after);
    islet_history_destroy(self->past);
    islet_scene_destroy(self->scene);
    islet_world_destroy(self->world);
}

/* On the surface, where it stands at least `lowest` high. */
static sphere ball_on_ground(const site *self, int number, int lowest, float radius) {
    for (int attempt = 0;; attempt += 2) {
        random_key chance = {1, 0, number};
        float x = random_range(chance, attempt, 0, (float)self->ground);
        float z = random_range(chance, attempt + 1, 0, (float)self->ground);
        int top = world_column_top(self->world, (int)x, (int)z);
        if (top >= lowest)
            return (sphere){{x, (float)top, z}, radius};
    }
}

/* Timed from the impact, through the undo copies and the whole search, to the new mesh. Then
 * undone, so that each round meets whole ground. */
static void time_blast(site *self, int round) {
    islet_error *error = &self->error;
    sphere where = ball_on_ground(self, round, self->world->sea_level + 2, 8);
    double start = system_seconds();
    islet_history_begin(self->past);
    require(blast(self->world, where, self->after, error), error);
    while (self->after->phase == PHASE_SEARCH && !collapse_is_still(self->after))
        require(collapse_tick(self->after, error), error);
    require(scene_update(self->scene, NEEDS_MESH, error), error);
    self->ms[round] = (float)(1000 * (system_seconds() - start));
    require(collapse_finish(self->after, error), error);
    islet_history_undo(self->past);
    require(scene_update(self->scene, NEEDS_MESH, error), error);
}

static float time_full_mesh(const site *self) {
    double start = system_seconds();
    self->scene->meshes->changes.revision = 0;
    if (!scene_update(self->scene, NEEDS_MESH, NULL))
        give_up("not enough memory");
    return (float)(1000 * (system_seconds() - start));
}

static void compare_blasts(void) {
    islet_engine *engine = bench_engine(1);
    site small, large, largest;
    site_open(&small, engine, 128);
    site_open(&large, engine, 1024);
    site_open(&largest, engine, 4096);
    float mesh_ms[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        mesh_ms[round] = time_full_mesh(&small);
        time_blast(&largest, round);
        time_blast(&large, round);
        time_blast(&small, round);
    }
    percentiles mesh = percentiles_of(mesh_ms, ROUNDS);
    percentiles near = percentiles_of(small.ms, ROUNDS), far = percentiles_of(large.ms, ROUNDS);
    percentiles farthest = percentiles_of(largest.ms, ROUNDS);
    result("full_mesh_ms", 128, mesh.p50);
    result("blast_ms", 128, near.p50);
    result("blast_ms", 1024, far.p50);
    result("blast_p99_ms", 1024, far.p99);
    result("blast_ms", 4096, farthest.p50);
    result("blast_p99_ms", 4096, farthest.p99);
    result("blast_vs_full_mesh", 0, mesh.p50 / near.p50);
    result("blast_cost_1024_over", 128, far.p50 / near.p50);
    result("blast_cost_4096_over", 128, farthest.p50 / near.p50);
    site_close(&small);
    site_close(&large);
    site_close(&largest);
    islet_engine_destroy(engine);
}

/* ---- The same blast in worlds of two sizes ---- */

/* The default island, in a corner of a world of this size. An island that is itself larger has
 * deeper ground and more trees, which makes its blasts more work. */
static void site_open_padded(site *self, islet_engine *engine, int size) {
    islet_world *island = bench_world(engine, 128);
    islet_world *world = world_create(engine, CELL(size, 256, size), &self->error);
    require(world, &self->error);
    world->sea_level = island->sea_level;
    FOR_EACH_CELL (position, world_chunk_grid(island))
        if (!chunk_copy(&world->chunks[world_chunk_index(world, position)],
                        world_chunk(island, position), &engine->memory))
            give_up("not enough memory");
    world_mark_all_dirty(world);
    site_adopt(self, world);
    self->ground = island->size.x;
    islet_world_destroy(island);
}

static void compare_sizes(void) {
    islet_engine *engine = bench_engine(1);
    site small, large;
    site_open_padded(&small, engine, 128);
    site_open_padded(&large, engine, 4096);
    for (int round = 0; round < ROUNDS; round++) {
        time_blast(round % 2 ? &small : &large, round);
        time_blast(round % 2 ? &large : &small, round);
    }
    result("same_blast_4096_over", 128,
           percentiles_of(large.ms, ROUNDS).p50 / percentiles_of(small.ms, ROUNDS).p50);
    site_close(&small);
    site_close(&large);
    islet_engine_destroy(engine);
}

/* ---- Ten thousand edits ---- */

static void edit_at_random(site *self, int number) {
    random_key chance = {2, 0, number};
    sphere where = ball_on_ground(self, number, 0, random_range(chance, 0, 1, 5));
    int kind = (int)random_range(chance, 1, 0, 5);
    static const islet_edit_mode modes[] = {ISLET_ADD, ISLET_ADD, ISLET_CARVE, ISLET_PAINT};
    uint32_t colour = hash_at(2, 1, number % 400, 0);
    islet_history_begin(self->past);
    require(kind < COUNT_OF(modes) ? brush_apply(self->world, modes[kind], where,
                                                 plain_colour(colour), self->after, &self->error)
                                   : blast(self->world, where, self->after, &self->error),
            &self->error);
    require(collapse_finish(self->after, &self->error), &self->error);
}

static void draw(islet_renderer *renderer, islet_scene *scene, uint32_t *pixels) {
    islet_error error;
    islet_frame frame = islet_frame_defaults(scene->world, WIDTH, HEIGHT);
    frame.antialias = false;
    require(islet_render(renderer, scene, &frame, pixels, &error), &error);
}

static void compare_with_fresh(site *self, islet_renderer *used, islet_renderer *fresh) {
    static uint32_t pixels[2][WIDTH * HEIGHT];
    islet_scene *scene = islet_scene_create(self->world, &self->error);
    require(scene && fresh, &self->error);
    draw(used, self->scene, pixels[0]);
    draw(fresh, scene, pixels[1]);
    if (memcmp(pixels[0], pixels[1], sizeof pixels[0]) != 0)
        give_up("after %d edits, %s differs from a fresh build", EDITS, used->ops->name);
    islet_renderer_destroy(fresh);
    islet_scene_destroy(scene);
}

/* Each step undone must give the hash of an earlier moment. An edit that changed nothing made no
 * step, and so may lie between. */
static int undo_all(site *self, const uint64_t *hashes) {
    int steps = 0;
    for (int moment = EDITS; islet_history_undo(self->past); steps++) {
        uint64_t hash = islet_world_hash(self->world), later = hashes[moment];
        while (moment > 0 && hashes[moment] == later && hash != later)
            moment--;
        if (hashes[moment] != hash)
            give_up("undoing step %d did not restore the world", steps + 1);
    }
    return steps;
}

static double buffer_over_mesh(islet_renderer *gl) {
    const gl_terrain *terrain = &as_gl(gl)->passes.terrain;
    size_t vertices = 0;
    FOR_EACH_CELL (position, world_chunk_grid(terrain->cache->tree.world))
        vertices += mesh_cache_get(terrain->cache, (octree_node){position, 0}).vertex_count;
    return terrain->capacity * (double)POOL_UNIT / (double)(vertices * sizeof(block_vertex));
}

static void soak(islet_engine *engine, islet_gl_loader loader) {
    static uint64_t hashes[EDITS + 1];
    static uint32_t pixels[WIDTH * HEIGHT];
    site place;
    site_open(&place, engine, 128);
    islet_renderer *all[RENDERER_KINDS];
    for (renderer_kind kind = RENDERER_GL; kind < RENDERER_KINDS; kind++)
        require((all[kind] = renderer_create(engine, kind, loader, &place.error)), &place.error);
    hashes[0] = islet_world_hash(place.world);
    for (int number = 1; number <= EDITS; number++) {
        edit_at_random(&place, number);
        hashes[number] = islet_world_hash(place.world);
        for (int kind = RENDERER_GL; number % EDITS_A_FRAME == 0 && kind < RENDERER_KINDS; kind++)
            draw(all[kind], place.scene, pixels);
    }
    result("vertex_buffer_over_mesh", 128, buffer_over_mesh(all[RENDERER_GL]));
    for (renderer_kind kind = RENDERER_GL; kind < RENDERER_KINDS; kind++) {
        compare_with_fresh(&place, all[kind], renderer_create(engine, kind, loader, &place.error));
        islet_renderer_destroy(all[kind]);
    }
    result("edits_matching_fresh_builds", 128, EDITS);
    result("steps_undone", 128, undo_all(&place, hashes));
    site_close(&place);
}

void suite_edit(void) {
    compare_blasts();
    compare_sizes();
    islet_error error;
    islet_engine *engine = bench_engine(2);
    headless *context = headless_open(&engine->memory, &error);
    require(context, &error);
    soak(engine, headless_loader(context));
    headless_close(context);
    islet_engine_destroy(engine);
}
