/* The cost of a tick of tumbling pieces, and seeded collapses that must all end well. */
#include "bench.h"
#include "chunk_mesh_bench.h"
#include "instances_bench.h"

#include "base/hash.h"
#include "base/os/system.h"
#include "scene/mesh_cache.h"
#include "sim/simulation.h"
#include "viewer/benchmark.h"

enum { PIECES = 100, PIECE_VOXELS = 500, TICKS = 600, ROUNDS = 5, COLLAPSES = 1000 };

static islet_error error;

static islet_sim *new_sim(islet_world *world) {
    islet_sim *sim = islet_sim_create(world, NULL, &error);
    require(sim, &error);
    return sim;
}

/* Returns how many voxels were destroyed. */
static uint64_t tick(islet_sim *sim) {
    require(islet_sim_step(sim, 1.0 / ISLET_TICKS_PER_SECOND, &error), &error);
    size_t count;
    const islet_event *events = islet_sim_events(sim, &count);
    uint64_t removed = 0;
    for (size_t i = 0; i < count; i++)
        removed += events[i].removed_count;
    return removed;
}

static void add_primitive(islet_world *world, islet_primitive shape, islet_material kind) {
    require(islet_world_edit_primitive(world, ISLET_ADD, &shape, islet_voxel_of(kind), &error),
            &error);
}

/* ---- A tick ---- */

/* A boulder of overlapping balls, thrown spinning at the island. */
static void drop_piece(islet_sim *sim, int number) {
    random_key chance = {1, 1, number};
    islet_world *model = islet_world_create(sim->world->engine, (int[]){20, 20, 20}, &error);
    require(model, &error);
    for (int ball = 0; world_count_solid(model) < PIECE_VOXELS - 20; ball++) {
        islet_primitive lump = {ISLET_PRIMITIVE_SPHERE, .size = {3.2f}};
        for (int i = 0; i < 3; i++)
            lump.centre[i] = 10 + random_range(chance, 10 + 3 * ball + i, -3, 3);
        add_primitive(model, lump, ball % 2 ? ISLET_MATERIAL_SOIL : ISLET_MATERIAL_STONE);
    }
    islet_body_desc rock = islet_body_defaults(islet_instance_defaults(model));
    int x = 19 + 10 * (number % 10), z = 19 + 10 * (number / 10 % 10);
    rock.instance.position[0] = (float)x;
    rock.instance.position[1] =
        (float)(islet_world_ground(sim->world, x, z) + 4 + (x + z) / 10 % 2 * 12);
    rock.instance.position[2] = (float)z;
    for (int i = 0; i < 3; i++) {
        rock.velocity[i] = random_range(chance, i, -6, 6);
        rock.spin[i] = random_range(chance, 3 + i, -3, 3);
    }
    require(islet_sim_add_body(sim, &rock, &error), &error);
    islet_world_destroy(model);
}

static float time_full_mesh(islet_scene *scene) {
    double start = system_seconds();
    scene->meshes->changes.revision = 0;
    require(scene_update(scene, NEEDS_MESH, &error), &error);
    return (float)(1000 * (system_seconds() - start));
}

/* Each piece that becomes voxels is replaced, and the time of that landing counts. */
static void time_ticks(int threads) {
    static float tick_ms[ROUNDS * TICKS], mesh_ms[ROUNDS * TICKS];
    islet_engine *engine = bench_engine(threads);
    islet_world *island = bench_world(engine, 128);
    islet_scene *scene = islet_scene_create(island, &error);
    require(scene && scene_update(scene, NEEDS_MESH, &error), &error);
    int dropped = 0;
    double contacts = 0, voxels = 0;
    for (int round = 0; round < ROUNDS; round++) {
        islet_world *world = bench_world(engine, 128);
        islet_sim *sim = new_sim(world);
        for (int i = round * TICKS; i < (round + 1) * TICKS; i++) {
            while (islet_sim_bodies(sim, NULL, 0) < PIECES)
                drop_piece(sim, dropped++);
            voxels += sim->bodies.list.items[i % PIECES]->voxel_count;
            double start = system_seconds();
            tick(sim);
            tick_ms[i] = (float)(1000 * (system_seconds() - start));
            mesh_ms[i] = time_full_mesh(scene);
            for (size_t k = 0; k < sim->bodies.touching.count; k++)
                contacts += sim->bodies.touching.items[k].count;
        }
        islet_sim_destroy(sim);
        islet_world_destroy(world);
    }
    percentiles ticks = percentiles_of(tick_ms, ROUNDS * TICKS),
                mesh = percentiles_of(mesh_ms, ROUNDS * TICKS);
    if (threads == 1) {
        result("piece_voxels", 0, round(voxels / (ROUNDS * TICKS)));
        result("contacts", 0, round(contacts / (ROUNDS * TICKS)));
        result("full_mesh_ms", 128, mesh.p50);
        result("tick_p99_ms", 0, ticks.p99);
        result("tick_over_full_mesh", 0, ticks.mean / mesh.p50);
    }
    result(threads == 1 ? "tick_ms" : "tick_on_all_cores_ms", 0, ticks.mean);
    islet_scene_destroy(scene);
    islet_world_destroy(island);
    islet_engine_destroy(engine);
}

/* ---- Collapses ---- */

enum { SIDE = 96, HEIGHT = 160, DECK = 8 };

