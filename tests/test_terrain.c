#include "support/support.h"

#include "mesh/block_mesh.h"
#include "terrain/ridges/ridges.h"
#include "terrain/salts.h"
#include "terrain/terrain.h"
#include "viewer/document.h"

#include <math.h>
#include <string.h>

/* A released code keeps its world: never change a line here. CI checks them under gcc and clang,
 * and on arm64. golden.tsv has the large ones. */
static const struct {
    const char *code;
    uint64_t hash;
} golden[] = {
    {"0", 0x4f5bc4e76946b14eu},
    {"1", 0xba8fe55c6ac8ad2du},
    {"42", 0xd35e8cbed994a580u},
    {"18446744073709551615", 0xebc3d31ee553feb6u},
    {"7-s16", 0x3d13c2cd89e86522u},
    {"7-s77-h200", 0x1bc1648619906741u},
    {"3-s300", 0x62951cf8124835efu},
    {"5-empty", 0x90afaabdd3d90131u},
    {"42-ridges", 0x33650153373dd226u},
    {"42-ridges-r10", 0x506b1f06ea914d3cu},
    {"42-ridges-r30", 0x4b3c66e1265e624cu},
    {"7-ridges-r0-s16", 0x312882c6d9faf443u},
    {"7-ridges-r100-s77-h200", 0xdc833680136597c5u},
    {"3-ridges-r25-s257", 0xa878d4e778d2e3e8u},
    {"1-arches", 0x11de6a058cce4e85u},
    {"2-arches", 0xc279b6e41a0ae609u},
    {"3-arches", 0xba8e63dec465f0e0u},
    {"27-arches", 0x23ed3221134c11c4u},
    {"7-arches-s16", 0x4990578d94e0c7fau},
    {"7-arches-s77-h200", 0x0dffbe6136390adcu},
    {"3-arches-s257", 0x666c5c132cb1e08fu},
    {"1-highland", 0xf9a7d1ca2235ca12u},
    {"1-tropical", 0x6db997c8f9fa8ce7u},
    {"1-atoll", 0xeddcf89092082732u},
    {"1-volcano", 0x020c2a3c69468f93u},
    {"1-desert", 0x9859b77c177eee08u},
    {"1-arctic", 0xd0190b8577488737u},
    {"7-highland-wild-s77-h200", 0x9697d0732aecab53u},
    {"7-volcano-s16", 0x038d30b83ee2c23bu},
    {"2-tropical-s257", 0xdbd7971d17ac4163u},
};

static void golden_hashes_hold_on_every_path_and_thread_count(void **state) {
    for (cpu_path path = CPU_BASELINE; path <= cpu_detect(); path++)
        for (int threads = 1; threads <= 3; threads += 2) {
            islet_engine *engine = new_engine(threads);
            engine->cpu = path;
            for (int i = 0; i < COUNT_OF(golden); i++) {
                islet_terrain_desc desc;
                assert_true(islet_terrain_parse(golden[i].code, &desc, NULL));
                islet_world *world = islet_terrain_generate(engine, &desc, NULL);
                assert_int_equal(islet_world_hash(world), golden[i].hash);
                assert_string_equal(world->code, golden[i].code);
                islet_world_destroy(world);
            }
            end_engine(engine);
        }
}

typedef struct census {
    int tops[MATERIAL_COUNT];
    int land, highest, highest_at_edge;
} census;

static census take_census(const islet_world *world) {
    census found = {0};
    region columns = {.max = CELL(world->size.x, 1, world->size.z)};
    FOR_EACH_CELL (at, columns) {
        int top = world_column_top(world, at.x, at.z);
        found.tops[world_get(world, CELL(at.x, top - 1, at.z))]++;
        found.land += top >= world->sea_level;
        found.highest = max_int(found.highest, top);
        if (min_int(at.x, at.z) == 0 || at.x == world->size.x - 1 || at.z == world->size.z - 1)
            found.highest_at_edge = max_int(found.highest_at_edge, top);
    }
    return found;
}

