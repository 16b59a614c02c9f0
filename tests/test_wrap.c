/* A wrapped world in Voxel Space, against a world that really is repeated. */
#include "support/stage.h"

#include "scene/tiling.h"

enum { TILES = 5, WIDTH = 640, HEIGHT = 400, PIXELS = WIDTH * HEIGHT, SEA = 6 };

/* Hills that run over the sides, with a tower and a slab in the air right on the seams. */
static islet_world *new_hills(islet_engine *engine, cell tile, int tiles) {
    islet_world *world = new_rubble(engine, 1, CELL(tile.x * tiles, tile.y, tile.z * tiles), 1);
    fill_region(world, world_region(world), 0);
    FOR_EACH_CELL (at, world_region(world)) {
        cell in = CELL(at.x % tile.x, at.y, at.z % tile.z);
        float hills = 7 + 5 * sinf(2 * PI * (float)in.x / (float)tile.x - 0.4f) +
                      4 * cosf(2 * PI * (float)in.z / (float)tile.z + 1);
        bool tower = in.x < 4 && in.z < 9,
             roof = in.y == tile.y - 9 && in.z > tile.z - 6 && in.x < 20;
        if ((float)at.y < hills || at.y == 0 || tower || roof)
            assert_true(world_set(world, at, 1));
    }
    world->sea_level = SEA;
    world_mark_dirty(world, world_region(world));
    return world;
}

static islet_frame show_wrapped(stage *set, islet_world *world) {
    islet_frame frame = stage_show(set, world, WIDTH, HEIGHT);
    frame.wrap = true;
    frame.camera = camera_over_tiles(world, DEFAULT_FOV);
    return frame;
}

static islet_frame moved_by(islet_frame frame, int x, int z) {
    frame.camera.eye[0] += (float)x;
    frame.camera.target[0] += (float)x;
    frame.camera.eye[2] += (float)z;
    frame.camera.target[2] += (float)z;
    return frame;
}

/* The share of the pixels with terrain in `truth` whose depths agree. Frees both. */
static double depths_alike(float *truth, float *other, float voxels) {
    int terrain = 0, agreeing = 0;
    for (int i = 0; i < PIXELS; i++) {
        terrain += truth[i] > 0;
        agreeing += truth[i] > 0 && fabsf(truth[i] - other[i]) <= voxels + 0.005f * truth[i];
    }
    memory_free(truth);
    memory_free(other);
    assert_true(terrain > PIXELS / 10);
    return (double)agreeing / terrain;
}

/* Frees both. */
static double colours_alike(uint32_t *one, uint32_t *other, int tolerance) {
    int agreeing = 0;
    for (int i = 0; i < PIXELS; i++)
        agreeing += colour_distance(one[i], other[i]) <= tolerance;
    memory_free(one);
    memory_free(other);
    return (double)agreeing / PIXELS;
}

static void depths_are_those_of_a_real_tiling(void **state) {
    static const cell tiles[] = {{{37, 30, 50}}, {{64, 30, 33}}, {{150, 30, 21}}};
    stage *set = *state;
    uint64_t chance = 1;
    for (const cell *tile = tiles; tile < tiles + COUNT_OF(tiles); tile++) {
        islet_world *real = new_hills(set->engine, *tile, TILES);
        islet_scene *scene = islet_scene_create(real, NULL);
        islet_frame frame = show_wrapped(set, new_hills(set->engine, *tile, 1));
        for (int i = 0; i < 4; i++) {
            vec3s middle = VEC3(random_float(&chance, 2, 3) * (float)tile->x, 20,
                                random_float(&chance, 2, 3) * (float)tile->z);
            frame.camera = camera_at(
                (orbit_pose){middle, random_float(&chance, -PI, PI), 0.3f + 0.4f * (float)i, 40},
                60);
            islet_frame afar = moved_by(frame, -7 * i * i * tile->x, 90 * i * tile->z);
            assert_between(depths_alike(shoot_depth(set->raytracer, scene, &frame),
                                        shoot_depth(set->voxelspace, set->scene, &afar), 1),
                           0.97, 1);
        }
        islet_scene_destroy(scene);
        islet_world_destroy(real);
    }
}

