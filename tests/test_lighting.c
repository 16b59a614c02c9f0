/* Lamps, glass, metal, reflections and moving shadows, as every renderer must show them. */
#include "support/stage.h"

#include "render/gl/gl_renderer.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 320, HEIGHT = 240 };

static int red(uint32_t colour) {
    return (int)(colour >> 16 & 255);
}

static int blue(uint32_t colour) {
    return (int)(colour & 255);
}

/* The colour that shows at a point. */
static uint32_t colour_at(stage *set, islet_renderer *renderer, const islet_frame *frame,
                          vec3s point) {
    uint32_t *pixels = shoot(renderer, set->scene, frame), colour = pixels[pixel_of(frame, point)];
    memory_free(pixels);
    return colour;
}

/* A grey floor 4 deep, from above. */
static islet_frame show_floor(stage *set, float hour, const char *edits) {
    islet_world *world = new_world(set->engine, CELL(64, 32, 64));
    apply(world, "add box 0 0 0 64 4 64 #a0a0a0");
    apply(world, edits);
    islet_frame frame = stage_show(set, world, WIDTH, HEIGHT);
    frame.camera = (islet_camera){{32, 80, 32}, {32, 0, 32}, 45};
    frame.hour = hour;
    frame.clouds = frame.grain = false;
    return frame;
}

static void a_lamp_lights_in_its_colour_and_a_wall_stops_it(void **state) {
    stage *set = *state;
    islet_frame frame = show_floor(
        set, 0, "add box 32 4 0 33 30 64 #a0a0a0\nadd box 29 6 32 30 7 33 #ff0000 glow 1");
    frame.shadows = false;
    FOR_EACH_RENDERER (renderer, set) {
        uint32_t far = colour_at(set, renderer, &frame, VEC3(8, 4, 10));
        uint32_t near = colour_at(set, renderer, &frame, VEC3(25, 4, 38));
        assert_between(red(near) - red(far), 30, 120);
        assert_between(blue(near) - blue(far), -2, 2);
        assert_between(colour_distance(colour_at(set, renderer, &frame, VEC3(36, 4, 38)), far), 0,
                       2);
        assert_between(red(colour_at(set, renderer, &frame, VEC3(29.5f, 7, 32.5f))), 250, 255);
    }
}

static void a_halo_shows_only_while_its_lamp_does(void **state) {
    stage *set = *state;
    islet_frame frame = show_floor(set, 0, "add box 32 20 32 33 21 33 #ff0000 glow 1");
    frame.camera = (islet_camera){{32.5f, 20.5f, 70}, {32.5f, 20.5f, 32}, 45};
    vec3s beside = VEC3(33.7f, 20.5f, 32.5f), off = VEC3(45, 20.5f, 32.5f);
    for (int is_hidden = 0; is_hidden < 2; is_hidden++) {
        FOR_EACH_RENDERER (renderer, set) {
            int glow = red(colour_at(set, renderer, &frame, beside)) -
                       red(colour_at(set, renderer, &frame, off));
            assert_between(glow, is_hidden ? -3 : 40, is_hidden ? 3 : 200);
        }
        apply(set->world, "add box 0 4 33 64 32 34 #808080");
    }
}

static void a_point_light_fades_to_nothing_at_its_reach(void **state) {
    stage *set = *state;
    islet_frame frame = show_floor(set, 0, "");
    FOR_EACH_RENDERER (renderer, set) {
        islet_light lamp = {{32, 8, 32}, 16, 1, 0xff0000};
        frame.lights = &lamp;
        frame.light_count = 0;
        int unlit = red(colour_at(set, renderer, &frame, VEC3(32, 4, 32)));
        frame.light_count = 1;
        double share = 1 / 16.0, added = 160 * 160 * (1 - share) * (1 - share) / (1 + 8 * share);
        double expected = sqrt(unlit * unlit + added);
        assert_between(red(colour_at(set, renderer, &frame, VEC3(32, 4, 32))), expected - 3,
                       expected + 3);
        assert_between(red(colour_at(set, renderer, &frame, VEC3(48, 4, 32))), unlit - 1,
                       unlit + 1);
        lamp.reach = NAN;
        assert_false(islet_render_depth(renderer, set->scene, &frame, (float[1]){0}, NULL));
    }
}

