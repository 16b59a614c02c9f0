/* A photograph's light against the laws of optics, in linear units and before any denoising. */
#include "support/darkroom.h"

static const vec3s UP = {{0, 1, 0}};

static void add_line(islet_world *world, const char *format, ...) PRINTF_LIKE(2);
static void add_line(islet_world *world, const char *format, ...) {
    char line[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    apply(world, line);
}

static void add_region(islet_world *world, region box, const char *paint) {
    add_line(world, "add box %d %d %d %d %d %d %s", box.min.x, box.min.y, box.min.z, box.max.x,
             box.max.y, box.max.z, paint);
}

/* Whatever absorbs nothing is invisible under an even sky. */
static void white_things_vanish_in_a_furnace(void **state) {
    static const char *const paints[] = {"#ffffff",           "#ffffff metal 0.1",
                                         "#ffffff metal 0.6", "#ffffff metal 1",
                                         "#ffffff glass 1",   "#ffffff glass 0.4"};
    darkroom *room = *state;
    uint64_t chance = 1;
    for (int i = 0; i < 2 * COUNT_OF(paints); i++) {
        islet_frame frame = darkroom_build(room, CELL(24, 24, 24), "", 32, 24);
        for (int n = 0; n < 12; n++)
            add_region(room->world, random_region(&chance, room->world->size, 9), paints[i / 2]);
        add_line(room->world, "add sphere 12 12 12 7 %s", paints[i / 2]);
        frame.camera = (islet_camera){{40, 35, 50}, {12, 12, 12}, 20};
        frame.surface = i % 2 ? (islet_surface)(1 + i / 2 % 2) : ISLET_SURFACE_BLOCKS;
        frame.bounces = ISLET_MAX_BOUNCES;
        frame.samples = 8;
        printf("%s, surface %d\n", paints[i / 2], frame.surface);
        assert_near(darkroom_measure(room, &frame, 0.5f).g, 0.5, i % 2 ? 0.02 : 0.005);
    }
}

static void rough_metal_loses_no_light_even_with_no_bounce(void **state) {
    darkroom *room = *state;
    for (int i = 1; i <= 3; i++) {
        islet_frame frame = darkroom_build(room, CELL(8, 1, 8), "", 8, 8);
        add_line(room->world, "add box 0 0 0 8 1 8 #ffffff metal %g", 0.2 * i);
        look_at_spot(&frame, VEC3(4, 1, 4), VEC3(0, 1, (float)i), 9, 0.5f);
        frame.bounces = 0;
        assert_near(darkroom_measure(room, &frame, 1).g, 1, 0.001);
    }
}

/* Inside walls that all give off L and reflect a share r, light is L (1 + r + r^2 + ...), whatever
 * their shape. That holds only if shadow rays and bounces share each emitter exactly between them.
 */
static void a_glowing_cave_sums_a_geometric_series(void **state) {
    darkroom *room = *state;
    uint64_t chance = 2;
    for (int bounces = 0; bounces <= 6; bounces += 2) {
        uint32_t grey = (uint32_t)random_int(&chance, 140, 220);
        char paint[48];
        snprintf(paint, sizeof paint, "#%06x glow 0.2", grey * 0x010101);
        islet_frame frame = darkroom_build(room, CELL(40, 16, 20), "", 32, 16);
        add_region(room->world, world_region(room->world), paint);
        apply(room->world, "carve box 1 1 1 39 15 19");
        for (int n = 0; n < 10; n++)
            add_region(room->world, random_region(&chance, CELL(30, 16, 20), 6), paint);
        frame.camera = (islet_camera){{36, 8, 10}, {0, 6, 9}, 70};
        frame.bounces = bounces;
        frame.samples = 16;
        double share = colour_to_linear(grey).b, own = share * glow_radiance(51);
        assert_near(darkroom_measure(room, &frame, 0).g,
                    own * (1 - pow(share, bounces + 2)) / (1 - share), 0.01);
    }
}

static void an_emitter_fades_with_the_square_of_its_distance(void **state) {
    darkroom *room = *state;
    for (int height = 8; height <= 64; height *= 2) {
        islet_frame frame =
            darkroom_build(room, CELL(9, 70, 9), "add box 0 0 0 9 1 9 #ffffff", 8, 8);
        add_line(room->world, "add box 4 %d 4 5 %d 5 #ffffff glow 1", height + 1, height + 2);
        look_at_spot(&frame, VEC3(4.5f, 1, 4.5f), UP, 2, 0.1f);
        frame.bounces = 0;
        frame.exposure = -1;
        assert_near(darkroom_measure(room, &frame, 0).r,
                    glow_radiance(255) / 2 / (PI * (float)(height * height)), 0.015);
    }
}

/* Lambert's formula for the share of a floor's sky that one side of a voxel fills. */
static double form_factor(vec3s point, cell at, int face) {
    int axis = face / 2, u = (axis + 1) % 3, v = (axis + 2) % 3;
    vec3s corners[4];
    if ((point.raw[axis] > (float)(at.axis[axis] + face % 2)) != face % 2)
        return 0;
    for (int i = 0; i < 4; i++) {
        cell corner =
            cell_step(cell_step(cell_step(at, axis, face % 2), u, i == 1 || i == 2), v, i / 2);
        corners[i] = glms_vec3_normalize(glms_vec3_sub(cell_to_vec3(corner), point));
    }
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        vec3s across = glms_vec3_cross(corners[i], corners[(i + 1) % 4]);
        sum += asinf(glms_vec3_norm(across)) * glms_vec3_normalize(across).y;
    }
    return fabs(sum) / (2 * PI);
}

