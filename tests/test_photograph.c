/* What becomes of a photograph's light: denoising, glare, backdrops, projections and strips. */
#include "support/darkroom.h"

static const char *const ROOM = "add box 0 0 0 32 20 32 #c0b0a0\n"
                                "carve box 1 1 1 31 19 31\n"
                                "add box 8 1 8 14 9 14 #d04030\n"
                                "paint box 16 0 0 17 1 32 #203080\n"
                                "add box 20 12 6 22 14 8 #ffe0b0 glow 0.8";

static islet_frame show_room(darkroom *room, int width, int height) {
    islet_frame frame = darkroom_build(room, CELL(32, 20, 32), ROOM, width, height);
    frame.camera = (islet_camera){{26, 12, 29}, {13, 2, 13}, 40};
    return frame;
}

static uint32_t *take(const darkroom *room, const islet_frame *frame) {
    return shoot(room->raytracer, room->scene, frame);
}

/* The root mean square, of 255. It frees the first picture. */
static double error_from(uint32_t *pixels, const uint32_t *truth, const islet_frame *frame) {
    double sum = 0;
    for (int i = 0; i < frame->width * frame->height; i++)
        sum += pow(colour_distance(pixels[i], truth[i]), 2);
    memory_free(pixels);
    return sqrt(sum / (frame->width * frame->height));
}

static void the_denoiser_brings_a_picture_nearer_the_truth(void **state) {
    darkroom *room = *state;
    islet_frame frame = show_room(room, 64, 48);
    frame.denoise = false;
    frame.samples = 256;
    uint32_t *truth = take(room, &frame);
    frame.samples = 16;
    double noisy = error_from(take(room, &frame), truth, &frame);
    frame.denoise = true;
    double smooth = error_from(take(room, &frame), truth, &frame);
    printf("errors: %.2f, and denoised %.2f\n", noisy, smooth);
    assert_between(smooth / noisy, 0.1, 0.55);
    memory_free(truth);
}

/* Seen from above, a floor of one colour has a stripe of another, and a step down to a shaded
 * trench. Each edge lies between two pixels, and is as sharp as if the picture were converged. */
static void the_denoiser_blurs_no_edge(void **state) {
    darkroom *room = *state;
    islet_frame frame = darkroom_build(room, CELL(64, 12, 16),
                                       "add box 0 0 0 64 12 16 #e0e0e0\n"
                                       "paint box 16 0 0 17 12 16 #404040\n"
                                       "carve box 40 4 0 48 12 16",
                                       64, 16);
    look_at_spot(&frame, VEC3(32, 12, 8), VEC3(0, 1, 0), 20, 64);
    frame.samples = 1;
    uint32_t *pixels = darkroom_expose(room, &frame, 0.5f), *row = pixels + 8 * 64;
    assert_in_range(colour_distance(row[15], row[8]), 0, 1);
    assert_in_range(colour_distance(row[39], row[8]), 0, 1);
    assert_in_range(colour_distance(row[48], row[8]), 0, 1);
    assert_near(brightness(row[16]), brightness(row[8]) * 0x40 / 224.0, 0.1);
    assert_true(brightness(row[40]) < brightness(row[8]) - 8);
    memory_free(pixels);
}

/* A still is made in strips, on a film that holds only some of its rows. */
static void strips_threads_and_refining_give_one_picture(void **state) {
    darkroom *room = *state;
    islet_frame frame = darkroom_show(room, new_island(room->engine, 4, 64, 0), 21, 1100);
    apply(room->world, "add sphere 32 34 32 4 #ffc080 glow 0.7\nadd sphere 32 25 44 5 water");
    frame.camera = (islet_camera){{32, 45, 90}, {32, 20, 32}, 60};
    frame.samples = 6;
    frame.clouds = true;
    frame.hour = 19;
    islet_engine *five = new_engine(5);
    islet_renderer *other = islet_renderer_create_raytrace(five, NULL);
    uint32_t *whole = darkroom_expose(room, &frame, NATURAL_LIGHT);
    assert_true(error_from(take(room, &frame), whole, &frame) == 0);
    assert_true(error_from(shoot(other, room->scene, &frame), whole, &frame) == 0);
    for (five->cpu = CPU_BASELINE; five->cpu < cpu_detect(); five->cpu++)
        assert_between(error_from(shoot(other, room->scene, &frame), whole, &frame), 0, 2);

    frame.width = 1;
    frame.height = ISLET_MAX_RESOLUTION;
    frame.samples = 1;
    size_t before = five->memory.bytes;
    memory_free(shoot(other, room->scene, &frame));
    assert_true(five->memory.bytes < before + 100000);
    memory_free(whole);
    islet_renderer_destroy(other);
    end_engine(five);
}

