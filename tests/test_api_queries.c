/* Boxes against the voxels, checked by brute force, and the screen, checked by pictures. */
#include "support/stage.h"

typedef struct moving_box {
    float min[3], max[3], direction[3];
} moving_box;

/* Half of them lie on quarters of a voxel, so that faces touch and cross planes at once. */
static moving_box random_box(uint64_t *chance, cell size) {
    moving_box box;
    bool is_snapped = random_int(chance, 0, 1);
    for (int i = 0; i < 3; i++) {
        float side = (float)size.axis[i], target = random_float(chance, 0, side);
        float values[3] = {random_float(chance, -12, side + 8), random_float(chance, 0.25f, 4)};
        values[2] = random_int(chance, 0, 4) ? (target - values[0]) / 16 : 0;
        for (int k = 0; is_snapped && k < 3; k++)
            values[k] = roundf(4 * values[k]) / 4;
        box.min[i] = values[0];
        box.max[i] = values[0] + values[1];
        box.direction[i] = values[2];
    }
    return box;
}

/* The slab test: when the box first overlaps one voxel, which may be before 0; or infinity. */
static double time_of_overlap(const moving_box *box, cell at) {
    double first = -INFINITY, last = INFINITY;
    for (int i = 0; i < 3; i++) {
        double near = at.axis[i] - (double)box->max[i], far = at.axis[i] + 1 - (double)box->min[i];
        double speed = box->direction[i];
        if (speed == 0 && (near >= 0 || far <= 0))
            return INFINITY;
        if (speed != 0) {
            first = fmax(first, (speed > 0 ? near : far) / speed);
            last = fmin(last, (speed > 0 ? far : near) / speed);
        }
    }
    return first < last && last > 0 ? first : INFINITY;
}

static void assert_on_its_face(const moving_box *box, const islet_hit *hit) {
    int axis = hit->normal[0] ? 0 : hit->normal[1] ? 1 : 2, sign = hit->normal[axis];
    float face = (sign > 0 ? box->min : box->max)[axis] + hit->distance * box->direction[axis];
    assert_true((float)sign * box->direction[axis] < 0);
    assert_between(face - (float)(hit->voxel[axis] + (sign > 0)), -1e-3, 1e-3);
}

static void sweeps_and_overlaps_agree_with_brute_force(void **state) {
    enum { SPECKS = 400 };
    islet_world *world = new_world(((stage *)*state)->engine, CELL(70, 40, 36));
    uint64_t chance = 1;
    cell specks[SPECKS];
    for (int i = 0; i < SPECKS; i++) {
        specks[i] = random_region(&chance, world->size, 1).min;
        fill_region(world, region_of_cell(specks[i]), MATERIAL_STONE);
    }
    int hits = 0, overlaps = 0;
    for (int i = 0; i < 6000; i++) {
        moving_box box = random_box(&chance, world->size);
        float reach = i % 2 ? INFINITY : (float)random_int(&chance, 0, 20);
        double first = INFINITY;
        for (int k = 0; k < SPECKS; k++)
            first = fmin(first, time_of_overlap(&box, specks[k]));
        assert_int_equal(islet_world_overlaps(world, box.min, box.max), first < 0);
        islet_hit hit;
        bool found = islet_world_sweep(world, box.min, box.max, box.direction, reach, &hit);
        assert_int_equal(found, first < INFINITY && first <= reach);
        if (!found)
            continue;
        assert_true(hit.distance == (float)fmax(first, 0));
        assert_true(world_get(world, cell_from(hit.voxel)) != AIR);
        assert_true(fmax(time_of_overlap(&box, cell_from(hit.voxel)), 0) == fmax(first, 0));
        assert_int_equal(abs(hit.normal[0]) + abs(hit.normal[1]) + abs(hit.normal[2]), first >= 0);
        if (first >= 0)
            assert_on_its_face(&box, &hit);
        hits++;
        overlaps += first < 0;
    }
    assert_between(hits, 1000, 5000);
    assert_between(overlaps, 50, 1000);
    islet_world_destroy(world);
}