static void every_seed_is_a_proper_island(void **state) {
    islet_engine *engine = new_engine(2);
    for (uint64_t seed = 0; seed < 150; seed++) {
        islet_world *world = new_island(engine, hash_mix(seed), 128, 0);
        census found = take_census(world);
        const int *tops = found.tops;
        assert_between(found.land / (128.0 * 128), 0.25, 0.5);
        assert_between(found.highest, 32, 44);
        assert_between(found.highest_at_edge, 0, 1);
        assert_true(tops[MATERIAL_SAND] > 100 && tops[MATERIAL_SNOW] > 5);
        assert_true(tops[MATERIAL_GRASS] + tops[MATERIAL_MEADOW] + tops[MATERIAL_MOSS] > 600);
        assert_true(tops[MATERIAL_STONE] + tops[MATERIAL_SLATE] + tops[MATERIAL_CHALK] > 60);
        assert_true(tops[MATERIAL_LEAVES] + tops[MATERIAL_PINE] + tops[MATERIAL_LIME] > 100);
        block_mesh *mesh = block_mesh_create(world);
        assert_true(block_mesh_step(mesh, INT32_MAX) && 2 * mesh->quad_count < 100000);
        block_mesh_destroy(mesh);
        islet_world_destroy(world);
    }
    end_engine(engine);
}

static islet_terrain_desc ridges(uint64_t seed, int size, int height, float roughness) {
    return (islet_terrain_desc){seed, ISLET_TERRAIN_RIDGES, size, height, .roughness = roughness};
}

static census census_of(islet_engine *engine, islet_terrain_desc desc) {
    islet_world *world = islet_terrain_generate(engine, &desc, NULL);
    census found = take_census(world);
    islet_world_destroy(world);
    return found;
}

static void ridges_are_islands_of_meadow_or_of_snow(void **state) {
    islet_engine *engine = new_engine(2);
    for (uint64_t seed = 0; seed < 60; seed++) {
        census meadows = census_of(engine, ridges(hash_mix(seed), 128, 0, 0.1f));
        census alps = census_of(engine, ridges(hash_mix(seed), 128, 0, 0.3f));
        for (int i = 0; i < 2; i++) {
            const census *found = i ? &alps : &meadows;
            assert_between(found->land / (128.0 * 128), 0.25, 0.5);
            assert_between(found->highest_at_edge, 0, 1);
            assert_true(found->tops[MATERIAL_SAND] > 100);
        }
        const int *tops = meadows.tops;
        assert_true(tops[MATERIAL_GRASS] + tops[MATERIAL_MEADOW] + tops[MATERIAL_MOSS] >
                    meadows.land / 3);
        assert_int_equal(tops[MATERIAL_SNOW], 0);
        assert_true(alps.tops[MATERIAL_SNOW] > 40);
        assert_between(alps.highest, 38, 43);
    }
    end_engine(engine);
}

/* Returns the number of steps. */
static int make_heights(terrain_shape *shape, islet_engine *engine, islet_terrain_desc desc) {
    *shape = (terrain_shape){.desc = desc};
    return run_task(terrain_shape_task(engine, shape));
}

static double mean_slope(islet_engine *engine, islet_terrain_desc desc) {
    terrain_shape heights;
    make_heights(&heights, engine, desc);
    double sum = 0;
    for (int z = 1; z < desc.size; z++)
        for (int x = 1; x < desc.size; x++) {
            const float *here = &heights.ground.heights[z * heights.ground.stride + x];
            sum += (double)hypotf(*here - here[-1], *here - here[-heights.ground.stride]);
        }
    terrain_shape_free(&heights);
    return sum / (desc.size * desc.size);
}

static void roughness_raises_the_mean_slope(void **state) {
    static const float roughnesses[] = {0, 0.1f, 0.2f, 0.3f};
    islet_engine *engine = new_engine(2);
    for (int seed = 0; seed < 12; seed++) {
        double gentler = 0;
        for (int i = 0; i < COUNT_OF(roughnesses); i++) {
            double slope = mean_slope(engine, ridges(seed, 60 + 13 * seed, 0, roughnesses[i]));
            assert_true(slope > 1.1 * gentler);
            gentler = slope;
        }
    }
    end_engine(engine);
}