static void a_photograph_follows_edits(void **state) {
    static const char *const lines[] = {"add box 12 3 18 15 6 21 lava",
                                        "add box 16 3 18 19 6 21 lava",
                                        "add box 20 3 18 23 6 21 lava"};
    darkroom *room = *state;
    islet_frame frame = show_room(room, 32, 24);
    frame.samples = 2;
    for (frame.surface = 0; frame.surface <= ISLET_SURFACE_DUAL_CONTOURING; frame.surface++) {
        uint32_t *before = take(room, &frame);
        apply(room->world, lines[frame.surface]);
        uint32_t *after = take(room, &frame);
        islet_scene *fresh = islet_scene_create(room->world, NULL);
        assert_true(error_from(shoot(room->raytracer, fresh, &frame), after, &frame) == 0);
        assert_true(error_from(before, after, &frame) > 3);
        islet_scene_destroy(fresh);
        memory_free(after);
    }
}

static void only_what_is_very_bright_glares(void **state) {
    darkroom *room = *state;
    islet_frame frame =
        darkroom_build(room, CELL(2, 2, 2), "add box 0 0 0 2 2 2 #ff4000 glow 1", 64, 64);
    look_at_spot(&frame, VEC3(1, 1, 1), VEC3(0, 0, 1), 20, 32);
    frame.samples = 1;
    uint32_t *pixels = darkroom_expose(room, &frame, 0), *row = pixels + 32 * 64;
    assert_true((row[36] >> 16 & 255) > 60 && (row[36] & 255) == 0);
    for (int x = 36; x < 52; x += 4) {
        assert_true(brightness(row[x]) > brightness(row[x + 4]));
        assert_in_range(colour_distance(row[x], row[63 - x]), 0, 1);
    }
    memory_free(pixels);
    frame.exposure = -5;
    pixels = darkroom_expose(room, &frame, 0);
    assert_true(brightness(pixels[32 * 64 + 32]) > 50 && pixels[32 * 64 + 36] == 0xff000000);
    memory_free(pixels);
}

static islet_frame show_pillar(darkroom *room) {
    islet_frame frame =
        darkroom_build(room, CELL(16, 16, 16), "add box 6 3 6 10 13 10 #d04030", 64, 64);
    look_at_spot(&frame, VEC3(8, 3, 8), VEC3(0, 1, 0), 20, 64);
    frame.sun_is_placed = true;
    frame.sun_azimuth = 270;
    frame.sun_elevation = 45;
    frame.samples = 16;
    return frame;
}

enum { ON_PILLAR = 32 * 64 + 32, IN_SHADOW = ON_PILLAR + 6, AT_FOOT = ON_PILLAR - 3 * 64 };

static void a_studio_has_a_floor_whose_shadows_can_be_alpha(void **state) {
    darkroom *room = *state;
    islet_frame frame = show_pillar(room);
    frame.backdrop = ISLET_BACKDROP_STUDIO;
    uint32_t *solid = take(room, &frame);
    assert_true(brightness(solid[IN_SHADOW]) < 0.8 * brightness(solid[0]));
    assert_true(brightness(solid[AT_FOOT]) < brightness(solid[0]) - 3);
    frame.transparent = true;
    uint32_t *clear = take(room, &frame);
    assert_int_equal(clear[0], 0);
    assert_int_equal(clear[ON_PILLAR], solid[ON_PILLAR]);
    assert_int_equal(clear[IN_SHADOW] & 0xffffff, 0);
    double over_floor = brightness(solid[0]) * (1 - (clear[IN_SHADOW] >> 24) / 255.0);
    assert_near(over_floor, brightness(solid[IN_SHADOW]), 0.08);

    frame.transparent = false;
    frame.projection = ISLET_PERSPECTIVE;
    frame.camera = (islet_camera){{8, 9, 60}, {8, 9, 8}, 40};
    uint32_t *level = take(room, &frame);
    for (int y = 0; y < 64; y++) /* no horizon */
        assert_in_range(colour_distance(level[64 * y], solid[0]), 0, 2);
    memory_free(solid);
    memory_free(clear);
    memory_free(level);
}

