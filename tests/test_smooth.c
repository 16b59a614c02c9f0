/* Marching cubes and dual contouring, against formulas and against what any closed mesh must be. */
#include "support/support.h"

#include "base/memory.h"
#include "edit/edit.h"
#include "edit/undo.h"
#include "mesh/qef.h"
#include "mesh/smooth_mesh.h"
#include "world/world.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CUBES = ISLET_SURFACE_MARCHING_CUBES, CONTOURS = ISLET_SURFACE_DUAL_CONTOURING };

static islet_world *new_smooth(islet_engine *engine, cell size, const char *lines) {
    islet_world *world = new_world(engine, size);
    world->is_smooth = true;
    apply(world, lines);
    return world;
}

/* Every triangle's three vertices in turn. */
typedef LIST(smooth_vertex) soup;

static soup soup_of(const islet_world *world, int surface) {
    soup all = {0};
    smooth_mesh *mesh = smooth_mesh_create(world, surface);
    assert_true(smooth_mesh_step(mesh, INT_MAX));
    for (const smooth_chunk *own = mesh->chunks; own < mesh->chunks + mesh->changes.count; own++)
        for (uint32_t i = 0; i < 3 * own->triangle_count; i++)
            assert_true(APPEND(&world->engine->memory, all,
                               own->vertices[own->triangles[i / 3].corners[i % 3]]));
    assert_int_equal(all.count, 3 * mesh->triangle_count);
    smooth_mesh_destroy(mesh);
    return all;
}

static vec3s position_of(soup all, size_t i) {
    return vec3_from(all.items[i].position);
}

static vec3s normal_of(soup all, size_t i) {
    const int8_t *packed = all.items[i].normal;
    return glms_vec3_normalize(VEC3(packed[0], packed[1], packed[2]));
}

static double volume_of(soup all) {
    double sum = 0;
    for (size_t i = 0; i < all.count; i += 3)
        sum += glms_vec3_dot(
            position_of(all, i),
            glms_vec3_cross(glms_vec3_sub(position_of(all, i + 1), position_of(all, i)),
                            glms_vec3_sub(position_of(all, i + 2), position_of(all, i))));
    return sum / 6;
}

static int compare_edges(const void *a, const void *b) {
    return memcmp(a, b, 2 * sizeof(vec3s));
}

/* Each edge is run as often one way as the other; and if `manifold`, just once. */
static void assert_closed(allocator *memory, soup all, bool manifold) {
    vec3s *forth = NEW_ARRAY(memory, vec3s, 2 * all.count),
          *back = NEW_ARRAY(memory, vec3s, 2 * all.count);
    for (size_t i = 0; i < all.count; i++) {
        forth[2 * i] = back[2 * i + 1] = position_of(all, i);
        forth[2 * i + 1] = back[2 * i] = position_of(all, i - i % 3 + (i + 1) % 3);
    }
    qsort(forth, all.count, 2 * sizeof(vec3s), compare_edges);
    qsort(back, all.count, 2 * sizeof(vec3s), compare_edges);
    assert_true(memcmp(forth, back, 2 * all.count * sizeof(vec3s)) == 0);
    for (size_t i = 1; manifold && i < all.count; i++)
        assert_true(compare_edges(forth + 2 * i, forth + 2 * i - 2) != 0);
    memory_free(forth);
    memory_free(back);
}

static float nearest_vertex(soup all, vec3s point) {
    float least = INFINITY;
    for (size_t i = 0; i < all.count; i++)
        least = min_float(least, glms_vec3_distance(position_of(all, i), point));
    return least;
}

static void a_sphere_is_closed_round_and_open_to_the_sky(void **state) {
    islet_world *world = new_smooth(*state, CELL(70, 70, 70), "add sphere 33.3 34.1 35.7 30 stone");
    for (int surface = CUBES; surface <= CONTOURS; surface++) {
        soup all = soup_of(world, surface);
        assert_closed(&world->engine->memory, all, true);
        assert_between(volume_of(all) / (4 * PI / 3 * 27000), 0.998, 1.002);
        for (size_t i = 0; i < all.count; i++) {
            vec3s out = glms_vec3_sub(position_of(all, i), VEC3(33.3f, 34.1f, 35.7f));
            assert_between(glms_vec3_norm(out), 29.97, 30.03);
            assert_between(glms_vec3_dot(glms_vec3_normalize(out), normal_of(all, i)), 0.999,
                           1.001);
            assert_between(all.items[i].openness, 230, 255);
            assert_int_equal(all.items[i].entry, MATERIAL_STONE);
        }
        memory_free(all.items);
    }
    islet_world_destroy(world);
}