static void assert_same_shore(const islet_scene *wrapped, const islet_scene *real) {
    cell tile = wrapped->world->size;
    region columns = {.max = CELL(tile.x, 1, tile.z)};
    FOR_EACH_CELL (at, columns)
        assert_int_equal(wrapped->shore->proximity[at.z * tile.x + at.x],
                         real->shore->proximity[(tile.z + at.z) * TILES * tile.x + tile.x + at.x]);
}

/* Waves and jitter differ from one real tile to the next, so the sea is drained for the pictures,
 * and the tolerance covers the jitter. */
static void foam_occlusion_and_shadows_carry_across_the_seams(void **state) {
    const cell tile = CELL(37, 30, 34);
    stage *set = *state;
    islet_world *real = new_hills(set->engine, tile, TILES);
    islet_scene *scene = islet_scene_create(real, NULL);
    islet_frame frame = show_wrapped(set, new_hills(set->engine, tile, 1));
    assert_true(scene_update(scene, NEEDS_SHORE, NULL) &&
                scene_update_tiled(set->scene, NEEDS_SHORE, true, NULL));
    assert_same_shore(set->scene, scene);

    real->sea_level = set->world->sea_level = 0;
    frame.camera = (islet_camera){{108, 70, 122}, {111, 0, 102}, 40};
    frame.fog = 0;
    for (int hour = 4; hour <= 16; hour += 4) {
        frame.hour = (float)hour;
        frame.shadows = hour > 4;
        islet_frame plain = frame;
        plain.wrap = false;
        assert_between(colours_alike(shoot(set->voxelspace, scene, &plain),
                                     shoot(set->voxelspace, set->scene, &frame),
                                     frame.shadows ? 28 : 15),
                       frame.shadows ? 0.96 : 0.9998, 1);
    }
    islet_scene_destroy(scene);
    islet_world_destroy(real);
}

static void a_whole_tile_away_is_the_same_place(void **state) {
    stage *set = *state;
    islet_frame frame = show_wrapped(set, new_hills(set->engine, CELL(45, 30, 70), 1));
    frame.camera = (islet_camera){{10.25f, 40, 3.5f}, {40, 20, -100}, 60};
    frame.clouds = false;
    for (int tiles = 1; tiles < 10000; tiles *= -20) {
        frame.shadows = tiles < 0; /* whose texels do not repeat with the tiles */
        islet_frame afar = moved_by(frame, 45 * tiles, -70 * tiles);
        assert_between(depths_alike(shoot_depth(set->voxelspace, set->scene, &frame),
                                    shoot_depth(set->voxelspace, set->scene, &afar), 0),
                       0.999, 1);
        assert_between(colours_alike(shoot(set->voxelspace, set->scene, &frame),
                                     shoot(set->voxelspace, set->scene, &afar), 4),
                       frame.shadows ? 0.88 : 0.99, 1);
    }
}

static void clouds_repeat_where_a_flight_returns_to_the_origin(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(45, 30, 70));
    scene_box here[CLOUD_COUNT * PUFFS_PER_CLOUD], there[COUNT_OF(here)];
    vec3s eye = VEC3(3000, 40, -3400), period = VEC3(tiled_period(45), 0, -tiled_period(70));
    int count = scenery_tiled_clouds(world, eye, 1e6, here);
    assert_true(count > CLOUD_COUNT);
    assert_int_equal(scenery_tiled_clouds(world, glms_vec3_add(eye, period), 1e6, there), count);
    for (int i = 0; i < count; i++)
        assert_between(glms_vec3_distance(glms_vec3_add(here[i].centre, period), there[i].centre),
                       0, 0.01);
    islet_world_destroy(world);
}