static void the_heights_are_those_of_the_voxels(void **state) {
    islet_engine *engine = new_engine(2);
    for (int i = 0; i < 2; i++) {
        islet_terrain_desc desc = ridges(5, 150, 0, 0.3f);
        desc.kind = i ? ISLET_TERRAIN_RIDGES : ISLET_TERRAIN_ISLAND;
        islet_world *world = islet_terrain_generate(engine, &desc, NULL);
        terrain_shape heights;
        make_heights(&heights, engine, desc);
        int bare = 0;
        region columns = {.max = CELL(desc.size, 1, desc.size)};
        FOR_EACH_CELL (at, columns) {
            int expected =
                (int)lroundf(heights.ground.heights[at.z * heights.ground.stride + at.x]);
            int top = world_column_top(world, at.x, at.z);
            assert_true(top >= expected);
            bare += top == expected;
        }
        assert_true(bare > 0.8 * desc.size * desc.size);
        terrain_shape_free(&heights);
        islet_world_destroy(world);
    }
    end_engine(engine);
}

static void ridges_past_a_power_of_two_stay_small_and_come_in_steps(void **state) {
    islet_engine *engine = new_engine(1);
    engine->memory.byte_limit = engine->memory.bytes + (size_t)(2.1 * 513 * 513 * sizeof(float));
    terrain_shape heights;
    assert_true(make_heights(&heights, engine, ridges(1, 513, 0, 0.3f)) > 8);
    terrain_shape_free(&heights);
    end_engine(engine);
}

static lattice new_lattice(islet_engine *engine, int side, float persistence) {
    lattice grid = {NEW_ARRAY(&engine->memory, float, side *side), side};
    run_task(diamond_square_task(engine, grid, 9, persistence));
    return grid;
}

/* From the points at the right distances, found by search. */
static double weighted_neighbours(const lattice *grid, int x, int z, int reach, bool diagonal) {
    int side = grid->side, nearest = diagonal ? 2 : 1;
    double sum = 0;
    for (int south = -3; south <= 3; south++)
        for (int east = -3; east <= 3; east++) {
            int squared = east * east + south * south;
            int row = (z + south * reach + side) % side, column = (x + east * reach + side) % side;
            double weight = squared == nearest ? 10 : squared == 5 * nearest ? -1 : 0;
            sum += weight / 32 * (double)grid->values[row * side + column];
        }
    return sum;
}

static void each_midpoint_is_its_neighbours_plus_a_shrinking_displacement(void **state) {
    enum { SIDE = 1024, INTERVAL = SIDE / LATTICE_START };
    islet_engine *engine = new_engine(2);
    lattice grid = new_lattice(engine, SIDE, 0.45f);
    for (int z = 0; z < SIDE; z++)
        for (int x = 0; x < SIDE; x++) {
            int reach = 1 << lowest_bit((unsigned)(x | z | INTERVAL));
            bool diagonal = x & z & reach;
            uint32_t hash = hash_at(9, SALT_MIDPOINT, x * 65536 / SIDE, z * 65536 / SIDE);
            double expected = (double)hash_between(hash, -1, 1);
            if (reach < INTERVAL)
                expected =
                    weighted_neighbours(&grid, x, z, reach, diagonal) +
                    expected * 0.8 * pow(0.45, log2((double)INTERVAL / reach) - 0.5 * diagonal);
            assert_between((double)grid.values[z * SIDE + x] - expected, -1e-5, 1e-5);
        }
    memory_free(grid.values);
    end_engine(engine);
}

static void roughness_counts_in_hundredths_from_0_to_1(void **state) {
    islet_engine *engine = new_engine(1);
    assert_true(mean_slope(engine, ridges(1, 64, 0, 0.296f)) ==
                mean_slope(engine, ridges(1, 64, 0, 0.304f)));
    static const float bad[] = {NAN, INFINITY, -0.001f, 1.001f};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        islet_terrain_desc desc = ridges(1, 64, 0, bad[i]);
        islet_error error = {0};
        assert_null(islet_terrain_generate(engine, &desc, &error));
        assert_non_null(strstr(error.message, "roughness"));
    }
    end_engine(engine);
}