/* Whether the box's surface crosses an edge of the corner's cube on each of the corner's three
 * faces.
 */
static bool cube_sees_all_faces(const primitive *box, vec3s corner) {
    islet_shape shape = primitive_shape(box);
    unsigned faces = 0;
    for (int edge = 0; edge < 24; edge++) {
        vec3s ends[2];
        for (int i = 0; i < 3; i++)
            ends[0].raw[i] = ends[1].raw[i] =
                floorf(corner.raw[i] - 0.5f) + 0.5f + (float)(edge >> i & 1);
        ends[1].raw[edge / 8] += edge >> edge / 8 & 1 ? -1 : 1;
        if (shape.field(box, ends[0].raw) <= 0 || shape.field(box, ends[1].raw) > 0)
            continue;
        for (int step = 0; step < 20; step++) {
            vec3s middle = glms_vec3_center(ends[0], ends[1]);
            ends[shape.field(box, middle.raw) <= 0] = middle;
        }
        vec3s out = glms_vec3_sub(ends[0], vec3_from(box->centre));
        unsigned near = 0;
        for (int i = 0; i < 3; i++)
            near |= (unsigned)(box->size[i] - fabsf(glms_vec3_dot(out, vec3_from(box->axes[i]))) <
                               0.01f)
                    << i;
        faces |= count_bits(near) == 1 ? near : 0;
    }
    return faces == 7;
}

static void dual_contouring_finds_the_corners_of_a_box(void **state) {
    uint64_t chance = 2;
    int turned_corners = 0;
    for (int round = 0; round < 60; round++) {
        islet_world *world = new_smooth(*state, CELL(48, 48, 48), "");
        float centre[3], size[3];
        for (int i = 0; i < 3; i++)
            centre[i] = random_float(&chance, 28, 34), size[i] = random_float(&chance, 3, 7);
        primitive box = primitive_at(ISLET_PRIMITIVE_BOX, centre, size);
        for (int axis = 0; round >= 20 && axis < 3; axis++)
            primitive_rotate(&box, axis, random_float(&chance, 0, 90));
        assert_true(stamp_primitive(world, ISLET_ADD, &box, plain_colour(0), NULL));
        soup all = soup_of(world, CONTOURS);
        for (int n = 0; n < 8; n++) {
            vec3s corner = vec3_from(centre);
            for (int i = 0; i < 3; i++)
                corner =
                    vec3_muladd(corner, vec3_from(box.axes[i]), n >> i & 1 ? size[i] : -size[i]);
            if (round >= 20 && !cube_sees_all_faces(&box, corner))
                continue;
            assert_between(nearest_vertex(all, corner), 0, 0.05);
            turned_corners += round >= 20;
        }
        memory_free(all.items);
        islet_world_destroy(world);
    }
    assert_between(turned_corners, 10, 320);
}

static void sharp_edges_are_shaded_sharp(void **state) {
    islet_world *world =
        new_smooth(*state, CELL(48, 48, 48),
                   "add box 20.3 21.2 22.8 40.1 37.6 39.4 stone\ncarve box 30.7 30.2 0 48 48 48");
    soup all = soup_of(world, CONTOURS);
    for (size_t i = 0; i < all.count; i++) {
        size_t first = i - i % 3;
        vec3s facing =
            glms_vec3_cross(glms_vec3_sub(position_of(all, first + 1), position_of(all, first)),
                            glms_vec3_sub(position_of(all, first + 2), position_of(all, first)));
        assert_between(glms_vec3_dot(glms_vec3_normalize(facing), normal_of(all, i)), 0.99, 1.001);
    }
    assert_between(volume_of(all) / ((19.8 * 16.4 - 9.4 * 7.4) * 16.6), 0.998, 1.002);
    memory_free(all.items);
    islet_world_destroy(world);
}