/* They are so sparse that they hide only a percent or two of one another. */
static void hundreds_of_emitters_add_up_with_little_noise(void **state) {
    darkroom *room = *state;
    islet_frame frame =
        darkroom_build(room, CELL(200, 60, 200), "add box 0 0 0 200 1 200 #ffffff", 8, 8);
    uint64_t chance = 3;
    vec3s spot = VEC3(100.5f, 1, 100.5f);
    double wanted = 0;
    for (int i = 0; i < 400; i++) {
        cell at = CELL(i % 20 * 10, random_int(&chance, 8, 59), i / 20 * 10);
        int red = random_int(&chance, 100, 255);
        add_line(room->world, "add box %d %d %d %d %d %d #%02x4080 glow 0.6", at.x, at.y, at.z,
                 at.x + 1, at.y + 1, at.z + 1, red);
        for (int face = 0; face < FACE_COUNT; face++)
            wanted += form_factor(spot, at, face) * colour_to_linear((uint32_t)red).b *
                      glow_radiance(153);
    }
    look_at_spot(&frame, spot, UP, 1, 0.02f);
    frame.bounces = 0;
    assert_between(darkroom_measure(room, &frame, 0).r / wanted, 0.96, 1.01);
    for (int i = 0; i < 8 * 8; i++)
        assert_near(photograph_light_at(room->shot, i % 8, i / 8).r, wanted, 0.3);

    apply(room->world, "add box 95 1 95 106 7 106 #000000\ncarve box 99 1 99 102 4 102");
    assert_true(darkroom_measure(room, &frame, 0).r == 0);
}

/* Where the light in the last picture's one column is centred, in pixels from the middle. */
static double centre_of_light(const darkroom *room, int height) {
    double moment = 0, total = 0;
    float most = 0;
    for (int y = 0; y < height; y++)
        most = max_float(most, photograph_light_at(room->shot, 0, y).g);
    for (int y = 0; y < height; y++) {
        double excess = fmax(photograph_light_at(room->shot, 0, y).g - 0.2 * most, 0);
        moment += excess * (y + 0.5 - height / 2.0);
        total += excess;
    }
    return moment / total;
}

/* A glowing stripe on the floor is seen at an angle, through 10 voxels of something clear. */
static void a_slab_shifts_what_is_behind_it_by_snells_law(void **state) {
    static const struct {
        const char *line;
        double index;
    } slabs[] = {{"add box 0 6 0 8 16 90 #ffffff glass 1", 1.5},
                 {"add box 0 1 0 8 11 90 water", 1.333},
                 {"", 1}};
    darkroom *room = *state;
    for (int i = 0; i < 3 * COUNT_OF(slabs); i++) {
        double angle = glm_rad((float)(20 + 20 * (i % 3)));
        islet_frame frame = darkroom_build(
            room, CELL(8, 16, 90),
            "add box 0 0 0 8 1 90 #000000\nadd box 0 0 30 8 1 31 #ffffff glow 1", 1, 160);
        apply(room->world, slabs[i / 3].line);
        look_at_spot(&frame, VEC3(4, 1, 30.5f), VEC3(0, cosf((float)angle), sinf((float)angle)), 60,
                     0.1f);
        frame.bounces = 0;
        frame.samples = 16;
        darkroom_measure(room, &frame, 0);
        double bent = asin(sin(angle) / slabs[i / 3].index),
               shift = 10 * sin(angle - bent) / cos(bent);
        assert_between(centre_of_light(room, 160) / 10, -shift - 0.03, -shift + 0.03);
    }
}