static void a_plain_backdrop_is_exactly_its_colour_even_through_glass(void **state) {
    darkroom *room = *state;
    islet_frame frame = show_pillar(room);
    apply(room->world, "add box 0 3 0 4 4 4 #ffffff glass 1");
    int in_glass = ON_PILLAR - 6 * 64 - 6;
    frame.backdrop = ISLET_BACKDROP_COLOUR;
    uint64_t chance = 1;
    for (int i = 0; i < 4; i++) {
        frame.backdrop_colour =
            i == 0 ? 0xffffff : (uint32_t)random_int(&chance, 0, 0xffffff) | 0x808080;
        frame.exposure = (float)-i;
        uint32_t *pixels = take(room, &frame), wanted = 0xff000000 | frame.backdrop_colour;
        assert_true(pixels[0] == wanted && pixels[IN_SHADOW] == wanted);
        assert_in_range(colour_distance(pixels[in_glass], wanted), 1, 24);
        assert_true(colour_distance(pixels[ON_PILLAR], wanted) > 50);
        memory_free(pixels);
    }
    frame.transparent = true;
    uint32_t *pixels = take(room, &frame);
    assert_true(pixels[0] == 0 && pixels[in_glass] >> 24 < 40 && pixels[ON_PILLAR] >> 24 == 255);
    memory_free(pixels);
}

/* Each pixel's ray starts level with the eye and runs along the camera's axis. */
static void orthographic_depth_is_that_of_parallel_rays(void **state) {
    darkroom *room = *state;
    islet_frame frame =
        darkroom_show(room, new_rubble(room->engine, 5, CELL(40, 30, 40), 3), 45, 30);
    frame.projection = ISLET_ORTHOGRAPHIC;
    uint64_t chance = 2;
    int hits = 0, misses = 0;
    for (int view = 0; view < 12; view++) {
        frame.camera = random_camera(&chance, room->world);
        float *distances = shoot_depth(room->raytracer, room->scene, &frame);
        pinhole basis = pinhole_for(&frame.camera, 45, 30);
        float pixel =
            glms_vec3_distance(basis.eye, vec3_from(frame.camera.target)) * basis.spread_y / 15;
        for (int i = 0; i < 45 * 30; i++) {
            int x = i % 45, y = i / 45;
            vec3s start = vec3_muladd(vec3_muladd(basis.eye, basis.right, ((float)x - 22) * pixel),
                                      basis.up, (14.5f - (float)y) * pixel);
            islet_hit hit = {0};
            hits += islet_world_cast(room->world, start.raw, basis.forward.raw, INFINITY, &hit);
            misses += fabsf(distances[i] - hit.distance) > 0.01f;
        }
        memory_free(distances);
    }
    assert_true(hits > 2000 && misses < 5);
}

static void a_smooth_ball_is_round_and_has_no_holes(void **state) {
    darkroom *room = *state;
    islet_frame frame = darkroom_build(room, CELL(70, 70, 70), "", 64, 64);
    assert_true(islet_world_smooth(room->world, NULL));
    apply(room->world, "add sphere 35 35 35 30 stone");
    look_at_spot(&frame, VEC3(35, 35, 35), VEC3(1, 2, 3), 50, 32);
    for (frame.surface = 1; frame.surface <= ISLET_SURFACE_DUAL_CONTOURING; frame.surface++) {
        float *distances = shoot_depth(room->raytracer, room->scene, &frame);
        for (int i = 0; i < 64 * 64; i++) {
            int x = i % 64, y = i / 64;
            double out = hypot(x - 31.5, y - 31.5) / 2;
            assert_between(distances[i] - (50 - sqrt(900 - out * out)), -0.08, 0.08);
        }
        memory_free(distances);
    }
}