static void a_crater_is_truly_round_and_undoes_exactly(void **state) {
    islet_world *world = new_smooth(*state, CELL(64, 64, 64), "add half-space 0 30.3 0 stone");
    soup before = soup_of(world, CONTOURS);
    history *past = islet_history_create(world, 0, NULL);
    apply(world, "blast 31.6 29.2 32.4 9");
    for (int surface = CUBES; surface <= CONTOURS; surface++) {
        soup all = soup_of(world, surface);
        for (size_t i = 0; i < all.count; i++) {
            vec3s at = position_of(all, i);
            float out = glms_vec3_distance(at, VEC3(31.6f, 29.2f, 32.4f));
            if (out < 20)
                assert_between(min_float(fabsf(out - 9), fabsf(at.y - 30.3f)), 0, 0.06);
        }
        memory_free(all.items);
    }
    assert_true(islet_history_undo(past));
    soup after = soup_of(world, CONTOURS);
    assert_int_equal(after.count, before.count);
    assert_memory_equal(after.items, before.items, before.count * sizeof(smooth_vertex));
    memory_free(before.items);
    memory_free(after.items);
    islet_history_destroy(past);
    islet_world_destroy(world);
}

/* It jumps, and has no slope anywhere. */
static float static_noise(const void *seed, const float point[3]) {
    uint32_t hash = hash_at(*(const uint64_t *)seed + (uint64_t)(point[1] * 1.3f), 0,
                            (int)(point[0] * 1.3f), (int)(point[2] * 1.3f));
    return hash_between(hash, -1, 1);
}

static float waves(const void *seed, const float point[3]) {
    float phase = (float)*(const uint64_t *)seed;
    return sinf(0.9f * point[0] + phase) + sinf(0.7f * point[1] * cosf(0.1f * point[0])) +
           sinf(point[2] - phase);
}

static void random_fields_and_bare_voxels_leave_no_open_edge(void **state) {
    for (uint64_t seed = 0; seed < 9; seed++) {
        islet_world *world = seed % 3 == 2 ? new_rubble(*state, seed, CELL(40, 33, 64), 5)
                                           : new_smooth(*state, CELL(38, 36 + (int)seed, 37), "");
        islet_shape shape = {seed % 3 ? waves : static_noise, &seed, {22, 24, 0}, {99, 99, 99}};
        if (seed % 3 < 2)
            assert_true(islet_world_edit(world, ISLET_ADD, &shape, 0, NULL));
        for (int surface = CUBES; surface <= CONTOURS; surface++) {
            soup all = soup_of(world, surface);
            assert_closed(&world->engine->memory, all, surface == CUBES);
            assert_between(volume_of(all) / (double)world_count_solid(world), 0.5, 1.3);
            memory_free(all.items);
        }
        islet_world_destroy(world);
    }
}

static float step_at_20(const void *context, const float point[3]) {
    return point[1] < 20.2f ? 1e-3f : -1e30f;
}

static void a_field_needs_no_derivative(void **state) {
    islet_world *world = new_smooth(*state, CELL(40, 40, 40), "");
    islet_shape shape = {step_at_20, NULL, {0, 0, 0}, {40, 40, 40}};
    assert_true(islet_world_edit(world, ISLET_ADD, &shape, 0, NULL));
    soup all = soup_of(world, CONTOURS);
    assert_between(volume_of(all) / 1600, 20.19, 20.21);
    memory_free(all.items);
    islet_world_destroy(world);
}

/* Good at every voxel's centre, and bad only between them. */
static float bad_between(const void *value, const float point[3]) {
    return fabsf(point[1] - 9) < 0.2f ? *(const float *)value : 9 - point[1];
}

static void a_field_that_is_not_finite_is_an_error(void **state) {
    islet_world *world = new_smooth(*state, CELL(20, 20, 20), "");
    const float values[] = {NAN, INFINITY, -INFINITY};
    for (int i = 0; i < COUNT_OF(values); i++) {
        islet_shape shape = {bad_between, &values[i], {0, 0, 0}, {20, 20, 20}};
        islet_error error;
        assert_false(islet_world_edit(world, ISLET_ADD, &shape, 0, &error));
        assert_string_equal(error.message, i ? "the field is infinite at 0.5, 9, 0.5"
                                             : "the field is NaN at 0.5, 9, 0.5");
    }
    islet_world_destroy(world);
}