/* With the sun due west and 45 degrees up, a shadow lies as far east as its caster is high. */
static void boxes_cast_shadows_and_take_them(void **state) {
    stage *set = *state;
    islet_frame frame = show_floor(set, 12, "add box 10 4 44 12 24 56 #a0a0a0");
    frame.sun_is_placed = true;
    frame.sun_azimuth = 270;
    frame.sun_elevation = 45;
    const islet_box boxes[] = {{{20, 14, 20}, {2, 0.5f, 2}, 0xa0a0a0},
                               {{20, 14, 32}, {2, 0.5f, 3}, 0xa0a0a0},
                               {{28, 5, 32}, {1, 1, 1}, 0xa0a0a0},
                               {{20, 5, 50}, {1, 1, 1}, 0xa0a0a0},
                               {{45, 5, 50}, {1, 1, 1}, 0xa0a0a0}};
    frame.boxes = boxes;
    frame.box_count = COUNT_OF(boxes);
    FOR_EACH_RENDERER (renderer, set) {
        uint32_t *pixels = shoot(renderer, set->scene, &frame);
        uint32_t lit = pixels[pixel_of(&frame, VEC3(50, 4, 20))],
                 shaded = pixels[pixel_of(&frame, VEC3(20, 4, 46))];
        assert_true(brightness(lit) > brightness(shaded) + 40);
        static const struct {
            vec3s point;
            bool is_shaded;
        } places[] = {{{{30, 4, 20}}, true},     {{{32, 4, 21.5f}}, true},
                      {{{33.2f, 4, 20}}, false}, {{{30, 4, 22.6f}}, false},
                      {{{28, 6, 32}}, true},     {{{20, 6, 50}}, true},
                      {{{45, 6, 50}}, false},    {{{20, 14.5f, 20}}, false}};
        for (int i = 0; i < COUNT_OF(places); i++)
            assert_between(colour_distance(pixels[pixel_of(&frame, places[i].point)],
                                           places[i].is_shaded ? shaded : lit),
                           0, 3);
        memory_free(pixels);
    }
}

/* The sun is put behind the nearest cloud, as seen from the middle of the floor. */
static void a_cloud_shades_the_ground_below_it_softly(void **state) {
    stage *set = *state;
    islet_frame frame = show_floor(set, 12, "");
    scene_box puffs[CLOUD_COUNT * PUFFS_PER_CLOUD];
    vec3s middle = VEC3(32, 4, 32), toward = {0};
    for (double seconds = 0; toward.y < 0.7f; seconds += 5) {
        int count = scenery_clouds(set->world, VEC3(0, 0, 0), seconds, puffs);
        for (int i = 0; i < count && toward.y < 0.7f; i += PUFFS_PER_CLOUD)
            toward = glms_vec3_normalize(glms_vec3_sub(puffs[i].centre, middle));
        frame.seconds = seconds;
    }
    frame.sun_is_placed = frame.clouds = true;
    frame.sun_azimuth = glm_deg(atan2f(toward.x, -toward.z));
    frame.sun_elevation = glm_deg(asinf(toward.y));
    FOR_EACH_RENDERER (renderer, set) {
        frame.cloud_shadows = false;
        int lit = brightness(colour_at(set, renderer, &frame, middle));
        frame.cloud_shadows = true;
        uint32_t *pixels = shoot(renderer, set->scene, &frame), *row = pixels + HEIGHT / 2 * WIDTH;
        assert_between(lit - brightness(row[WIDTH / 2]), 20, 70);
        assert_between(lit - brightness(row[WIDTH / 2 + 100]), -1, 1);
        for (int x = WIDTH / 2; x < WIDTH / 2 + 100; x++)
            assert_between(colour_distance(row[x], row[x + 1]), 0, 5);
        memory_free(pixels);
    }
}

/* A red slab floats over the sea, and shows in it as far below as it is above. */
static void the_sea_reflects_the_land_where_a_mirror_would(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(64, 40, 64));
    world->sea_level = 10;
    apply(world, "add box 12 20 30 28 28 34 #ff0000\nadd box 0 0 30 52 2 34 #ff0000");
    islet_frame frame = stage_show(set, world, WIDTH, HEIGHT);
    frame.hour = 12;
    frame.shadows = false;
    static const float heights[] = {14, 30};
    for (int i = 0; i < COUNT_OF(heights); i++)
        FOR_EACH_RENDERER (renderer, set) {
            frame.camera = (islet_camera){{32, heights[i], 130}, {32, 10, 32}, 45};
            frame.reflections = false;
            uint32_t *plain = shoot(renderer, set->scene, &frame);
            frame.reflections = true;
            uint32_t *pixels = shoot(renderer, set->scene, &frame);
            int image = pixel_of(&frame, VEC3(20, 2 * 9.7f - 24, 34));
            assert_between(red(pixels[image]) - red(plain[image]), 30, 255);
            static const vec3s elsewhere[] = {
                {{44, -4.6f, 34}}, {{20, 6, 34}}, {{20, -16, 34}}, {{44, 9, 34}}, {{6, 18.4f, 34}}};
            for (int n = 0; n < COUNT_OF(elsewhere); n++) {
                int pixel = pixel_of(&frame, elsewhere[n]);
                assert_between(colour_distance(pixels[pixel], plain[pixel]), 0, 3);
            }
            memory_free(plain);
            memory_free(pixels);
        }
}