static void any_shape_of_world_has_land_and_a_sunken_rim(void **state) {
    static const int shapes[][2] = {{16, 0}, {16, 8}, {17, 1024}, {33, 9}, {100, 300}, {300, 8}};
    islet_engine *engine = new_engine(2);
    for (int i = 0; i < 3 * COUNT_OF(shapes); i++) {
        const int *shape = shapes[i % COUNT_OF(shapes)];
        islet_world *world = new_island(engine, i, shape[0], shape[1]);
        census found = take_census(world);
        assert_true(found.land > 0 && found.highest_at_edge < world->sea_level);
        found = census_of(engine, ridges(i, shape[0], shape[1], (float)(i % 5) / 4));
        assert_true(found.land > 0 && found.highest_at_edge < world->sea_level);
        islet_world_destroy(world);
    }
    end_engine(engine);
}

static islet_world *new_arches(islet_engine *engine, uint64_t seed, int size, int height) {
    islet_terrain_desc desc = {seed, ISLET_TERRAIN_ARCHES, size, .height = height};
    return islet_terrain_generate(engine, &desc, NULL);
}

static size_t place_in(const islet_world *world, cell at) {
    return (size_t)(at.y * world->size.z + at.z) * (size_t)world->size.x + (size_t)at.x;
}

/* Marks what faces join to `from` among the voxels that `belongs` accepts. Returns how many. */
static int flood(const islet_world *world, bool (*belongs)(const islet_world *, cell), cell from,
                 bool *seen, cell *queue) {
    if (seen[place_in(world, from)] || !belongs(world, from))
        return 0;
    seen[place_in(world, from)] = true;
    int count = 0;
    queue[count++] = from;
    for (int i = 0; i < count; i++)
        for (int face = 0; face < FACE_COUNT; face++) {
            cell next = cell_add(queue[i], face_normal(face));
            if (region_holds(world_region(world), next) && !seen[place_in(world, next)] &&
                belongs(world, next)) {
                seen[place_in(world, next)] = true;
                queue[count++] = next;
            }
        }
    return count;
}

static bool is_solid(const islet_world *world, cell at) {
    return world_get(world, at) != AIR;
}

typedef struct weight {
    int solid, held;
} weight;

static weight weigh(const islet_world *world) {
    region all = world_region(world);
    bool *seen = NEW_ARRAY(&world->engine->memory, bool, region_volume(all));
    weight found = {0};
    FOR_EACH_CELL (at, all)
        found.solid += is_solid(world, at);
    cell *queue = NEW_ARRAY(&world->engine->memory, cell, found.solid + 1);
    all.max.y = 1;
    FOR_EACH_CELL (at, all)
        found.held += flood(world, is_solid, at, seen, queue);
    memory_free(seen);
    memory_free(queue);
    return found;
}

static void nothing_floats_among_arches(void **state) {
    static const int shapes[][2] = {{16, 0}, {16, 8},  {17, 1024}, {33, 9},  {43, 0},  {44, 0},
                                    {64, 0}, {77, 90}, {100, 0},   {128, 0}, {200, 8}, {161, 0}};
    islet_engine *engine = new_engine(2);
    for (int i = 0; i < 4 * COUNT_OF(shapes); i++) {
        const int *shape = shapes[i % COUNT_OF(shapes)];
        islet_world *world = new_arches(engine, hash_mix(i), shape[0], shape[1]);
        weight found = weigh(world);
        assert_int_equal(found.held, found.solid);
        census tops = take_census(world);
        assert_true(tops.land > 0 && tops.highest_at_edge < world->sea_level);
        islet_world_destroy(world);
    }
    end_engine(engine);
}

static void pruning_leaves_just_what_a_flood_reaches(void **state) {
    islet_engine *engine = new_engine(1);
    int removed = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        islet_world *world = new_rubble(engine, seed, CELL(70, 67, 45), 3);
        weight before = weigh(world);
        run_task(prune_floating_task(world));
        weight after = weigh(world);
        assert_true(after.solid == before.held && after.held == before.held);
        removed += before.solid - after.solid;
        islet_world_destroy(world);
    }
    assert_true(removed > 0);
    end_engine(engine);
}