static void the_land_ends_in_the_colour_of_the_sky(void **state) {
    stage *set = *state;
    islet_frame frame = show_wrapped(set, new_hills(set->engine, CELL(45, 30, 70), 1));
    frame.camera = (islet_camera){{0, 200, 0}, {30, 190, -100}, 20};
    frame.clouds = false;
    uint32_t *pixels = shoot(set->voxelspace, set->scene, &frame);
    float *depths = shoot_depth(set->voxelspace, set->scene, &frame);
    int ends = 0;
    for (int i = WIDTH; i < PIXELS; i++)
        if (depths[i] > 0 && depths[i - WIDTH] == 0) {
            ends += depths[i] > 0.97f * TILED_REACH;
            assert_true(depths[i] < 0.97f * TILED_REACH ||
                        colour_distance(pixels[i], pixels[i - WIDTH]) <= 3);
        }
    assert_true(ends > WIDTH / 8);
    memory_free(pixels);
    memory_free(depths);
}

static uint32_t *shoot_afresh(const stage *set, const islet_frame *frame) {
    islet_scene *scene = islet_scene_create(set->world, NULL);
    islet_renderer *renderer = islet_renderer_create_voxelspace(set->engine, NULL);
    uint32_t *pixels = shoot(renderer, scene, frame);
    islet_renderer_destroy(renderer);
    islet_scene_destroy(scene);
    return pixels;
}

static void edits_and_switching_leave_nothing_stale(void **state) {
    stage *set = *state;
    islet_frame frame = show_wrapped(set, new_hills(set->engine, CELL(130, 30, 97), 1));
    frame.camera = (islet_camera){{10, 70, 90}, {0, 0, 45}, 70};
    memory_free(shoot(set->voxelspace, set->scene, &frame));
    const region edits[] = {{CELL(0, 0, 40), CELL(2, 20, 60)},
                            {CELL(120, 0, 70), CELL(130, 28, 75)},
                            {CELL(9, 0, 0), CELL(20, 15, 1)}};
    for (int i = 0; i < COUNT_OF(edits) + 1; i++) {
        if (i < COUNT_OF(edits))
            fill_region(set->world, edits[i], 1);
        frame.wrap = i < COUNT_OF(edits);
        assert_between(
            colours_alike(shoot(set->voxelspace, set->scene, &frame), shoot_afresh(set, &frame), 0),
            1, 1);
    }
}

static void the_ray_tracer_ignores_it(void **state) {
    stage *set = *state;
    islet_frame frame = show_wrapped(set, new_hills(set->engine, CELL(45, 30, 70), 1)), plain;
    frame.camera = camera_framing(set->world, 1.6f, DEFAULT_FOV);
    plain = frame;
    plain.wrap = false;
    uint32_t *before = shoot(set->raytracer, set->scene, &plain);
    memory_free(shoot(set->voxelspace, set->scene, &frame));
    assert_between(colours_alike(before, shoot(set->raytracer, set->scene, &frame), 0), 1, 1);
}

static void one_voxel_makes_a_plain(void **state) {
    stage *set = *state;
    islet_world *world = new_rubble(set->engine, 1, CELL(1, 1, 1), 1);
    fill_region(world, world_region(world), 1);
    islet_frame frame = show_wrapped(set, world);
    frame.camera = (islet_camera){{-500.3f, 31, 77.7f}, {-500.3f, 1, 37.7f}, 45};
    float *depths = shoot_depth(set->voxelspace, set->scene, &frame);
    assert_between(depths[pixel_of(&frame, vec3_from(frame.camera.target))], 49.8, 50.2);
    memory_free(depths);
    memory_free(shoot(set->voxelspace, set->scene, &frame));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depths_are_those_of_a_real_tiling),
        cmocka_unit_test(foam_occlusion_and_shadows_carry_across_the_seams),
        cmocka_unit_test(a_whole_tile_away_is_the_same_place),
        cmocka_unit_test(clouds_repeat_where_a_flight_returns_to_the_origin),
        cmocka_unit_test(the_land_ends_in_the_colour_of_the_sky),
        cmocka_unit_test(edits_and_switching_leave_nothing_stale),
        cmocka_unit_test(the_ray_tracer_ignores_it),
        cmocka_unit_test(one_voxel_makes_a_plain),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