/* Terraces that are one voxel thick, over a hollow: whatever tunnels through ends up there. */
static int deck_height(int number, int x, int z) {
    return DECK +
           (int)(random_range((random_key){1, 2, number}, 0, 0, 0.5f) * (float)abs(x + z / 3 - 60));
}

static void build_deck(islet_world *world, int number) {
    islet_voxel soil = islet_voxel_of(ISLET_MATERIAL_SOIL);
    for (int z = 0; z < SIDE; z++)
        for (int x = 0; x < SIDE; x++) {
            int top = deck_height(number, x, z), low = top;
            for (int side = 0; side < 4; side++)
                low = min_int(low, deck_height(number, x + (side == 0) - (side == 1),
                                               z + (side == 2) - (side == 3)));
            bool is_rim = x % (SIDE - 1) == 0 || z % (SIDE - 1) == 0;
            require(islet_world_fill(world, (int[]){x, is_rim ? 0 : low, z},
                                     (int[]){x + 1, top + 1, z + 1}, soil, &error),
                    &error);
        }
}

/* A tower of up to 110 voxels with a mass on top, and a blast that fells it well above the deck. */
static void fell_tower(islet_sim *sim, int number, int tower) {
    random_key chance = {(uint64_t)tower, 3, number};
    float x = random_range(chance, 0, 25, 70), z = random_range(chance, 1, 25, 70);
    float width = random_range(chance, 2, 0.8f, 3.5f), height = random_range(chance, 3, 25, 110);
    islet_material kind = chance.id % 3 ? ISLET_MATERIAL_STONE : ISLET_MATERIAL_WOOD;
    for (int dz = -4; dz <= 4; dz++)
        for (int dx = -4; dx <= 4; dx++) {
            int at[3] = {(int)x + dx, deck_height(number, (int)x + dx, (int)z + dz) + 1,
                         (int)z + dz};
            if (hypotf((float)dx, (float)dz) < width)
                require(islet_world_fill(sim->world, at,
                                         (int[]){at[0] + 1, 40 + (int)height, at[2] + 1},
                                         islet_voxel_of(kind), &error),
                        &error);
        }
    islet_primitive top = {chance.id % 2 ? ISLET_PRIMITIVE_BOX : ISLET_PRIMITIVE_SPHERE,
                           .centre = {x, 40 + height, z}};
    for (int i = 0; i < 3; i++)
        top.size[i] = random_range(chance, 4 + i, 1, 9);
    add_primitive(sim->world, top, kind);
    float at[3] = {x + random_range(chance, 7, -2, 2), random_range(chance, 8, 52, 35 + height),
                   z + random_range(chance, 9, -2, 2)};
    require(islet_sim_blast(sim, at, width + 3.5f, &error), &error);
}

static bool has_tunnelled(const islet_sim *sim, int number) {
    for (size_t i = 0; i < sim->bodies.list.count; i++) {
        const body *one = sim->bodies.list.items[i];
        rigid_transform to_world = body_transform(one);
        for (size_t k = 0; k < one->probes.count; k++) {
            cell at = cell_holding(transform_point(&to_world, one->probes.items[k]));
            if (at.y <= deck_height(number, at.x, at.z) - 2)
                return true;
        }
    }
    return false;
}

typedef struct outcome {
    int bodies, tunnelled, restless, miscounted;
    float seconds[COLLAPSES];
} outcome;

static void run_collapse(islet_engine *engine, int number, outcome *all) {
    islet_world *world = islet_world_create(engine, (int[]){SIDE, HEIGHT, SIDE}, &error);
    require(world, &error);
    build_deck(world, number);
    islet_sim *sim = new_sim(world);
    for (int tower = 0; tower <= number % 4; tower++)
        fell_tower(sim, number, tower);
    uint64_t count = world_count_solid(world);
    bool tunnelled = false;
    for (; islet_sim_activity(sim) > ISLET_SIM_STIRRING;
         all->seconds[number] += 1.0f / ISLET_TICKS_PER_SECOND) {
        count -= tick(sim);
        tunnelled = tunnelled || has_tunnelled(sim, number);
    }
    all->bodies += (int)sim->bodies.last_id;
    all->tunnelled += tunnelled;
    all->restless += sim->bodies.overdue;
    all->miscounted += count != world_count_solid(world);
    islet_sim_destroy(sim);
    islet_world_destroy(world);
}

static void check_collapses(void) {
    static outcome all;
    islet_engine *engine = bench_engine(0);
    for (int number = 0; number < COLLAPSES; number++)
        run_collapse(engine, number, &all);
    islet_engine_destroy(engine);
    percentiles seconds = percentiles_of(all.seconds, COLLAPSES);
    result("collapses", 0, COLLAPSES);
    result("collapse_bodies", 0, all.bodies);
    result("collapse_seconds", 0, seconds.p50);
    result("collapse_p99_seconds", 0, seconds.p99);
    result("tunnelled", 0, all.tunnelled);
    result("never_rested", 0, all.restless);
    result("volume_changed", 0, all.miscounted);
    if (all.tunnelled + all.restless + all.miscounted > 0)
        give_up("some collapses did not end well");
}

void suite_bodies(void) {
    time_ticks(1);
    time_ticks(0);
    check_collapses();
    bench_chunk_meshes();
    bench_instances();
}
