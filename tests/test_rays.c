/* Single rays against brute force, and packets against single rays: all agree to the bit. Streams
 * agree with those but for rounding. */
#include "support/support.h"

#include "render/raytrace/packet.h"
#include "render/raytrace/stream.h"
#include "world/ray.h"

/* The packet kernel once more, sixteen lanes wide in portable code: the shape that it has with
 * AVX-512, checked on any machine. */
#define LANES 16
#undef KERNEL
#define KERNEL(name) name##_sixteen
trace_packet_function trace_packet_sixteen;
#include "render/raytrace/packet_kernel.c" // NOLINT(bugprone-suspicious-include)
trace_stream_function trace_stream_sixteen;
#include "render/raytrace/stream_kernel.c" // NOLINT(bugprone-suspicious-include)

/* When a ray is in a voxel, by the definition; negative if never. */
static float time_in(const float origin[3], const float direction[3], cell at) {
    float enter = 0, leave = INFINITY;
    for (int i = 0; i < 3; i++) {
        float low = ((float)at.axis[i] - origin[i]) * (1 / direction[i]);
        float high = ((float)(at.axis[i] + 1) - origin[i]) * (1 / direction[i]);
        if (direction[i] == 0 && floorf(origin[i]) != (float)at.axis[i])
            return -1;
        if (direction[i] != 0) {
            enter = max_float(enter, min_float(low, high));
            leave = min_float(leave, max_float(low, high));
        }
    }
    return enter < leave ? enter : -1;
}

static float brute_force(const islet_world *world, const float origin[3], const float direction[3],
                         cell *found) {
    float best = INFINITY;
    FOR_EACH_CELL (at, world_region(world)) {
        float time = world_get(world, at) == AIR ? -1 : time_in(origin, direction, at);
        if (time >= 0 && time < best) {
            best = time;
            *found = at;
        }
    }
    return best;
}

/* Often on grid lines, along axes and diagonals, with zeros of either sign, or from far away. */
static void awkward_ray(uint64_t *chance, cell size, float origin[3], float direction[3]) {
    static const float parts[] = {0.0f, -0.0f, 1, -1, 0.5f, -2};
    for (int i = 0; i < 3; i++) {
        origin[i] = random_float(chance, -3, (float)size.axis[i] + 3);
        if (random_int(chance, 0, 1))
            origin[i] = roundf(2 * origin[i]) / 2;
        direction[i] = random_int(chance, 0, 1) ? parts[random_int(chance, 0, 5)]
                                                : random_float(chance, -1, 1);
    }
    float back = random_int(chance, 0, 3) ? 0 : powf(10, (float)random_int(chance, 1, 5));
    for (int i = 0; i < 3; i++)
        origin[i] -= back * direction[i];
}

static void one_ray_agrees_with_brute_force(void **state) {
    islet_engine *engine = new_engine(1);
    islet_world *world = new_world(engine, CELL(70, 9, 35));
    uint64_t chance = 1;
    for (int i = 0; i < 150; i++)
        fill_region(world, random_region(&chance, CELL(32, 9, 35), 4), MATERIAL_SAND);
    fill_region(world, (region){CELL(66, 2, 2), CELL(68, 7, 30)}, MATERIAL_SAND);
    int hits = 0;
    for (int i = 0; i < 3000; i++) {
        float origin[3], direction[3];
        awkward_ray(&chance, world->size, origin, direction);
        cell expected = {0};
        float time = brute_force(world, origin, direction, &expected);
        islet_hit hit;
        assert_int_equal(islet_world_cast(world, origin, direction, INFINITY, &hit),
                         time < INFINITY);
        if (time == INFINITY)
            continue;
        hits++;
        assert_memory_equal(hit.voxel, expected.axis, sizeof hit.voxel);
        assert_true(hit.distance == time);
        assert_true(time == 0 || glms_vec3_dot(vec3_from(direction),
                                               cell_to_vec3(CELL(hit.normal[0], hit.normal[1],
                                                                 hit.normal[2]))) < 0);
        assert_true(time == 0 || !islet_world_cast(world, origin, direction, time * 0.99f, &hit));
    }
    assert_true(hits > 400);
    assert_false(islet_world_cast(world, (float[]){NAN, 0, 0}, (float[]){1, 0, 0}, INFINITY,
                                  &(islet_hit){0}));
    islet_world_destroy(world);
    end_engine(engine);
}