static void samples_give_the_surface_of_their_function(void **state) {
    cell size = CELL(41, 35, 66);
    islet_world *world = new_smooth(*state, size, "");
    float *samples = NEW_ARRAY(&world->engine->memory, float, region_volume(world_region(world))),
          *next = samples;
    vec3s centre = VEC3(24.2f, 17.4f, 33.1f);
    FOR_EACH_CELL (at, world_region(world))
        *next++ = 15 - glms_vec3_distance(centre, glms_vec3_adds(cell_to_vec3(at), 0.5f));
    assert_true(islet_world_edit_samples(world, ISLET_ADD, samples, 0, NULL));
    soup all = soup_of(world, CUBES);
    assert_between(volume_of(all) / (4 * PI / 3 * 3375), 0.995, 1.005);
    for (size_t i = 0; i < all.count; i++)
        assert_between(
            glms_vec3_dot(glms_vec3_normalize(glms_vec3_sub(position_of(all, i), centre)),
                          normal_of(all, i)),
            0.998, 1.001);
    islet_error error;
    samples[50000] = NAN;
    assert_false(islet_world_edit_samples(world, ISLET_CARVE, samples, 0, &error));
    assert_string_equal(error.message, "sample 50000 is NaN");
    memory_free(all.items);
    memory_free(samples);
    islet_world_destroy(world);
}

static void only_chunks_that_the_surface_crosses_store_it(void **state) {
    islet_world *world = new_smooth(*state, CELL(64, 160, 64),
                                    "add half-space 0 40.2 0 stone\nadd half-space 0 100.7 0 soil");
    FOR_EACH_CELL (position, world_chunk_grid(world))
        assert_int_equal(world_chunk(world, position)->surface != NULL, position.y == 3);
    islet_world_destroy(world);
}

/* ---- Dual contouring's choices ---- */

/* The plane x + y = 1.6, given by a point outside the bounds. Clamping that would give y = 0.1. */
static void a_bounded_qef_stays_on_its_plane(void **state) {
    qef sum = {0};
    qef_add(&sum, (vec3){1.5f, 0.1f, 0.5f}, (vec3){sqrtf(0.5f), sqrtf(0.5f), 0});
    vec3 best;
    qef_solve(sum, (vec3){0, 0, 0}, (vec3){1, 1, 1}, best);
    assert_between(best[0], 1, 1);
    assert_between(best[1], 0.57, 0.6);
    assert_between(best[2], 0.499, 0.501);
}

/* The wrong diagonal of a quad along one of the box's edges cuts a notch in it. Of the box's
 * area of 2400, about 21 is off its faces; always taking the same diagonal leaves 27. */
static void quads_are_split_along_sharp_edges(void **state) {
    islet_world *world = new_smooth(*state, CELL(48, 48, 48), "");
    primitive box = primitive_at(ISLET_PRIMITIVE_BOX, (float[]){24, 24, 24}, (float[]){10, 10, 10});
    for (int axis = 0; axis < 3; axis++)
        primitive_rotate(&box, axis, 20 + 15 * (float)axis);
    assert_true(stamp_primitive(world, ISLET_ADD, &box, plain_colour(0), NULL));
    soup all = soup_of(world, CONTOURS);
    double area_off_faces = 0;
    for (size_t i = 0; i < all.count; i += 3) {
        vec3s cross = glms_vec3_cross(glms_vec3_sub(position_of(all, i + 1), position_of(all, i)),
                                      glms_vec3_sub(position_of(all, i + 2), position_of(all, i)));
        float best = 0;
        for (int axis = 0; axis < 3; axis++)
            best = max_float(best, fabsf(glms_vec3_dot(cross, vec3_from(box.axes[axis]))));
        if (best < 0.95f * glms_vec3_norm(cross))
            area_off_faces += glms_vec3_norm(cross) / 2;
    }
    assert_between(area_off_faces, 0, 24);
    memory_free(all.items);
    islet_world_destroy(world);
}

static void a_vertex_has_the_colour_of_the_highest_voxel_in_its_cube(void **state) {
    islet_world *world = new_smooth(*state, CELL(30, 30, 30), "add sphere 15.2 15.1 14.8 12 stone");
    FOR_EACH_CELL (at, world_region(world))
        if (at.y % 2 && world_get(world, at) != AIR)
            assert_true(world_set(world, at, MATERIAL_SNOW));
    soup all = soup_of(world, CONTOURS);
    for (size_t i = 0; i < all.count; i++) {
        vec3s low = glms_vec3_subs(position_of(all, i), 0.5f);
        cell first = CELL(floor_to_int(low.x), floor_to_int(low.y), floor_to_int(low.z));
        int solid_above = 0;
        for (int corner = 0; corner < 4; corner++)
            solid_above +=
                world_get(world, cell_add(first, CELL(corner & 1, 1, corner >> 1))) != AIR;
        int highest = first.y + (solid_above > 0);
        assert_int_equal(all.items[i].entry, highest % 2 ? MATERIAL_SNOW : MATERIAL_STONE);
    }
    memory_free(all.items);
    islet_world_destroy(world);
}

