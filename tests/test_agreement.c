/* The three renderers against each other. The ray tracer is the truth. */
#include "support/stage.h"

#include "viewer/benchmark.h"

#include <stdio.h>

/* The share of terrain pixels, in either picture, whose depths agree. */
static double depth_agreement(stage *set, islet_renderer *renderer, const islet_frame *frame,
                              float voxels, float share) {
    float *truth = shoot_depth(set->raytracer, set->scene, frame),
          *other = shoot_depth(renderer, set->scene, frame);
    int terrain = 1, agreeing = 1;
    for (int i = 0; i < frame->width * frame->height; i++)
        if (truth[i] > 0 || other[i] > 0) {
            terrain++;
            agreeing += fabsf(truth[i] - other[i]) <= voxels + share * truth[i];
        }
    memory_free(truth);
    memory_free(other);
    return (double)agreeing / terrain;
}

static void depths_agree_from_random_cameras(void **state) {
    stage *set = *state;
    uint64_t chance = 1;
    double worst_gl = 1, worst_voxelspace = 1;
    for (int i = 0; i < 24; i++) {
        islet_frame frame = stage_show(set, new_island(set->engine, i, 128, 0), 1280, 720);
        frame.camera = random_camera(&chance, set->world);
        worst_gl = fmin(worst_gl, depth_agreement(set, set->gl, &frame, 0.25f, 0));
        worst_voxelspace =
            fmin(worst_voxelspace, depth_agreement(set, set->voxelspace, &frame, 1, 0));
    }
    printf("worst agreement: gl %.4f, voxelspace %.4f\n", worst_gl, worst_voxelspace);
    assert_between(worst_gl, 0.995, 1);
    assert_between(worst_voxelspace, 0.98, 1);
}

static void voxelspace_holds_at_the_poles_on_the_level_and_from_below(void **state) {
    static const islet_camera cameras[] = {
        {{35, 120, 30}, {35, 0, 30}, 50},
        {{35, -60, 30}, {35, 0, 30}, 60},
        {{35.5f, 20.5f, 130}, {35.5f, 20.5f, 0}, 45},
        {{-40, 30.3f, 30}, {0, 30.3f, 30}, 100},
        {{100, -20, 100}, {35, 20, 30}, 45},
        {{20, 90, 20}, {21, 0, 22}, 120},
        {{110, 3.2f, 20}, {35, 60, 30}, 70},
    };
    stage *set = *state;
    islet_frame frame = stage_show(set, new_rubble(set->engine, 6, CELL(70, 50, 60), 5), 801, 601);
    for (int i = 0; i < COUNT_OF(cameras); i++) {
        frame.camera = cameras[i];
        assert_between(depth_agreement(set, set->voxelspace, &frame, 1, 0), 0.95, 1);
    }
}

static void depths_agree_on_a_large_island(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 1, 1024, 0), 1920, 1080);
    double worst = 1;
    for (int i = 0; i < 6; i++) {
        benchmark_path(set->world, i, 6, DEFAULT_HOUR, &frame);
        worst = fmin(worst, depth_agreement(set, set->voxelspace, &frame, 0, 0.01f));
    }
    printf("worst agreement at 1024: %.4f\n", worst);
    assert_between(worst, 0.95, 1);
}

/* Of one 8 x 8 block's mean colour, averaged over the channels. */
static double block_difference(const uint32_t *a, const uint32_t *b, int start, int width) {
    double total = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int sum = 0;
        for (int i = 0; i < 64; i++) {
            int index = start + i / 8 * width + i % 8;
            sum += (int)(a[index] >> shift & 255) - (int)(b[index] >> shift & 255);
        }
        total += abs(sum) / (64.0 * 3);
    }
    return total;
}

/* The larger of the mean differences over the terrain and over the whole, shrunk to an eighth. */
static double colour_difference(stage *set, islet_renderer *renderer, const islet_frame *frame,
                                const uint32_t *reference) {
    uint32_t *pixels = shoot(renderer, set->scene, frame);
    float *depth = shoot_depth(renderer, set->scene, frame);
    double sums[2] = {0}, counts[2] = {1, 1};
    for (int y = 0; y + 8 <= frame->height; y += 8)
        for (int x = 0; x + 8 <= frame->width; x += 8) {
            double difference =
                block_difference(pixels, reference, y * frame->width + x, frame->width);
            sums[0] += difference;
            counts[0]++;
            if (depth[(y + 4) * frame->width + x + 4] > 0) {
                sums[1] += difference;
                counts[1]++;
            }
        }
    memory_free(pixels);
    memory_free(depth);
    return fmax(sums[0] / counts[0], sums[1] / counts[1]);
}

