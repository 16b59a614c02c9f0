/* STL files, read back plainly and by admesh: each must be a closed, manifold surface. */
#include "support/support.h"

#include "base/os/file.h"
#include "io/mesh_export/watertight.h"
#include "io/mesh_export/writers.h"
#include "world/world.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef _WIN32
#include <sys/wait.h>
#endif

#define PATH "test_stl.stl"
#define OPTIONS(kind, units, axis) \
    ((islet_export_desc){kind, units, ISLET_UP_##axis, .merge = true})
#define FOR_EACH_SURFACE(surface) \
    for (islet_surface surface = 0; (surface) <= ISLET_SURFACE_DUAL_CONTOURING; (surface)++)

enum { HEADER = 84, RECORD = 50 };

/* ---- Reading a file back ---- */

typedef struct stl_record {
    float normal[3], corners[3][3];
} stl_record;

typedef struct edge {
    float from[3], to[3];
} edge;

typedef struct measures {
    size_t count;
    double volume, area, centre[3];
    float min[3], max[3];
} measures;

static int compare_edges(const void *a, const void *b) {
    return memcmp(a, b, sizeof(edge));
}

static edge edge_between(const float from[3], const float to[3]) {
    return (edge){{from[0], from[1], from[2]}, {to[0], to[1], to[2]}};
}

static void assert_edges_pair_up(edge *edges, size_t count) {
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        edge back = edge_between(edges[i].to, edges[i].from);
        assert_true(i == 0 || compare_edges(&edges[i - 1], &edges[i]) != 0);
        assert_non_null(bsearch(&back, edges, count, sizeof *edges, compare_edges));
    }
}

/* The volume is summed in tetrahedra from the origin. */
static void measure_triangle(const stl_record *next, measures *sum, edge sides[3]) {
    const float(*at)[3] = next->corners;
    double cross[3], twice_area = 0, volume = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        cross[i] = ((double)at[1][j] - at[0][j]) * ((double)at[2][k] - at[0][k]) -
                   ((double)at[1][k] - at[0][k]) * ((double)at[2][j] - at[0][j]);
        twice_area = hypot(twice_area, cross[i]);
        volume += cross[i] * at[0][i] / 6;
    }
    assert_true(twice_area > 0);
    sum->area += twice_area / 2;
    sum->volume += volume;
    for (int i = 0; i < 3; i++) {
        assert_between(next->normal[i] - cross[i] / twice_area, -1e-5, 1e-5);
        sum->centre[i] += volume * ((double)at[0][i] + at[1][i] + at[2][i]) / 4;
        sides[i] = edge_between(at[i], at[(i + 1) % 3]);
        sum->min[i] = fminf(sum->min[i], at[0][i]);
        sum->max[i] = fmaxf(sum->max[i], at[0][i]);
    }
}

static measures measure_bytes(allocator *memory, const uint8_t *bytes, size_t size) {
    uint32_t count;
    assert_true(size > HEADER && memcmp(bytes, "solid", 5) != 0);
    memcpy(&count, bytes + HEADER - 4, 4);
    assert_int_equal(size, HEADER + (size_t)count * RECORD);
    measures sum = {count, .min = {INFINITY, INFINITY, INFINITY}};
    edge *edges = NEW_ARRAY(memory, edge, 3 * sum.count);
    for (size_t i = 0; i < count; i++) {
        stl_record next;
        memcpy(&next, bytes + HEADER + i * RECORD, sizeof next);
        measure_triangle(&next, &sum, &edges[3 * i]);
    }
    assert_edges_pair_up(edges, 3 * sum.count);
    memory_free(edges);
    for (int i = 0; i < 3; i++)
        sum.centre[i] /= sum.volume;
    return sum;
}

/* Fails unless the file is a closed surface with sound triangles. */
static measures measure_file(allocator *memory, const char *path) {
    uint8_t *bytes;
    size_t size;
    islet_error error;
    assert_ok(file_read(memory, path, SIZE_MAX, &bytes, &size, &error), error);
    measures sum = measure_bytes(memory, bytes, size);
    memory_free(bytes);
    return sum;
}

#ifndef _WIN32
static void assert_admesh_fixes_nothing(void) {
    static const char *const counts[] = {"Total disconnected facets",
                                         "Degenerate facets",
                                         "Edges fixed",
                                         "Facets removed",
                                         "Facets added",
                                         "Facets reversed",
                                         "Backwards edges",
                                         "Normals fixed"};
    char report[8192] = "";
    FILE *admesh = popen("admesh " PATH, "r"); /* NOLINT(cert-env33-c) */
    assert_non_null(admesh);
    assert_true(fread(report, 1, sizeof report - 1, admesh) > 0);
    assert_int_equal(pclose(admesh), 0);
    for (int i = 0; i < COUNT_OF(counts); i++) {
        const char *line = strstr(report, counts[i]), *colon = line ? strchr(line, ':') : NULL;
        if (!colon || strtol(colon + 1, NULL, 10) != 0)
            give_up(counts[i], report);
    }
}
#endif