static void glass_shows_what_is_behind_it_tinted(void **state) {
    stage *set = *state;
    islet_frame frame = show_floor(set, 12, "paint box 32 0 0 64 4 64 #303030");
    frame.shadows = false;
    uint32_t bare = colour_at(set, set->gl, &frame, VEC3(28, 4, 32));
    apply(set->world, "add box 20 4 20 44 8 44 #ff4040 glass 0.95");
    FOR_EACH_RENDERER (renderer, set) {
        uint32_t pale = colour_at(set, renderer, &frame, VEC3(28, 4, 32)),
                 dark = colour_at(set, renderer, &frame, VEC3(36, 4, 32));
        assert_between(red(pale), red(bare) - 15, red(bare) + 15);
        assert_between(blue(pale), 0.3 * blue(bare), 0.6 * blue(bare));
        assert_between(red(pale) - red(dark), 80, 150);
    }
}

/* From above, a polished floor shows the zenith, and the sun where the angles are equal. */
static void metal_reflects_the_sky_and_glints(void **state) {
    stage *set = *state;
    islet_frame frame = show_floor(set, 12, "paint box 0 0 0 64 4 64 #a0a0a0 metal 1");
    frame.sun_is_placed = true;
    frame.sun_azimuth = 90;
    frame.sun_elevation = 75;
    vec3s glint = VEC3(32 + 76 / tanf(glm_rad(75)), 4, 32);
    FOR_EACH_RENDERER (renderer, set) {
        uint32_t sky = colour_at(set, renderer, &frame, VEC3(4, 4, 32));
        assert_between(blue(sky) - red(sky), 50, 150);
        assert_between(brightness(colour_at(set, renderer, &frame, glint)), 245, 255);
    }
}

static int roughness(const uint32_t *row, int step) {
    int changes = 0;
    for (int x = 100; x < 220; x += step)
        changes += colour_distance(row[x], row[x + step]) > 1;
    return changes;
}

/* Close up, one voxel fills the picture. */
static void grain_is_finer_up_close_and_can_be_turned_off(void **state) {
    stage *set = *state;
    islet_frame frame = show_floor(set, 12, "");
    for (int i = 0; i < 4; i++) {
        frame.grain = i % 2;
        frame.camera = (islet_camera){{32.5f, i < 2 ? 80 : 5.5f, 32.55f}, {32.5f, 0, 32.55f}, 45};
        FOR_EACH_RENDERER (renderer, set) {
            uint32_t *pixels = shoot(renderer, set->scene, &frame);
            assert_between(roughness(pixels + HEIGHT / 2 * WIDTH, 2), frame.grain ? 2 : 0,
                           frame.grain ? 60 : 0);
            memory_free(pixels);
        }
    }
}

/* Below the shoulder, two stops double an encoded colour. Above it, each stop still shows. */
static void bright_light_rolls_off(void **state) {
    stage *set = *state;
    islet_frame frame = show_floor(set, 12, "");
    FOR_EACH_RENDERER (renderer, set) {
        int reds[5];
        for (int i = 0; i < COUNT_OF(reds); i++) {
            frame.exposure = (float)(i - 3);
            reds[i] = red(colour_at(set, renderer, &frame, VEC3(32, 4, 32)));
        }
        assert_between(reds[2], 2 * reds[0] - 2, 2 * reds[0] + 2);
        assert_between(reds[4], reds[3] + 20, 2 * reds[2] - 5);
    }
}

static double mean_difference(const uint32_t *a, const uint32_t *b, int area) {
    double sum = 0;
    for (int i = 0; i < area; i++)
        sum += colour_distance(a[i], b[i]);
    return sum / area;
}