static void colours_agree_by_day_and_night_on_every_cpu_path(void **state) {
    stage *set = *state;
    uint64_t chance = 2;
    double worst = 0;
    for (int i = 0; i < 6; i++) {
        islet_frame frame = stage_show(set, new_island(set->engine, i, 128, 0), 1280, 720);
        frame.camera = i ? random_camera(&chance, set->world) : frame.camera;
        frame.hour = 16 + 3.5f * (float)i;
        frame.seconds = 10 * i;
        frame.fog = i == 2 ? 12 : 1;
        uint32_t *reference = shoot(set->gl, set->scene, &frame);
        set->engine->cpu = (cpu_path)(i % (cpu_detect() + 1));
        worst = fmax(worst, colour_difference(set, set->raytracer, &frame, reference));
        worst = fmax(worst, colour_difference(set, set->voxelspace, &frame, reference));
        memory_free(reference);
    }
    set->engine->cpu = cpu_detect();
    printf("worst colour difference: %.2f\n", worst);
    assert_between(worst, 0, 6);
}

static void assert_equal_pictures(uint32_t *a, uint32_t *b, const islet_frame *frame) {
    assert_memory_equal(a, b, (size_t)frame->width * frame->height * 4);
    memory_free(a);
    memory_free(b);
}

static void cpu_renderers_follow_edits_and_allocate_nothing(void **state) {
    stage *set = *state;
    islet_renderer *both[] = {set->voxelspace, set->raytracer};
    islet_frame frame = stage_show(set, new_island(set->engine, 4, 100, 0), 203, 117);
    uint64_t chance = 3;
    for (int i = 0; i < 12; i++) {
        uint32_t *pixels = shoot(both[i % 2], set->scene, &frame);
        uint64_t allocations = set->engine->memory.count;
        frame.camera = random_camera(&chance, set->world);
        frame.hour += 0.5f;
        assert_true(islet_render(both[i % 2], set->scene, &frame, pixels, NULL));
        assert_int_equal(set->engine->memory.count, allocations);
        memory_free(pixels);
        for (int n = 0; n < 5; n++)
            fill_region(set->world, random_region(&chance, set->world->size, 24),
                        (voxel)(n % 2 * i));
        pixels = shoot(both[i % 2], set->scene, &frame);
        islet_scene *fresh = islet_scene_create(set->world, NULL);
        assert_equal_pictures(pixels, shoot(both[i % 2], fresh, &frame), &frame);
        islet_scene_destroy(fresh);
    }
}

static void a_photograph_is_the_same_on_any_thread_count_and_near_the_plain_picture(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 4, 64, 0), 160, 90);
    islet_engine *five = new_engine(5);
    islet_renderer *other = islet_renderer_create_raytrace(five, NULL);
    uint32_t *plain = shoot(set->raytracer, set->scene, &frame);
    frame.samples = 8;
    frame.aperture = 0.5f;
    assert_equal_pictures(shoot(set->raytracer, set->scene, &frame),
                          shoot(other, set->scene, &frame), &frame);
    assert_between(colour_difference(set, set->raytracer, &frame, plain), 0.5, 10);
    memory_free(plain);
    islet_renderer_destroy(other);
    end_engine(five);
}

/* Close up, with no shadows, so that each voxel's jitter and occlusion cover many pixels. */
static void voxels_have_the_same_colours_pixel_for_pixel(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_rubble(set->engine, 6, CELL(40, 30, 40), 5), 640, 360);
    frame.camera = (islet_camera){{50, 40, 55}, {20, 15, 20}, 30};
    frame.shadows = false;
    frame.clouds = false;
    uint32_t *expected = shoot(set->gl, set->scene, &frame);
    islet_renderer *both[] = {set->raytracer, set->voxelspace};
    for (int n = 0; n < COUNT_OF(both); n++) {
        uint32_t *pixels = shoot(both[n], set->scene, &frame);
        int agreeing = 0, area = frame.width * frame.height;
        for (int i = 0; i < area; i++)
            agreeing += colour_distance(pixels[i], expected[i]) <= 3;
        printf("pixels with the same colour: %.4f\n", (double)agreeing / area);
        assert_between((double)agreeing / area, 0.9, 1);
        memory_free(pixels);
    }
    memory_free(expected);
}