static bool is_clear(const islet_world *world, cell from, cell step, int length) {
    for (; length > 0; length--, from = cell_add(from, step))
        if (is_solid(world, from))
            return false;
    return true;
}

/* An arch may stand askew, so its piers need not be in line. */
static bool has_pier(const islet_world *world, cell at, int side) {
    int reach = world->size.x / 16;
    for (int z = -reach; z <= reach; z++)
        if (!is_clear(world, cell_add(at, CELL(0, 1, z)), CELL(side, 0, 0), world->size.x / 4))
            return true;
    return false;
}

/* Water with rock high over it, a pier to each side, and a clear way north and south. */
static bool is_under_an_arch(const islet_world *world, cell at) {
    int size = world->size.x, headroom = max_int(size / 24, 2), way = 2 + size / 10;
    return at.y == world->sea_level - 1 && is_clear(world, at, CELL(0, 1, 0), headroom + 1) &&
           !is_clear(world, at, CELL(0, 1, 0), world->size.y) && has_pier(world, at, -1) &&
           has_pier(world, at, 1) &&
           is_clear(world, cell_add(at, CELL(0, 1, -way)), CELL(0, 0, 1), 2 * way + 1);
}

static int count_arches(const islet_world *world) {
    region sea = world_region(world);
    bool *seen = NEW_ARRAY(&world->engine->memory, bool, region_volume(sea));
    cell *queue = NEW_ARRAY(&world->engine->memory, cell, world->size.x * world->size.z);
    sea.min.y = world->sea_level - 1;
    sea.max.y = world->sea_level;
    int count = 0;
    FOR_EACH_CELL (at, sea)
        count +=
            flood(world, is_under_an_arch, at, seen, queue) > world->size.x * world->size.z / 900;
    memory_free(seen);
    memory_free(queue);
    return count;
}

static void every_seed_has_arches_that_the_sea_runs_through(void **state) {
    static const int sizes[] = {16, 64, 128, 16, 64, 128, 30, 190};
    islet_engine *engine = new_engine(2);
    for (int i = 0; i < 8 * COUNT_OF(sizes); i++) {
        int size = sizes[i % COUNT_OF(sizes)];
        islet_world *world = new_arches(engine, hash_mix(i), size, 0);
        assert_between(count_arches(world), size < 64 ? 2 : 3, 12);
        census found = take_census(world);
        const int *tops = found.tops;
        assert_true(tops[MATERIAL_GRASS] + tops[MATERIAL_MEADOW] + tops[MATERIAL_MOSS] >
                    found.land / 3);
        assert_true(size < 128 ||
                    tops[MATERIAL_LEAVES] + tops[MATERIAL_PINE] + tops[MATERIAL_LIME] > 40);
        islet_world_destroy(world);
    }
    end_engine(engine);
}

static void codes_round_trip(void **state) {
    uint64_t chance = 3;
    for (int i = 0; i < 500; i++) {
        islet_terrain_desc desc = {
            hash_mix(i) >> i % 64, (islet_terrain_kind)(i / 3 % TERRAIN_KINDS),
            i % 3 ? random_int(&chance, 16, 4096) : 128, i % 5 ? random_int(&chance, 8, 1024) : 0,
            .roughness = random_float(&chance, 0, 1)};
        islet_terrain_desc read;
        assert_true(islet_terrain_parse(code_format(&desc).text, &read, NULL));
        assert_true(read.seed == desc.seed && read.kind == desc.kind && read.size == desc.size);
        assert_int_equal(terrain_height(&read), terrain_height(&desc));
        if (desc.kind == ISLET_TERRAIN_RIDGES)
            assert_int_equal(terrain_roughness(&read), lroundf(desc.roughness * 100));
    }
}