/* Rays from one point, parallel rays, or rays with nothing in common. */
static ray_packet random_packet(uint64_t *chance, cell size, int kind) {
    ray_packet rays;
    float origin[3], direction[3];
    for (int n = 0; n < PACKET_RAYS; n++) {
        if (n == 0 || kind == 2)
            awkward_ray(chance, size, origin, direction);
        for (int i = 0; i < 3; i++) {
            float offset = (float)random_int(chance, -2, 2);
            rays.origin[i][n] = origin[i] + (kind == 1 ? offset / 2 : 0);
            rays.direction[i][n] = direction[i] + (kind == 0 ? offset / 64 : 0);
        }
        rays.time[n] = random_int(chance, 0, 9) ? INFINITY : 0;
    }
    return rays;
}

static void check_packet(const occupancy_tree *tree, trace_packet_function *trace,
                         const ray_packet *given) {
    ray_packet rays = *given;
    trace(tree, &rays);
    for (int n = 0; n < PACKET_RAYS; n++) {
        const float origin[3] = {rays.origin[0][n], rays.origin[1][n], rays.origin[2][n]};
        const float direction[3] = {rays.direction[0][n], rays.direction[1][n],
                                    rays.direction[2][n]};
        islet_hit hit;
        ray_hit walked = {0};
        ray single = ray_from(origin, direction);
        bool hits = islet_world_cast(tree->changes.world, origin, direction, INFINITY, &hit);
        assert_int_equal(
            ray_walk(&single, tree->changes.world->size, INFINITY, tree_empty_side, tree, &walked),
            hits);
        assert_int_equal(rays.axis[n] >= 0, hits && given->time[n] > 0);
        for (int i = 0; i < 3 && rays.axis[n] >= 0; i++) {
            assert_true(rays.at[i][n] == hit.voxel[i] && walked.at.axis[i] == hit.voxel[i]);
            assert_true((rays.axis[n] == i) == (hit.normal[i] != 0) &&
                        rays.time[n] == hit.distance);
        }
    }
}

static void packets_agree_with_single_rays_on_every_path_and_after_edits(void **state) {
    islet_engine *engine = new_engine(2);
    islet_world *worlds[] = {new_island(engine, 1, 300, 0),
                             new_rubble(engine, 2, CELL(70, 100, 33), 2)};
    uint64_t chance = 2;
    for (int w = 0; w < COUNT_OF(worlds); w++) {
        occupancy_tree *tree = tree_create(worlds[w]);
        for (int i = 0; i < 4000; i++) {
            if (i % 200 == 0)
                fill_region(worlds[w], random_region(&chance, worlds[w]->size, 70),
                            (voxel)(i % 600 == 0));
            assert_true(tree_step(tree, INT32_MAX));
            ray_packet rays = random_packet(&chance, worlds[w]->size, i % 20 ? i % 2 : 2);
            check_packet(tree, trace_packet_sixteen, &rays);
            for (cpu_path path = CPU_BASELINE; path <= cpu_detect(); path++)
                check_packet(tree, KERNEL_FOR(path, trace_packet), &rays);
        }
        tree_destroy(tree);
        islet_world_destroy(worlds[w]);
    }
    end_engine(engine);
}

static void fill_stream(uint64_t *chance, cell size, ray_stream *rays) {
    rays->count = random_int(chance, 1, STREAM_RAYS);
    for (int n = 0; n < rays->count; n++) {
        for (int i = 0; i < 3; i++) {
            rays->origin[i][n] = random_float(chance, -20, (float)size.axis[i] + 20);
            rays->direction[i][n] =
                i == n % 3 || random_int(chance, 0, 9) ? random_float(chance, -1, 1) : 0;
        }
        rays->time[n] = n % 3 ? INFINITY : (float)random_int(chance, 0, 40);
    }
}