static void the_isometric_view_fits_any_model(void **state) {
    darkroom *room = *state;
    uint64_t chance = 3;
    for (int i = 0; i < 8; i++) {
        int width = random_int(&chance, 40, 120), height = random_int(&chance, 40, 120);
        islet_frame frame = darkroom_build(room, CELL(90, 90, 90), "", width, height);
        fill_region(room->world,
                    region_moved((region){.max = CELL(random_int(&chance, 4, 80),
                                                      random_int(&chance, 4, 80), 30)},
                                 CELL(i, 9, 7 * i)),
                    MATERIAL_STONE);
        frame.camera = camera_isometric(room->world, (float)width / (float)height);
        frame.projection = ISLET_ORTHOGRAPHIC;
        vec3s forward = pinhole_for(&frame.camera, width, height).forward;
        for (int axis = 0; axis < 3; axis++)
            assert_near(fabsf(forward.raw[axis]), sqrt(1.0 / 3), 1e-4);
        float *distances = shoot_depth(room->raytracer, room->scene, &frame), farthest = 0;
        for (int n = 0; n < width * height; n++) {
            int x = n % width, y = n / width;
            if (distances[n] > 0)
                farthest =
                    max_float(farthest, max_float(fabsf((float)(2 * x + 1) / (float)width - 1),
                                                  fabsf((float)(2 * y + 1) / (float)height - 1)));
        }
        assert_between(farthest, 0.8, 0.92);
        memory_free(distances);
    }
}

static void points_show_unless_something_is_in_front(void **state) {
    darkroom *room = *state;
    islet_frame frame = show_pillar(room);
    const islet_point points[] = {{{8.5f, 5, 8.5f}, 2, 0xff00ff00},
                                  {{28.5f, 5, 8.5f}, 2, 0xff00ff00}};
    frame.points = points;
    frame.point_count = 2;
    uint32_t *pixels = take(room, &frame);
    assert_int_equal(pixels[ON_PILLAR + 20], 0xff00ff00);
    assert_true(colour_distance(pixels[ON_PILLAR], 0xff00ff00) > 100);
    memory_free(pixels);
}

static void the_sea_reflects_the_land_unless_told_not_to(void **state) {
    darkroom *room = *state;
    islet_frame frame =
        darkroom_build(room, CELL(16, 24, 40), "add box 0 0 0 16 24 1 #ff0000 glow 0.4", 8, 8);
    room->world->sea_level = 4;
    look_at_spot(&frame, VEC3(8, 3.7f, 20), VEC3(0, 1, 3), 10, 1);
    frame.samples = 4;
    float reflecting = darkroom_measure(room, &frame, 0).r;
    frame.reflections = false;
    assert_between(reflecting - darkroom_measure(room, &frame, 0).r, 0.1 * glow_radiance(102),
                   0.5 * glow_radiance(102));
}

static void grain_varies_voxels_only_when_asked(void **state) {
    darkroom *room = *state;
    islet_frame frame =
        darkroom_build(room, CELL(16, 1, 16), "add box 0 0 0 16 1 16 #808080", 8, 8);
    frame.samples = 1;
    for (int i = 0; i < 4; i++) {
        frame.grain = i % 2;
        frame.surface = (islet_surface)(i / 2);
        look_at_spot(&frame, VEC3(8, 1, 8), VEC3(0, 1, 0), 20, i < 2 ? 8 : 1);
        uint32_t *pixels = darkroom_expose(room, &frame, 1);
        int most = 0;
        for (int n = 0; n < 8 * 8; n++)
            most = max_int(most, colour_distance(pixels[n], pixels[0]));
        assert_in_range(most, 2 * frame.grain, 20 * frame.grain);
        memory_free(pixels);
    }
}

static void other_renderers_refuse_what_only_a_photograph_can_show(void **state) {
    darkroom *room = *state;
    islet_frame frame = show_pillar(room);
    islet_renderer *voxelspace = islet_renderer_create_voxelspace(room->engine, NULL);
    uint32_t pixels[64 * 64];
    islet_error error;
    frame.samples = 0;
    for (int i = 0; i < 2; i++) {
        frame.projection = i ? ISLET_PERSPECTIVE : ISLET_ORTHOGRAPHIC;
        frame.backdrop = i ? ISLET_BACKDROP_STUDIO : ISLET_BACKDROP_SKY;
        assert_false(islet_render(voxelspace, room->scene, &frame, pixels, &error));
        assert_non_null(strstr(error.message, "only the ray tracer"));
    }
    assert_ok(islet_render(room->raytracer, room->scene, &frame, pixels, &error), error);
    frame.samples = USUAL_SAMPLES;
    assert_true(error_from(take(room, &frame), pixels, &frame) == 0);
    islet_renderer_destroy(voxelspace);
}