/* The same under the sea, whose waves average out along the stripe. */
static void the_sea_refracts_too(void **state) {
    darkroom *room = *state;
    islet_frame frame = darkroom_build(
        room, CELL(8, 16, 90), "add box 0 0 0 8 9 90 #000000\nadd box 0 8 30 8 9 31 #ffffff glow 1",
        1, 160);
    room->world->sea_level = 14;
    look_at_spot(&frame, VEC3(4, 9, 30.5f), VEC3(0, 1, 1), 60, 0.1f);
    frame.samples = 4;
    double bent = asin(sqrt(0.5) / 1.333), mean = 0;
    for (int i = 0; i < 16; i++) {
        frame.seconds = 1.7 * i;
        darkroom_measure(room, &frame, 0);
        mean += centre_of_light(room, 160) / 10 / 16;
    }
    assert_near(-mean, (sea_surface(room->world) - 9) * sin(PI / 4 - bent) / cos(bent), 0.05);
}

/* Each face of glass reflects 4% head on, and light that goes to and fro adds a little. */
static void glass_passes_light_by_fresnel_and_beer(void **state) {
    darkroom *room = *state;
    vec3s through[2];
    for (int i = 0; i < 2; i++) {
        islet_frame frame =
            darkroom_build(room, CELL(8, 70, 8), "add box 0 0 0 8 1 8 #ffffff glow 0.2", 8, 8);
        add_line(room->world, "add box 0 40 0 8 %d 8 #ff80ff glass 1", 42 + 16 * i);
        look_at_spot(&frame, VEC3(4, 1, 4), UP, 80, 2);
        frame.bounces = 0;
        through[i] = glms_vec3_divs(darkroom_measure(room, &frame, 0), glow_radiance(51));
        assert_near(through[i].r, 0.96 / 1.04, 0.01);
    }
    assert_near(through[1].g / through[0].g, colour_to_linear(0x80).b, 0.01);
}

static void metal_is_a_mirror_that_blurs_as_it_is_less_polished(void **state) {
    darkroom *room = *state;
    float on_image[3], beside[3];
    for (int i = 0; i < 3; i++) {
        islet_frame frame = darkroom_build(room, CELL(64, 24, 64),
                                           "add box 30 19 10 34 23 14 #ffffff glow 0.2", 4, 4);
        add_line(room->world, "add box 0 0 0 64 1 64 #ff8080 metal %g", 1 - 0.15 * i);
        frame.bounces = 0;
        frame.samples = 256;
        look_at_spot(&frame, VEC3(32, 1, 32), VEC3(0, 1, 1), 9, 0.5f);
        vec3s image = darkroom_measure(room, &frame, 0);
        on_image[i] = image.r;
        assert_near(image.g / image.r, colour_to_linear(0x80).b, 0.02);
        look_at_spot(&frame, VEC3(37, 1, 32), VEC3(0, 1, 1), 9, 0.5f);
        beside[i] = darkroom_measure(room, &frame, 0).r;
    }
    assert_near(on_image[0], glow_radiance(51), 0.01);
    assert_true(on_image[1] < 0.95f * on_image[0] && on_image[2] < 0.6f * on_image[1]);
    assert_true(beside[0] < 1e-3f * on_image[0] && beside[2] > 0.05f * on_image[2]);
}

/* What the key light adds to a white floor at a spot, as a share of what it would in the open. */
static vec3s share_of_sun(darkroom *room, islet_frame frame, vec3s spot) {
    look_at_spot(&frame, spot, UP, 0.5f, 0.2f);
    frame.bounces = 0;
    vec3s lit = darkroom_measure(room, &frame, NATURAL_LIGHT);
    frame.shadows = false;
    vec3s lost = glms_vec3_sub(darkroom_measure(room, &frame, NATURAL_LIGHT), lit);
    const light *lighting = &room->raytracer->current.light;
    vec3s open = glms_vec3_scale(lighting->key_colour, lighting->key_direction.y);
    return glms_vec3_sub(VEC3(1, 1, 1), glms_vec3_div(lost, open));
}