/* Returns how many of the rays it gets wrong. */
static int check_stream(const leap_map *map, trace_stream_function *trace, const ray_stream *given,
                        int *hit_count) {
    static ray_stream rays;
    rays = *given;
    trace(map, &rays);
    int wrong = 0;
    for (int n = 0; n < rays.count; n++) {
        const float origin[3] = {rays.origin[0][n], rays.origin[1][n], rays.origin[2][n]};
        const float direction[3] = {rays.direction[0][n], rays.direction[1][n],
                                    rays.direction[2][n]};
        islet_hit hit;
        bool hits = given->time[n] > 0 &&
                    islet_world_cast(map->changes.world, origin, direction, given->time[n], &hit);
        bool agrees = hits == (rays.axis[n] >= 0);
        for (int i = 0; i < 3 && hits; i++)
            agrees &= rays.at[i][n] == hit.voxel[i] &&
                      (rays.axis[n] == i) == (hit.normal[i] != 0) &&
                      fabsf(rays.time[n] - hit.distance) <= 1e-5f * hit.distance;
        wrong += !agrees;
        *hit_count += hits;
    }
    return wrong;
}

static void streams_agree_with_single_rays_on_every_path_and_after_edits(void **state) {
    static ray_stream rays;
    islet_engine *engine = new_engine(2);
    islet_world *worlds[] = {new_island(engine, 1, 300, 0),
                             new_rubble(engine, 2, CELL(70, 100, 33), 2)};
    uint64_t chance = 3;
    int wrong = 0, hits = 0;
    for (int w = 0; w < COUNT_OF(worlds); w++) {
        occupancy_tree *tree = tree_create(worlds[w]);
        leap_map *map = leap_map_create(worlds[w]);
        for (int i = 0; i < 6; i++) {
            fill_region(worlds[w], random_region(&chance, worlds[w]->size, 70), (voxel)(i % 2));
            assert_true(tree_step(tree, INT32_MAX) && leap_map_step(map, tree, INT32_MAX));
            fill_stream(&chance, worlds[w]->size, &rays);
            wrong += check_stream(map, trace_stream_sixteen, &rays, &hits);
            for (cpu_path path = CPU_BASELINE; path <= cpu_detect(); path++)
                wrong += check_stream(map, KERNEL_FOR(path, trace_stream), &rays, &hits);
        }
        leap_map_destroy(map);
        tree_destroy(tree);
        islet_world_destroy(worlds[w]);
    }
    assert_true(hits > 5000);
    assert_in_range(wrong, 0, 4);
    end_engine(engine);
}

/* The wall is a diagonal of voxels that meet only at their edges, and the rays aim at those. */
static void no_ray_of_a_stream_slips_through_an_edge(void **state) {
    static ray_stream rays = {.count = 2000};
    islet_engine *engine = new_engine(1);
    islet_world *world = new_world(engine, CELL(200, 1, 200));
    for (int i = 0; i < 200; i++)
        fill_region(world, region_of_cell(CELL(i, 0, 199 - i)), MATERIAL_STONE);
    occupancy_tree *tree = tree_create(world);
    leap_map *map = leap_map_create(world);
    assert_true(tree_step(tree, INT32_MAX) && leap_map_step(map, tree, INT32_MAX));
    uint64_t chance = 4;
    for (int n = 0; n < rays.count; n++) {
        int edge = random_int(&chance, 20, 180);
        float sign = n % 2 ? 1 : -1, place[3] = {(float)edge, 0.5f, (float)(200 - edge)};
        for (int i = 0; i < 3; i++) {
            rays.direction[i][n] = i == 1 ? 0 : sign * (float)random_int(&chance, 1, 7) / 7;
            rays.origin[i][n] = place[i] - 14 * rays.direction[i][n];
        }
        rays.time[n] = INFINITY;
    }
    KERNEL_FOR(engine->cpu, trace_stream)(map, &rays);
    for (int n = 0; n < rays.count; n++)
        assert_between(rays.time[n], 13.99, 14.01);
    leap_map_destroy(map);
    tree_destroy(tree);
    islet_world_destroy(world);
    end_engine(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_ray_agrees_with_brute_force),
        cmocka_unit_test(packets_agree_with_single_rays_on_every_path_and_after_edits),
        cmocka_unit_test(streams_agree_with_single_rays_on_every_path_and_after_edits),
        cmocka_unit_test(no_ray_of_a_stream_slips_through_an_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