/* Far enough off to be in the height map, which by itself would fill the arch in. */
static void voxelspace_sees_through_a_distant_arch(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(128, 64, 16));
    fill_region(world, (region){CELL(0, 0, 4), CELL(128, 64, 12)}, MATERIAL_STONE);
    fill_region(world, (region){CELL(30, 8, 4), CELL(98, 50, 12)}, AIR);
    islet_frame frame = stage_show(set, world, 400, 300);
    frame.camera = (islet_camera){{64, 30, 450}, {64, 30, 8}, 30};
    assert_between(depth_agreement(set, set->voxelspace, &frame, 8, 0), 0.9, 1);
}

/* How many pixels of the middle row are partly covered. */
static int blurred_width(stage *set, const islet_frame *frame) {
    uint32_t *pixels = shoot(set->raytracer, set->scene, frame);
    int width = 0;
    for (int x = 0; x < frame->width; x++) {
        uint32_t opacity = pixels[frame->height / 2 * frame->width + x] >> 24;
        width += opacity > 0 && opacity < 255;
    }
    memory_free(pixels);
    return width;
}

/* A thin lens focused at f spreads a point at distance d over an angle of aperture * |1/d - 1/f|.
 * A wall's edge runs down the middle of the picture, 20 voxels away. */
static void the_aperture_blurs_by_the_thin_lens_formula(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(32, 32, 1));
    fill_region(world, (region){.max = CELL(16, 32, 1)}, MATERIAL_STONE);
    islet_frame frame = stage_show(set, world, 64, 16);
    frame.camera = (islet_camera){{16, 16, 21}, {16, 16, 1}, 5};
    frame.transparent = true;
    frame.samples = 256;
    frame.aperture = 2;
    assert_between(blurred_width(set, &frame), 0, 2);
    frame.camera.target[2] = 11;
    double pixel_angle = 2 * tanf(glm_rad(5) / 2) / 16,
           blur = 2 * (1 / 10.0 - 1 / 20.0) / pixel_angle;
    assert_between(blurred_width(set, &frame), blur - 2, blur + 2);
}

/* In a shaft, the floor sees little of the sky. A plain picture cannot know that; a photograph
 * finds it with its scattered rays, and the walls' bounce keeps the floor from being black. */
static void a_photograph_has_less_sky_light_down_a_shaft(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(16, 40, 16));
    fill_region(world, world_region(world), MATERIAL_STONE);
    fill_region(world, (region){CELL(4, 2, 4), CELL(12, 40, 12)}, AIR);
    islet_frame frame = stage_show(set, world, 8, 8);
    frame.camera = (islet_camera){{8, 10, 8}, {8, 2, 8}, 20};
    uint32_t *plain = shoot(set->raytracer, set->scene, &frame);
    frame.samples = 64;
    uint32_t *photograph = shoot(set->raytracer, set->scene, &frame);
    for (int i = 0; i < 8 * 8; i++)
        assert_between(brightness(photograph[i]), 0.1 * brightness(plain[i]),
                       0.4 * brightness(plain[i]));
    memory_free(plain);
    memory_free(photograph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depths_agree_from_random_cameras),
        cmocka_unit_test(voxelspace_holds_at_the_poles_on_the_level_and_from_below),
        cmocka_unit_test(depths_agree_on_a_large_island),
        cmocka_unit_test(colours_agree_by_day_and_night_on_every_cpu_path),
        cmocka_unit_test(cpu_renderers_follow_edits_and_allocate_nothing),
        cmocka_unit_test(a_photograph_is_the_same_on_any_thread_count_and_near_the_plain_picture),
        cmocka_unit_test(voxels_have_the_same_colours_pixel_for_pixel),
        cmocka_unit_test(voxelspace_sees_through_a_distant_arch),
        cmocka_unit_test(the_aperture_blurs_by_the_thin_lens_formula),
        cmocka_unit_test(a_photograph_has_less_sky_light_down_a_shaft),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
