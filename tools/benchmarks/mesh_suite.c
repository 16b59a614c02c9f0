#include "bench.h"
#include "stb_mesher.h"

#include "mesh/block_mesh.h"
#include "viewer/document.h"
#include "world/world.h"

#include <limits.h>

static block_mesh *mesh_whole(const islet_world *world) {
    block_mesh *mesh = block_mesh_create(world);
    if (!mesh || !block_mesh_step(mesh, INT_MAX))
        give_up("not enough memory");
    return mesh;
}

/* Every chunk again, into memory that is already there, as the peer's is. */
static void run_again(void *context, int round) {
    (void)round;
    block_mesh *mesh = context;
    mesh->changes.revision = 0;
    if (!block_mesh_step(mesh, INT_MAX))
        give_up("not enough memory");
}

/* With allocating, the first touch of each page, and freeing. */
static void run_from_nothing(void *world, int round) {
    (void)round;
    block_mesh_destroy(mesh_whole(world));
}

static uint64_t marks(const block_mesh *mesh) {
    uint64_t sum = 0;
    for (const chunk_mesh *part = mesh->chunks; part < mesh->chunks + mesh->changes.count; part++)
        for (uint32_t i = 0; i < chunk_quad_count(part); i++) {
            region covered = quad_region(&part->quads[i]);
            FOR_EACH_CELL (corner, covered)
                sum += face_mark(corner, quad_face(&part->quads[i]));
        }
    return sum;
}

static void compare_meshers(islet_engine *one, islet_engine *two, int size, int rounds) {
    islet_world *world = bench_world(one, size), *shared_world = bench_world(two, size);
    block_mesh *mesh = mesh_whole(world);
    block_mesh *shared_mesh = mesh_whole(shared_world);
    stb_mesher *peer = stb_mesher_create(mesh);
    contender field[] = {{.run = stb_mesher_run, peer},
                         {.run = run_again, mesh},
                         {.run = run_again, shared_mesh},
                         {.run = run_from_nothing, world}};
    race(field, COUNT_OF(field), rounds);
    if (marks(mesh) != stb_mesher_marks(peer))
        give_up("the meshers cover different faces at size %d", size);
    result("faces", size, (double)world_count_exposed_faces(world));
    result("quads", size, (double)mesh->quad_count);
    result("stb_ms", size, field[0].median_ms);
    result("mesh_ms", size, field[1].median_ms);
    result("mesh_from_nothing_ms", size, field[3].median_ms);
    result("mesh_two_threads_ms", size, field[2].median_ms);
    result("mesh_two_thread_scaling", size, field[1].median_ms / field[2].median_ms);
    result("mesh_vs_stb", size, field[0].median_ms / field[1].median_ms);
    stb_mesher_destroy(peer);
    block_mesh_destroy(mesh);
    block_mesh_destroy(shared_mesh);
    islet_world_destroy(world);
    islet_world_destroy(shared_world);
}

/* What pressing N costs before the upload. Each round has a seed of its own. */
static void run_new_island(void *engine, int round) {
    document doc = {.source.terrain = islet_terrain_defaults()};
    doc.source.terrain.seed = (uint64_t)round;
    islet_error error;
    require(
        islet_task_finish(
            document_task(engine, &doc, ISLET_SURFACE_BLOCKS, NEEDS_SHORE | NEEDS_MESH), &error),
        &error);
    document_free(&doc);
}

static void report_memory(islet_engine *engine, int size) {
    size_t before = engine->memory.bytes;
    islet_world *world = bench_world(engine, size);
    result("world_mb", size, (double)(engine->memory.bytes - before) / 1e6);
    islet_world_destroy(world);
}

void suite_mesh(void) {
    islet_engine *one = bench_engine(1), *two = bench_engine(2);
    compare_meshers(one, two, 128, 201);
    compare_meshers(one, two, 1024, 15);
    contender field[] = {{.run = run_new_island, one}, {.run = run_new_island, two}};
    race(field, COUNT_OF(field), 101);
    result("new_island_ms", 128, field[0].median_ms);
    result("new_island_two_threads_ms", 128, field[1].median_ms);
    report_memory(two, 128);
    report_memory(two, 1024);
    report_memory(two, 4096);
    islet_engine_destroy(one);
    islet_engine_destroy(two);
}