static measures exported(const islet_world *world, islet_export_desc options) {
    islet_error error;
    assert_ok(stl_save(world, &options, PATH, NULL, &error), error);
    measures sum = measure_file(&world->engine->memory, PATH);
#ifndef _WIN32
    assert_admesh_fixes_nothing();
#endif
    unlink(PATH);
    return sum;
}

/* ---- Shapes ---- */

static islet_world *new_smooth_world(islet_engine *engine, cell size, const char *edits) {
    islet_world *world = new_world(engine, size);
    world->is_smooth = true;
    apply(world, edits);
    return world;
}

static void a_full_world_is_closed_and_its_flat_sides_are_merged(void **state) {
    islet_world *world = new_world(*state, CELL(64, 33, 100));
    fill_region(world, world_region(world), MATERIAL_STONE);
    measures box = exported(world, OPTIONS(ISLET_SURFACE_BLOCKS, 1, Y));
    assert_between(box.volume / (64 * 33 * 100), 1 - 1e-9, 1 + 1e-9);
    assert_between(box.area / (double)world_count_exposed_faces(world), 1 - 1e-9, 1 + 1e-9);
    assert_between(box.count, 12, box.area / 3);
    FOR_EACH_SURFACE(surface)
    assert_between(exported(world, OPTIONS(surface, 1, Z)).volume / box.volume, 0.98, 1.001);
    islet_world_destroy(world);
}

static void unmerged_it_has_two_triangles_a_face_and_no_sea(void **state) {
    islet_world *world = new_world(*state, CELL(40, 9, 20));
    fill_region(world, world_region(world), MATERIAL_STONE);
    world->sea_level = 4;
    islet_export_desc options = {.scale = 1, .bake_ao = true, .sea = true};
    measures box = exported(world, options);
    assert_int_equal(box.count, 2 * world_count_exposed_faces(world));
    assert_between(box.max[2], 9, 9);
    note remarks = {0};
    options.note = &remarks;
    assert_true(stl_save(world, &options, PATH, NULL, NULL));
    unlink(PATH);
    assert_true(strstr(remarks.text, "the sea is left") &&
                strstr(remarks.text, "occlusion is left"));
    islet_world_destroy(world);
}

static void a_sphere_has_its_volume(void **state) {
    islet_world *world =
        new_smooth_world(*state, CELL(70, 70, 70), "add sphere 34.3 35.1 33.8 30 stone");
    FOR_EACH_SURFACE(surface) {
        measures ball = exported(world, OPTIONS(surface, 0.5f, Z));
        assert_between(ball.volume / (4 * PI / 3 * 15 * 15 * 15), 0.995, 1.005);
    }
    islet_world_destroy(world);
}

static void z_up_turns_without_mirroring(void **state) {
    islet_world *world = new_smooth_world(*state, CELL(40, 30, 50),
                                          "add box 2 0 3 30 4 7 stone\n"
                                          "add box 2 0 3 6 20 7 stone\nadd box 2 0 3 6 4 14 stone");
    FOR_EACH_SURFACE(surface) {
        measures y_up = exported(world, OPTIONS(surface, 1, Y));
        measures z_up = exported(world, OPTIONS(surface, 3, Z));
        const double turned[3] = {y_up.centre[0], 50 - y_up.centre[2], y_up.centre[1]};
        const double far_corner[3] = {30, 20, 14};
        for (int i = 0; i < 3; i++) {
            assert_between(y_up.max[i] - far_corner[i], -0.01, 0.01);
            assert_between(z_up.centre[i] / 3 - turned[i], -0.001, 0.001);
        }
        assert_between(z_up.volume / y_up.volume, 26.99, 27.01);
        assert_between(z_up.min[2], 0, 0.02);
    }
    islet_world_destroy(world);
}

/* ---- Repairs ---- */

static void voxels_that_share_an_edge_are_joined(void **state) {
    islet_world *world = new_world(*state, CELL(40, 40, 40));
    for (int axis = 0; axis < 3; axis++) {
        cell other = CELL(32, 32, 32);
        other.axis[axis] = 31;
        fill_region(world, world_region(world), AIR);
        fill_region(world, region_of_cell(CELL(31, 31, 31)), MATERIAL_STONE);
        fill_region(world, region_of_cell(other), MATERIAL_STONE);
        measures pair = exported(world, OPTIONS(ISLET_SURFACE_BLOCKS, 1, Z));
        assert_int_equal(pair.count, 24 + 4);
        assert_between(pair.volume, 2.005, 2.015); /* four tetrahedra, each 0.02 / sqrt(2) / 6 */
    }
    islet_world_destroy(world);
}