static void the_renderers_agree_with_everything_on_and_follow_edits(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 1, 96, 0), 480, 270);
    static const char *const edits[] = {
        "add box 40 22 70 41 23 71 #ffb050 glow 1\nadd box 70 12 80 71 13 81 #50a0ff glow 1",
        "paint sphere 48 28 50 9 lava\nadd sphere 30 18 76 5 #ffd070 metal 0.8",
        "add box 50 8 78 60 22 82 #40ff80 glass 0.8", "carve box 38 20 68 44 26 74"};
    const islet_box box = {{60, 24, 70}, {3, 1, 2}, 0xd0d0d0};
    const islet_light lamp = {{60, 28, 74}, 20, 2, 0xff80ff};
    frame.camera = (islet_camera){{70, 40, 140}, {48, 12, 60}, 45};
    frame.boxes = &box;
    frame.lights = &lamp;
    frame.box_count = frame.light_count = 1;
    for (int i = 0; i < COUNT_OF(edits); i++) {
        apply(set->world, edits[i]);
        frame.hour = i == 1 ? 15 : 23;
        frame.lod = i % 2 ? ISLET_LOD_ON : ISLET_LOD_OFF;
        set->engine->cpu = (cpu_path)(i % (cpu_detect() + 1));
        uint32_t *truth = shoot(set->raytracer, set->scene, &frame);
        FOR_EACH_RENDERER (renderer, set) {
            uint32_t *pixels = shoot(renderer, set->scene, &frame);
            uint64_t allocations = set->engine->memory.count;
            assert_true(islet_render(renderer, set->scene, &frame, pixels, NULL));
            assert_int_equal(set->engine->memory.count, allocations);
            assert_between(renderer->stats.draw_calls, 0, 10);
            printf("difference from the tracer: %.2f\n", mean_difference(truth, pixels, 480 * 270));
            assert_between(mean_difference(truth, pixels, 480 * 270), 0, 2.5);
            memory_free(pixels);
        }
        memory_free(truth);
    }
    set->engine->cpu = cpu_detect();
    uint32_t *edited = shoot(set->gl, set->scene, &frame);
    islet_scene *fresh = islet_scene_create(set->world, NULL);
    uint32_t *expected = shoot(set->gl, fresh, &frame);
    assert_memory_equal(edited, expected, sizeof *edited * 480 * 270);
    islet_scene_destroy(fresh);
    memory_free(edited);
    memory_free(expected);
}

/* Half the floor is painted, and glass lies on it, so that the mesher meets faces with no
 * crossings. */
static void colours_meet_crisply_on_a_smooth_surface(void **state) {
    stage *set = *state;
    islet_frame frame = show_floor(set, 12, "");
    assert_true(islet_world_smooth(set->world, NULL));
    apply(set->world, "paint box 0 0 0 32 4 64 sand\npaint box 32 0 0 64 4 64 birch\nadd sphere 10 "
                      "4 10 5 water\npaint box 30 0 0 34 4 10 #00ff00 glow 0.5");
    frame.camera = (islet_camera){{32, 9, 36}, {32, 0, 36}, 45};
    frame.shadows = false;
    for (int i = 0; i < 4; i++) {
        islet_renderer *renderer = i % 2 ? set->gl : set->voxelspace;
        frame.surface = i < 2 ? ISLET_SURFACE_MARCHING_CUBES : ISLET_SURFACE_DUAL_CONTOURING;
        uint32_t *pixels = shoot(renderer, set->scene, &frame), *row = pixels + HEIGHT / 2 * WIDTH;
        int left = blue(row[40]), right = blue(row[WIDTH - 40]), blurred = 0;
        assert_between(right - left, 20, 255);
        for (int x = 40; x < WIDTH - 40; x++)
            blurred += blue(row[x]) > left + 3 && blue(row[x]) < right - 3;
        assert_between(blurred, 0, 8); /* a voxel is 58 pixels wide */
        memory_free(pixels);
    }
}

/* A tile that is wrongly left unmarked shows as a block that lacks the effect. */
static void voxel_space_leaves_no_effect_out_of_any_tile(void **state) {
    stage *set = *state;
    uint64_t chance = 7;
    islet_frame frame = stage_show(set, new_island(set->engine, 3, 64, 0), 640, 360);
    apply(set->world,
          "add box 20 22 40 21 23 41 #ffb050 glow 1\nadd box 60 10 8 61 11 9 #50a0ff glow 1");
    for (int i = 0; i < 8; i++) {
        frame.camera = i > 1 ? random_camera(&chance, set->world) : frame.camera;
        frame.hour = i % 2 ? 23 : 11;
        frame.seconds = 100 * i;
        uint32_t *truth = shoot(set->raytracer, set->scene, &frame),
                 *pixels = shoot(set->voxelspace, set->scene, &frame);
        for (int tile = 0; tile < 10 * 22; tile++) {
            int sum = 0;
            for (int n = 0; n < 64 * 16; n++) {
                int at = (tile / 10 * 16 + n / 64) * 640 + tile % 10 * 64 + n % 64;
                sum += brightness(truth[at]) - brightness(pixels[at]);
            }
            assert_between(sum / (64 * 16.0), -6, 6);
        }
        memory_free(truth);
        memory_free(pixels);
    }
}