static void running_out_of_memory_is_an_error_that_passes(void **state) {
    darkroom *room = *state;
    allocator *memory = &room->engine->memory;
    islet_frame frame = show_room(room, 8, 8);
    frame.samples = 1;
    frame.clouds = true;
    frame.surface = ISLET_SURFACE_MARCHING_CUBES;
    uint32_t *truth = take(room, &frame), pixels[8 * 8];
    bool has_worked = false;
    for (uint64_t allowed = 0; !has_worked; allowed++) {
        islet_renderer *fresh = islet_renderer_create_raytrace(room->engine, NULL);
        islet_error error;
        memory->count_limit = memory->count + allowed;
        has_worked = islet_render(fresh, room->scene, &frame, pixels, &error);
        memory->count_limit = UINT64_MAX;
        assert_true(has_worked ? allowed > 10 : error.status == ISLET_ERROR_MEMORY);
        assert_true(error_from(shoot(fresh, room->scene, &frame), truth, &frame) == 0);
        islet_renderer_destroy(fresh);
    }
    memory_free(truth);
}

/* Far away, inside things, under the sea, and among boxes that make no sense. */
static void any_frame_gives_finite_light(void **state) {
    darkroom *room = *state;
    islet_frame frame = darkroom_show(room, new_island(room->engine, 2, 48, 0), 13, 9);
    apply(room->world, "add sphere 24 14 24 12 #40ff80 glass 0.7 glow 0.1\n"
                       "add box 0 0 0 48 20 6 water\nadd sphere 10 20 30 8 #000000 metal 0.9");
    const islet_box boxes[] = {{{NAN, 0, 0}, {1, 1, 1}, 0},
                               {{9, 9, 9}, {-1, 0, INFINITY}, 0},
                               {{0, -3e38f, 0}, {3e38f, 1e30f, 3e38f}, 0},
                               {{30, 30, 30}, {1e-9f, 4, 4}, 0xffffff}};
    const islet_light lamps[] = {{{24, 30, 24}, 0, 1, 0xffffff},
                                 {{3e38f, 9, 9}, 1e38f, 1e30f, 0xff}};
    frame.boxes = boxes;
    frame.box_count = COUNT_OF(boxes);
    frame.lights = lamps;
    frame.light_count = COUNT_OF(lamps);
    uint64_t chance = 4;
    for (int i = 0; i < 120; i++) {
        frame.camera = random_camera(&chance, room->world);
        frame.camera.eye[i % 3] = i % 10 ? frame.camera.eye[i % 3] : 1e6f;
        frame.samples = random_int(&chance, 1, 5);
        frame.surface = (islet_surface)(i / 40);
        frame.projection = (islet_projection)random_int(&chance, 0, 1);
        frame.backdrop = (islet_backdrop)random_int(&chance, 0, 2);
        frame.aperture = i % 7 ? 0 : 1000;
        frame.hour = random_float(&chance, 0, 24);
        frame.exposure = random_float(&chance, -10, 10);
        frame.clouds = frame.transparent = i % 2;
        vec3s mean = darkroom_measure(room, &frame, NATURAL_LIGHT);
        assert_true(glms_vec3_isvalid(mean) && glms_vec3_min(mean) >= 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_denoiser_brings_a_picture_nearer_the_truth),
        cmocka_unit_test(the_denoiser_blurs_no_edge),
        cmocka_unit_test(strips_threads_and_refining_give_one_picture),
        cmocka_unit_test(a_photograph_follows_edits),
        cmocka_unit_test(only_what_is_very_bright_glares),
        cmocka_unit_test(a_studio_has_a_floor_whose_shadows_can_be_alpha),
        cmocka_unit_test(a_plain_backdrop_is_exactly_its_colour_even_through_glass),
        cmocka_unit_test(orthographic_depth_is_that_of_parallel_rays),
        cmocka_unit_test(a_smooth_ball_is_round_and_has_no_holes),
        cmocka_unit_test(the_isometric_view_fits_any_model),
        cmocka_unit_test(points_show_unless_something_is_in_front),
        cmocka_unit_test(the_sea_reflects_the_land_unless_told_not_to),
        cmocka_unit_test(grain_varies_voxels_only_when_asked),
        cmocka_unit_test(other_renderers_refuse_what_only_a_photograph_can_show),
        cmocka_unit_test(running_out_of_memory_is_an_error_that_passes),
        cmocka_unit_test(any_frame_gives_finite_light),
    };
    return cmocka_run_group_tests(tests, darkroom_open, darkroom_close);
}