static void voxels_glass_boxes_and_clouds_cast_shadows(void **state) {
    darkroom *room = *state;
    islet_frame frame = darkroom_build(room, CELL(64, 16, 16),
                                       "add box 0 0 0 64 1 16 #ffffff\n"
                                       "add box 4 9 4 12 10 12 stone\n"
                                       "add box 20 9 4 28 10 12 #ff0000 glass 1",
                                       4, 4);
    frame.sun_is_placed = true;
    frame.sun_elevation = 89;
    frame.boxes = &(islet_box){{40, 30, 8}, {4, 1, 4}, 0x808080};
    frame.box_count = 1;
    assert_between(share_of_sun(room, frame, VEC3(8, 1, 8)).g, -0.01, 0.01);
    assert_between(share_of_sun(room, frame, VEC3(40, 1, 8)).g, -0.01, 0.01);
    assert_between(share_of_sun(room, frame, VEC3(56, 1, 8)).g, 0.99, 1.01);
    vec3s stained = share_of_sun(room, frame, VEC3(24, 1, 8));
    assert_true(stained.r > 0.9f && stained.r < 0.94f && stained.g < 0.15f);

    frame.clouds = true;
    look_at_spot(&frame, VEC3(56, 1, 8), UP, 0.5f, 0.2f);
    assert_true(renderer_begin(room->raytracer, room->scene, &frame, NULL));
    vec3s toward = VEC3(1, 0, 0);
    for (int i = 0; i < room->raytracer->current.box_count - 1; i += PUFFS_PER_CLOUD) {
        vec3s to_cloud = glms_vec3_normalize(
            glms_vec3_sub(room->raytracer->current.boxes[i].centre, VEC3(56, 1, 8)));
        toward = to_cloud.y > toward.y ? to_cloud : toward;
    }
    frame.sun_elevation = glm_deg(asinf(toward.y));
    frame.sun_azimuth = glm_deg(atan2f(toward.x, -toward.z));
    apply(room->world, "carve box 0 1 0 64 16 16");
    frame.box_count = 0;
    assert_between(share_of_sun(room, frame, VEC3(56, 1, 8)).g, 0.2, 0.8);
    frame.cloud_shadows = false;
    assert_between(share_of_sun(room, frame, VEC3(56, 1, 8)).g, 0.99, 1.01);
}

static void a_frames_lights_add_up_and_cast_shadows_on_boxes(void **state) {
    darkroom *room = *state;
    islet_frame frame = darkroom_build(room, CELL(16, 16, 16), "", 8, 8);
    const islet_light lamps[] = {
        {{8, 6, 8}, 400, 2, 0xff0000}, {{11, 6, 8}, 400, 1, 0x00ff00}, {{8, 9, 8}, 5, 9, 0x0000ff}};
    frame.lights = lamps;
    frame.light_count = COUNT_OF(lamps);
    frame.boxes = &(islet_box){{8, 1, 8}, {4, 1, 4}, 0xffffff};
    frame.box_count = 1;
    frame.bounces = 0;
    look_at_spot(&frame, VEC3(8, 2, 8), UP, 0.5f, 0.02f);
    vec3s lit = darkroom_measure(room, &frame, 0);
    assert_near(lit.r, 2, 0.04);
    assert_near(lit.g, 0.8, 0.04);
    assert_true(lit.b == 0);
    apply(room->world, "add box 7 3 7 9 4 9 stone");
    lit = darkroom_measure(room, &frame, 0);
    assert_true(lit.r == 0);
}

/* A smooth ball gives the light of a true one: its radiance, times its radius over its distance,
 * squared. It is sampled as its voxels, whose corners stand out a little. */
static void a_smooth_emitter_shines_as_a_sphere(void **state) {
    darkroom *room = *state;
    islet_frame frame = darkroom_build(room, CELL(32, 40, 32), "", 8, 8);
    assert_true(islet_world_smooth(room->world, NULL));
    apply(room->world, "add box 0 0 0 32 2 32 #ffffff\nadd sphere 16 26 16 6 #ffffff glow 0.6");
    look_at_spot(&frame, VEC3(16, 2, 16), UP, 2, 0.2f);
    frame.bounces = 0;
    frame.surface = ISLET_SURFACE_DUAL_CONTOURING;
    frame.samples = 128;
    assert_near(darkroom_measure(room, &frame, 0).g, glow_radiance(153) / 16, 0.15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(white_things_vanish_in_a_furnace),
        cmocka_unit_test(rough_metal_loses_no_light_even_with_no_bounce),
        cmocka_unit_test(a_glowing_cave_sums_a_geometric_series),
        cmocka_unit_test(an_emitter_fades_with_the_square_of_its_distance),
        cmocka_unit_test(hundreds_of_emitters_add_up_with_little_noise),
        cmocka_unit_test(a_slab_shifts_what_is_behind_it_by_snells_law),
        cmocka_unit_test(the_sea_refracts_too),
        cmocka_unit_test(glass_passes_light_by_fresnel_and_beer),
        cmocka_unit_test(metal_is_a_mirror_that_blurs_as_it_is_less_polished),
        cmocka_unit_test(voxels_glass_boxes_and_clouds_cast_shadows),
        cmocka_unit_test(a_frames_lights_add_up_and_cast_shadows_on_boxes),
        cmocka_unit_test(a_smooth_emitter_shines_as_a_sphere),
    };
    return cmocka_run_group_tests(tests, darkroom_open, darkroom_close);
}