static void a_box_slides_on_a_floor_and_no_speed_or_thinness_passes_a_wall(void **state) {
    islet_world *world = new_world(((stage *)*state)->engine, CELL(64, 8, 8));
    apply(world, "add box 0 0 0 64 1 8 stone\nadd box 40 0 0 41 8 8 stone");
    const float min[3] = {2, 1, 2}, max[3] = {3, 3, 3}, huge[3] = {1e30f, 1e30f, 1e30f};
    islet_hit hit;
    assert_true(islet_world_sweep(world, min, max, (float[3]){1}, 100, &hit));
    assert_true(hit.distance == 37 && hit.normal[0] == -1);
    assert_true(islet_world_sweep(world, min, max, (float[3]){1, -1, 1}, 100, &hit));
    assert_true(hit.distance == 0 && hit.normal[1] == 1);
    assert_true(islet_world_sweep(world, min, min, (float[3]){1e30f}, 1, &hit));
    assert_int_equal(hit.voxel[0], 40);
    assert_true(islet_world_overlaps(world, min, huge));
    assert_false(islet_world_overlaps(world, huge, min));
    assert_false(islet_world_overlaps(world, (float[3]){NAN}, huge));
    assert_false(islet_world_sweep(world, min, max, (float[3]){1, NAN}, 100, &hit));
    assert_false(islet_world_sweep(world, min, max, (float[3]){0}, INFINITY, &hit));
    islet_world_destroy(world);
}

static void a_pixels_ray_finds_what_was_drawn_there_and_projects_back(void **state) {
    enum { WIDTH = 64, HEIGHT = 40 };
    stage *set = *state;
    islet_frame frame = stage_show(set, new_world(set->engine, CELL(40, 30, 20)), WIDTH, HEIGHT);
    apply(set->world, "add box 2 0 2 20 9 18 stone\nadd sphere 30 20 10 7 stone");
    frame.camera = (islet_camera){{-10, 40, 60}, {20, 12, 10}, 35};
    frame.transparent = true;
    frame.clouds = frame.denoise = false;
    frame.samples = 8;
    for (int kind = ISLET_PERSPECTIVE; kind <= ISLET_ORTHOGRAPHIC; kind++) {
        frame.projection = (islet_projection)kind;
        uint32_t *pixels = shoot(set->raytracer, set->scene, &frame);
        int hits = 0, faults = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            int column = i % WIDTH, row = i / WIDTH, alpha = (int)(pixels[i] >> 24);
            float x = (float)column + 0.5f, y = (float)row + 0.5f, screen[2];
            vec3s origin, way;
            islet_hit hit = {.distance = 50};
            assert_true(islet_frame_ray(&frame, x, y, origin.raw, way.raw));
            assert_between(glms_vec3_norm(way), 0.9999, 1.0001);
            bool found = islet_world_cast(set->world, origin.raw, way.raw, INFINITY, &hit);
            hits += found;
            faults += alpha == (found ? 0 : 255);
            vec3s point = vec3_muladd(origin, way, hit.distance);
            assert_true(islet_frame_project(&frame, point.raw, screen));
            assert_between(hypotf(screen[0] - x, screen[1] - y), 0, 0.01);
            assert_false(islet_frame_project(&frame, vec3_muladd(origin, way, -1).raw, screen));
        }
        assert_between(hits, 300, 1500);
        assert_int_equal(faults, 0);
        memory_free(pixels);
    }
    float origin[3], way[3];
    assert_false(islet_frame_ray(&frame, NAN, 0, origin, way));
    frame.camera.fov = 0;
    assert_false(islet_frame_ray(&frame, 0, 0, origin, way));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sweeps_and_overlaps_agree_with_brute_force),
        cmocka_unit_test(a_box_slides_on_a_floor_and_no_speed_or_thinness_passes_a_wall),
        cmocka_unit_test(a_pixels_ray_finds_what_was_drawn_there_and_projects_back),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