/* ---- Bare voxels, with no stored crossings ---- */

/* A vertex left on its voxel's face is out by up to half an edge, which is about 0.22 on a sphere,
 * as a root mean square. */
static void a_sphere_of_bare_voxels_is_smoothed(void **state) {
    islet_world *world = new_world(*state, CELL(50, 50, 50));
    apply(world, "add sphere 25.2 24.9 25.4 20 stone");
    soup all = soup_of(world, CUBES);
    double squares = 0;
    for (size_t i = 0; i < all.count; i++)
        squares +=
            pow(glms_vec3_distance(position_of(all, i), VEC3(25.2f, 24.9f, 25.4f)) - 20.0, 2);
    assert_between(sqrt(squares / (double)all.count), 0, 0.15);
    memory_free(all.items);
    islet_world_destroy(world);
}

static void a_trunk_keeps_its_width_down_to_the_ground(void **state) {
    islet_world *world = new_world(*state, CELL(20, 20, 20));
    apply(world, "add box 0 0 0 20 5 20 stone\nadd box 10 5 10 11 15 11 wood");
    soup all = soup_of(world, CUBES);
    int seen = 0;
    for (size_t i = 0; i < all.count; i++) {
        vec3s at = position_of(all, i);
        if (all.items[i].entry != MATERIAL_WOOD || at.y > 14)
            continue;
        assert_between(fabsf(at.x - 10.5f) + fabsf(at.z - 10.5f), 0.5, 0.5);
        assert_int_equal(all.items[i].normal[1], 0);
        seen += at.y == 5.5f;
    }
    assert_true(seen >= 4);
    memory_free(all.items);
    islet_world_destroy(world);
}

/* Each step is two voxels high, so the blocks show soil under every step's grass. */
static void a_grassy_slope_hides_its_soil(void **state) {
    islet_world *world = new_world(*state, CELL(12, 30, 12));
    for (int x = 0; x < 12; x++) {
        fill_region(world, (region){CELL(x, 0, 0), CELL(x + 1, 2 * x + 4, 12)}, MATERIAL_GRASS);
        fill_region(world, (region){CELL(x, 0, 0), CELL(x + 1, 2 * x + 3, 12)}, MATERIAL_SOIL);
    }
    for (int surface = CUBES; surface <= CONTOURS; surface++) {
        soup all = soup_of(world, surface);
        for (size_t i = 0; i < all.count; i++) {
            vec3s at = position_of(all, i);
            if (at.y > 1 && fabsf(at.x - 6) < 4 && fabsf(at.z - 6) < 4)
                assert_int_equal(all.items[i].entry, MATERIAL_GRASS);
        }
        memory_free(all.items);
    }
    islet_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sphere_is_closed_round_and_open_to_the_sky),
        cmocka_unit_test(dual_contouring_finds_the_corners_of_a_box),
        cmocka_unit_test(sharp_edges_are_shaded_sharp),
        cmocka_unit_test(a_crater_is_truly_round_and_undoes_exactly),
        cmocka_unit_test(random_fields_and_bare_voxels_leave_no_open_edge),
        cmocka_unit_test(a_field_needs_no_derivative),
        cmocka_unit_test(a_field_that_is_not_finite_is_an_error),
        cmocka_unit_test(samples_give_the_surface_of_their_function),
        cmocka_unit_test(only_chunks_that_the_surface_crosses_store_it),
        cmocka_unit_test(a_bounded_qef_stays_on_its_plane),
        cmocka_unit_test(quads_are_split_along_sharp_edges),
        cmocka_unit_test(a_vertex_has_the_colour_of_the_highest_voxel_in_its_cube),
        cmocka_unit_test(a_sphere_of_bare_voxels_is_smoothed),
        cmocka_unit_test(a_trunk_keeps_its_width_down_to_the_ground),
        cmocka_unit_test(a_grassy_slope_hides_its_soil),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