/* The join is four tetrahedra, each of the midpoint's offset / sqrt(2) / 6 cubic voxels. That
 * offset is 0.02 mm, but from 0.02 to 0.125 of a voxel. */
static void a_join_keeps_its_printed_size_at_small_scales(void **state) {
    static const float scales[] = {10, 0.25f, 0.01f}, offsets[] = {0.02f, 0.08f, 0.125f};
    islet_world *world = new_world(*state, CELL(2, 2, 1));
    apply(world, "add box 0 0 0 1 1 1 stone\nadd box 1 1 0 2 2 1 stone");
    for (int i = 0; i < COUNT_OF(scales); i++) {
        double volume = exported(world, OPTIONS(ISLET_SURFACE_BLOCKS, scales[i], Y)).volume;
        double join = volume / pow(scales[i], 3) - 2;
        assert_between(join / (4 * offsets[i] / sqrt(2) / 6), 0.99, 1.01);
    }
    islet_world_destroy(world);
}

/* A tetrahedron with a fifth corner half way along one edge, where a sliver closes the gap. */
static void a_sliver_is_given_area(void **state) {
    allocator *memory = &((islet_engine *)*state)->memory;
    vec3s o = {{0, 0, 0}}, x = {{6, 0, 0}}, y = {{0, 1, 0}}, z = {{0, 0, 1}}, half = {{3, 0, 0}};
    soup_triangle triangles[] = {{{o, y, x}},    {{o, z, y}},    {{x, y, z}},
                                 {{o, half, z}}, {{half, x, z}}, {{o, x, half}}};
    triangle_soup repaired = {0};
    assert_true(watertight_repair(&(triangle_soup){triangles, 6}, 6, 0.02f, memory, &repaired));
    assert_int_equal(repaired.count, 8);
    edge edges[3 * 8];
    measures sum = {0};
    for (int i = 0; i < 8; i++) {
        const vec3s *at = repaired.items[i].corners;
        vec3s normal = glms_vec3_crossn(glms_vec3_sub(at[1], at[0]), glms_vec3_sub(at[2], at[0]));
        stl_record next = {.normal = {normal.x, normal.y, normal.z}};
        memcpy(next.corners, at, sizeof next.corners);
        measure_triangle(&next, &sum, &edges[3 * i]);
    }
    assert_edges_pair_up(edges, COUNT_OF(edges));
    assert_between(sum.volume, 0.99999, 1.00001);
    memory_free(repaired.items);
}

/* A `percent` of 0 gives a checkerboard. */
static void sprinkle(islet_world *world, region box, uint64_t seed, int percent) {
    FOR_EACH_CELL (at, box)
        if (percent ? random_int(&seed, 1, 100) <= percent : (at.x + at.y + at.z) % 2)
            assert_true(world_set(world, at, MATERIAL_STONE));
    world_mark_dirty(world, box);
}

static void assert_printable(const islet_world *world, float scale, double most_growth) {
    double voxels = (double)world_count_solid(world) * scale * scale * scale;
    FOR_EACH_SURFACE(surface) {
        double volume = exported(world, OPTIONS(surface, scale, Z)).volume;
        if (surface == ISLET_SURFACE_BLOCKS)
            assert_between(volume / voxels, 0.9999, 1 + most_growth);
        assert_true(volume > 0);
    }
}

static void noise_is_repaired_across_chunks_and_at_the_worlds_edge(void **state) {
    const region boxes[] = {{CELL(27, 27, 27), CELL(37, 37, 37)},
                            {CELL(0, 0, 0), CELL(7, 7, 7)},
                            {CELL(4088, 58, 90), CELL(4096, 64, 100)}};
    for (int percent = 0; percent < 100; percent += 25) {
        islet_world *world = new_world(*state, CELL(4096, 64, 100));
        for (int i = 0; i < COUNT_OF(boxes); i++)
            sprinkle(world, boxes[i], (uint64_t)percent + i, percent);
        assert_printable(world, percent == 50 ? 1.7f : 1, percent ? 0.02 : 0.06);
        islet_world_destroy(world);
    }
}

static void islands_and_rubble_are_printable(void **state) {
    islet_world *world = new_island(*state, 1, 64, 0);
    assert_printable(world, 0.1f, 0.005);
    islet_world_destroy(world);
    world = new_rubble(*state, 2, CELL(45, 36, 40), 5);
    assert_printable(world, 1, 0.005);
    islet_world_destroy(world);
}