/* Islet has units 0 to 3 for itself, and only borrows any other. */
static void voxel_space_spills_no_lamplight_over_a_silhouette(void **state) {
    stage *set = *state;
    islet_frame frame = show_floor(set, 0,
                                   "add box 0 4 0 64 32 2 #a0a0a0\n"
                                   "add box 16 12 5 48 13 6 #ff0000 glow 0.4\n"
                                   "add sphere 28 14 44 3 #00a0a0\n"
                                   "add sphere 37 11 44 4 #80a0a0");
    frame.camera = (islet_camera){{32, 13, 90}, {32, 13, 0}, 30};
    frame.shadows = false;
    float *depths = NEW_ARRAY(&set->engine->memory, float, WIDTH *HEIGHT);
    for (int i = 0; i < 8; i++) {
        frame.width = WIDTH - i;
        frame.camera.eye[0] += 0.3f;
        assert_true(islet_render_depth(set->voxelspace, set->scene, &frame, depths, NULL));
        uint32_t *pixels = shoot(set->voxelspace, set->scene, &frame);
        int near = 0, spilt = 0, lit = 0;
        for (int n = 0; n < frame.width * HEIGHT; n++) {
            bool is_near = depths[n] > 0 && depths[n] < 60;
            bool is_red = red(pixels[n]) > blue(pixels[n]);
            near += is_near;
            spilt += is_near && is_red;
            lit += is_red;
        }
        assert_true(near > 5000 && lit > 2000);
        assert_between(spilt, 0, 2);
        memory_free(pixels);
    }
    memory_free(depths);
}

static void a_hosts_textures_are_put_back(void **state) {
    stage *set = *state;
    islet_frame frame = show_floor(set, 0, "add box 32 20 32 33 21 33 #ff0000 glow 1");
    gl_api gl = &as_gl(set->gl)->gl;
    GLuint textures[UNIT_COUNT];
    assert_true(islet_render(set->gl, set->scene, &frame, NULL, NULL)); /* binds a framebuffer */
    for (int unit = 4; unit < UNIT_COUNT; unit++)
        textures[unit] = gl_texture(gl, unit, GL_NEAREST);
    assert_true(islet_render_gl(set->gl, set->scene, &frame, NULL, NULL));
    for (int unit = 4; unit < UNIT_COUNT; unit++) {
        GLint bound = 0;
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->GetIntegerv(gl_unit_target(unit) == GL_TEXTURE_3D ? GL_TEXTURE_BINDING_3D
                                                              : GL_TEXTURE_BINDING_2D,
                        &bound);
        assert_int_equal(bound, textures[unit]);
        gl->DeleteTextures(1, &textures[unit]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lamp_lights_in_its_colour_and_a_wall_stops_it),
        cmocka_unit_test(a_halo_shows_only_while_its_lamp_does),
        cmocka_unit_test(a_point_light_fades_to_nothing_at_its_reach),
        cmocka_unit_test(boxes_cast_shadows_and_take_them),
        cmocka_unit_test(a_cloud_shades_the_ground_below_it_softly),
        cmocka_unit_test(the_sea_reflects_the_land_where_a_mirror_would),
        cmocka_unit_test(glass_shows_what_is_behind_it_tinted),
        cmocka_unit_test(metal_reflects_the_sky_and_glints),
        cmocka_unit_test(grain_is_finer_up_close_and_can_be_turned_off),
        cmocka_unit_test(bright_light_rolls_off),
        cmocka_unit_test(the_renderers_agree_with_everything_on_and_follow_edits),
        cmocka_unit_test(colours_meet_crisply_on_a_smooth_surface),
        cmocka_unit_test(voxel_space_leaves_no_effect_out_of_any_tile),
        cmocka_unit_test(voxel_space_spills_no_lamplight_over_a_silhouette),
        cmocka_unit_test(a_hosts_textures_are_put_back),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