static void codes_are_read_as_people_paste_them(void **state) {
    islet_terrain_desc desc;
    assert_true(islet_terrain_parse(" \t042-H80-S512-Island\r\n", &desc, NULL));
    assert_string_equal(code_format(&desc).text, "42-s512-h80");
    assert_true(islet_terrain_parse("7-s128-h44", &desc, NULL));
    assert_string_equal(code_format(&desc).text, "7");
    assert_true(islet_terrain_parse("7-R020-Ridges", &desc, NULL));
    assert_string_equal(code_format(&desc).text, "7-ridges");
    assert_true(islet_terrain_parse("7-r30", &desc, NULL));
    assert_string_equal(code_format(&desc).text, "7");
    static const char *const bad[] = {"",
                                      "-",
                                      "s512",
                                      "1-",
                                      "1--s20",
                                      "1 2",
                                      "1-s",
                                      "1-s15",
                                      "1-h0",
                                      "1-h1025",
                                      "1.png",
                                      "1-s4294967424",
                                      "18446744073709551616",
                                      "1-ridges-r",
                                      "1-ridges-r101",
                                      "1-ridges-r0.3",
                                      "1-x9"};
    for (int i = 0; i < COUNT_OF(bad); i++)
        assert_false(islet_terrain_parse(bad[i], &desc, NULL));
    assert_int_equal(seed_from_text("18446744073709551615"), UINT64_MAX);
    assert_int_equal(seed_from_text("hello"), 14782275605392104044u);
}

static void fail_each_allocation(islet_terrain_kind kind) {
    world_source source = {.terrain = islet_terrain_defaults()};
    source.terrain.kind = kind;
    source.terrain.size = 70;
    bool failed = true;
    for (uint64_t allowed = 0; failed; allowed++) {
        islet_engine *engine = new_engine(2);
        engine->memory.count_limit = engine->memory.count + allowed;
        document doc = {.source = source};
        islet_error error = {0};
        unsigned needs = NEEDS_SHORE | NEEDS_TREE | NEEDS_COLUMNS | NEEDS_LEVELS |
                         surface_needs((islet_surface)kind);
        failed =
            !islet_task_finish(document_task(engine, &doc, ISLET_SURFACE_BLOCKS, needs), &error);
        assert_int_equal(error.status, failed ? ISLET_ERROR_MEMORY : ISLET_OK);
        assert_true(failed || allowed > 20);
        document_free(&doc);
        end_engine(engine);
    }
}

static void each_failed_allocation_is_an_error_and_no_leak(void **state) {
    fail_each_allocation(ISLET_TERRAIN_ISLAND);
    fail_each_allocation(ISLET_TERRAIN_RIDGES);
    fail_each_allocation(ISLET_TERRAIN_ARCHES);
}

/* The hash is release 1's, which sampled every octave at every voxel. */
static void tall_arches_are_unchanged_and_keep_no_arrays_of_air(void **state) {
    islet_engine *engine = new_engine(2);
    islet_world *world = new_arches(engine, 5, 701, 256);
    assert_int_equal(islet_world_hash(world), 0x6cbbaf57b6ff681au);
    static const chunk_cells air = {0};
    for (const chunk *part = world->chunks; part < world->chunks + world_chunk_count(world); part++)
        assert_true(!part->cells || memcmp(part->cells->solid, air.solid, sizeof air.solid) != 0);
    islet_world_destroy(world);
    end_engine(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(golden_hashes_hold_on_every_path_and_thread_count),
        cmocka_unit_test(every_seed_is_a_proper_island),
        cmocka_unit_test(ridges_are_islands_of_meadow_or_of_snow),
        cmocka_unit_test(roughness_raises_the_mean_slope),
        cmocka_unit_test(the_heights_are_those_of_the_voxels),
        cmocka_unit_test(ridges_past_a_power_of_two_stay_small_and_come_in_steps),
        cmocka_unit_test(each_midpoint_is_its_neighbours_plus_a_shrinking_displacement),
        cmocka_unit_test(roughness_counts_in_hundredths_from_0_to_1),
        cmocka_unit_test(any_shape_of_world_has_land_and_a_sunken_rim),
        cmocka_unit_test(nothing_floats_among_arches),
        cmocka_unit_test(pruning_leaves_just_what_a_flood_reaches),
        cmocka_unit_test(every_seed_has_arches_that_the_sea_runs_through),
        cmocka_unit_test(codes_round_trip),
        cmocka_unit_test(codes_are_read_as_people_paste_them),
        cmocka_unit_test(each_failed_allocation_is_an_error_and_no_leak),
        cmocka_unit_test(tall_arches_are_unchanged_and_keep_no_arrays_of_air),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