static void sharp_shapes_far_from_the_origin_are_printable(void **state) {
    islet_world *world = new_smooth_world(*state, CELL(4096, 40, 40), "");
    uint64_t chance = 5;
    for (int i = 0; i < 40; i++) {
        int x = random_int(&chance, 4050, 4090), y = random_int(&chance, -3, 35);
        int z = random_int(&chance, -3, 35);
        char line[128];
        snprintf(line, sizeof line, "%s box %d.5 %d.3 %d %d %d %d.5 %s rotate %d %d 0",
                 i % 3 ? "add" : "carve", x, y, z, x + 12, y + 1 + i % 9, z + 10,
                 i % 3 ? "stone" : "", i % 2 * 45, i % 4 * 15);
        apply(world, line);
    }
    assert_printable(world, 1.3f, 0.005);
    islet_world_destroy(world);
}

/* ---- Streaming and failing ---- */

#ifndef _WIN32
static void a_pipe_will_do(void **state) {
    islet_world *world = new_island(*state, 3, 40, 0);
    islet_export_desc options = OPTIONS(ISLET_SURFACE_BLOCKS, 1, USUAL);
    int ends[2], status = -1;
    char path[32];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    snprintf(path, sizeof path, "/proc/self/fd/%d", ends[child == 0]);
    if (child == 0)
        _exit(!stl_save(world, &options, path, NULL, NULL));
    close(ends[1]);
    size_t count = measure_file(&world->engine->memory, path).count;
    close(ends[0]);
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    assert_int_equal(count, exported(world, options).count);
    islet_world_destroy(world);
}
#endif

static void memory_does_not_grow_with_the_mesh(void **state) {
    islet_world *world = new_world(*state, CELL(8, 8, 4096));
    allocator *memory = &world->engine->memory;
    sprinkle(world, (region){.max = CELL(4, 4, 4096)}, 1, 50);
    size_t limit = memory->byte_limit;
    memory->byte_limit = memory->bytes + (2 << 20); /* the triangles take five times that */
    islet_error error;
    assert_ok(stl_save(world, &OPTIONS(ISLET_SURFACE_BLOCKS, 1, Z), PATH, NULL, &error), error);
    memory->byte_limit = limit;
    unlink(PATH);
    islet_world_destroy(world);
}

static void assert_refused(const islet_world *world, islet_export_desc options, const char *words) {
    islet_error error;
    assert_false(stl_save(world, &options, PATH, NULL, &error));
    if (!strstr(error.message, words) || !strstr(error.message, PATH))
        give_up(words, error.message);
    assert_int_not_equal(access(PATH, F_OK), 0);
}

static void an_empty_world_or_a_wild_scale_is_refused(void **state) {
    islet_world *world = new_world(*state, CELL(40, 40, 40));
    FOR_EACH_SURFACE(surface)
    assert_refused(world, OPTIONS(surface, 1, Z), "the world is empty");
    const float scales[] = {0, -1, NAN, INFINITY, 1001};
    for (int i = 0; i < COUNT_OF(scales); i++)
        assert_refused(world, OPTIONS(ISLET_SURFACE_BLOCKS, scales[i], Z), "the scale must be");
    islet_world_destroy(world);
}

static void any_allocation_may_fail(void **state) {
    islet_world *world = new_world(*state, CELL(34, 4, 4));
    allocator *memory = &world->engine->memory;
    sprinkle(world, (region){CELL(30, 0, 0), world->size}, 1, 50);
    FOR_EACH_SURFACE(surface) {
        bool written = false;
        islet_error error;
        for (uint64_t allowed = 0; !written; allowed++) {
            memory->count_limit = memory->count + allowed;
            written = stl_save(world, &OPTIONS(surface, 1, Z), PATH, NULL, &error);
            assert_true(written ? allowed > 10 : error.status == ISLET_ERROR_MEMORY);
            assert_int_equal(unlink(PATH) == 0, written);
        }
        memory->count_limit = UINT64_MAX;
    }
    islet_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_world_is_closed_and_its_flat_sides_are_merged),
        cmocka_unit_test(unmerged_it_has_two_triangles_a_face_and_no_sea),
        cmocka_unit_test(a_sphere_has_its_volume),
        cmocka_unit_test(z_up_turns_without_mirroring),
        cmocka_unit_test(voxels_that_share_an_edge_are_joined),
        cmocka_unit_test(a_sliver_is_given_area),
        cmocka_unit_test(noise_is_repaired_across_chunks_and_at_the_worlds_edge),
        cmocka_unit_test(islands_and_rubble_are_printable),
        cmocka_unit_test(sharp_shapes_far_from_the_origin_are_printable),
#ifndef _WIN32
        cmocka_unit_test(a_pipe_will_do),
#endif
        cmocka_unit_test(memory_does_not_grow_with_the_mesh),
        cmocka_unit_test(an_empty_world_or_a_wild_scale_is_refused),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_join_keeps_its_printed_size_at_small_scales),
    };
    unlink(PATH);
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
