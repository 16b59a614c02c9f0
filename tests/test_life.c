/* A biome's climate, and the things that move in it. */
#include "support/stage.h"

#include "scene/life/route.h"

#include <stdio.h>

enum { WIDTH = 320, HEIGHT = 180 };

static const char *const biomes[] = {"highland", "tropical", "atoll",
                                     "volcano",  "desert",   "arctic"};

static islet_frame show(stage *set, int seed, const char *rest) {
    char code[CODE_BYTES];
    snprintf(code, sizeof code, "%d-%s", seed, rest);
    islet_terrain_desc desc;
    assert_true(islet_terrain_parse(code, &desc, NULL));
    islet_world *world = islet_terrain_generate(set->engine, &desc, NULL);
    assert_non_null(world);
    return stage_show(set, world, WIDTH, HEIGHT);
}

/* What one kind of thing adds to a frame. The lists last until the next call. */
static life_frame list_of(stage *set, const islet_frame *frame, void (*add)(life_frame *)) {
    static scene_box boxes[MAX_LIFE_BOXES];
    static scene_point points[MAX_LIFE_POINTS];
    assert_true(renderer_begin(set->voxelspace, set->scene, frame, NULL));
    const frame_data *current = &set->voxelspace->current;
    life_frame life = {.world = set->world,
                       .survey = set->scene->survey,
                       .weather = climate_of(set->world),
                       .lighting = &current->light,
                       .camera = &current->pinhole,
                       .seconds = frame->seconds,
                       .boxes = boxes,
                       .points = points};
    add(&life);
    return life;
}

static void assert_clear_of_voxels(const life_frame *life) {
    assert_true(life->box_count > 0);
    for (const scene_box *box = life->boxes; box < life->boxes + life->box_count; box++) {
        region voxels;
        for (int i = 0; i < 3; i++) {
            voxels.min.axis[i] = floor_to_int(box->centre.raw[i] - box->half_size.raw[i]);
            voxels.max.axis[i] = floor_to_int(box->centre.raw[i] + box->half_size.raw[i]) + 1;
        }
        FOR_EACH_CELL (at, voxels)
            assert_int_equal(world_get(life->world, at), AIR);
    }
}

static void assert_a_lap_is_clear(stage *set, islet_frame frame) {
    life_frame boats = list_of(set, &frame, life_add_boats);
    for (int step = 0; step < 120; step++) {
        life_frame life = boats;
        life.seconds = 1.7 * step;
        life.box_count = life.point_count = 0;
        life_add_boats(&life);
        assert_between(life.boxes[0].centre.y - sea_surface(set->world), 0, 1.5);
        life_add_gulls(&life);
        assert_clear_of_voxels(&life);
    }
}

static void boats_and_gulls_never_touch_the_land(void **state) {
    for (int seed = 0; seed < (is_slowed() ? 1 : 10) * COUNT_OF(biomes); seed++)
        assert_a_lap_is_clear(*state, show(*state, seed, biomes[seed % COUNT_OF(biomes)]));
    assert_a_lap_is_clear(*state, show(*state, 1, "arctic-s384"));
}

static void boats_go_round_a_new_pier(void **state) {
    stage *set = *state;
    islet_frame frame = show(set, 3, "highland");
    assert_a_lap_is_clear(set, frame);
    char line[80];
    snprintf(line, sizeof line, "add box 0 %d 0 64 %d 2 wood", set->world->sea_level,
             set->world->sea_level + 1);
    apply(set->world, line);
    assert_a_lap_is_clear(set, frame);
}

static void the_route_is_smooth_and_closed(void **state) {
    stage *set = *state;
    islet_frame frame = show(set, 5, "atoll");
    const land_survey *survey = list_of(set, &frame, life_add_boats).survey;
    waypoint last = route_at(survey, 5, 0);
    for (int i = 1; i <= 4000; i++) {
        waypoint next = route_at(survey, 5, i / 4000.0);
        vec3s step = glms_vec3_sub(next.position, last.position);
        assert_between(glms_vec3_norm(step), 0.04, 0.14);
        assert_between(glms_vec3_dot(glms_vec3_normalize(step), next.heading), 0.999, 1.001);
        last = next;
    }
}

/* By reading every voxel. Returns how many there were. */
static int remove_all(islet_world *world, material kind) {
    int count = 0;
    region all = world_region(world);
    FOR_EACH_CELL (at, all)
        if (world->palette.finishes[world_get(world, at)].kind == kind) {
            fill_region(world, region_of_cell(at), AIR);
            count++;
        }
    return count;
}

static void smoke_stops_with_its_chimney(void **state) {
    stage *set = *state;
    islet_frame frame = show(set, 3, "arctic");
    int puffs = list_of(set, &frame, life_add_chimney_smoke).box_count;
    assert_int_equal(list_of(set, &frame, life_add_plume).box_count, 0);
    int chimneys = remove_all(set->world, MATERIAL_CHIMNEY);
    assert_true(chimneys > 0);
    assert_between(puffs, chimneys * (PUFFS_PER_CHIMNEY - 2), chimneys * PUFFS_PER_CHIMNEY);
    assert_int_equal(list_of(set, &frame, life_add_chimney_smoke).box_count, 0);

    apply(set->world, "add box 5 30 5 6 31 6 chimney");
    life_frame smoke = list_of(set, &frame, life_add_chimney_smoke);
    assert_true(smoke.box_count > 0);
    for (int i = 0; i < smoke.box_count; i++)
        assert_between(glms_vec3_distance(smoke.boxes[i].centre, VEC3(5.5f, 36, 5.5f)), 0, 8);
    apply(set->world, "add box 5 31 5 6 32 6 stone");
    assert_int_equal(list_of(set, &frame, life_add_chimney_smoke).box_count, 0);
}

static void every_volcano_has_a_plume_until_its_vent_is_gone(void **state) {
    stage *set = *state;
    for (int seed = 0; seed < (is_slowed() ? 3 : 24); seed++) {
        islet_frame frame = show(set, seed, seed < 22 ? "volcano" : "volcano-s256");
        assert_true(list_of(set, &frame, life_add_plume).box_count > PLUME_PUFFS / 2);
        if (seed > 0)
            continue;
        remove_all(set->world, MATERIAL_CHIMNEY);
        life_frame plume = list_of(set, &frame, life_add_plume);
        assert_int_equal(plume.box_count + plume.point_count, 0);
    }
}

static void a_beam_needs_the_night_and_its_lamp(void **state) {
    stage *set = *state;
    islet_frame frame = show(set, 3, "atoll");
    assert_int_equal(list_of(set, &frame, life_add_beams).point_count, 0);
    frame.hour = 23;
    assert_true(list_of(set, &frame, life_add_beams).point_count > POINTS_PER_BEAM);
    assert_int_equal(remove_all(set->world, MATERIAL_BEACON), 1);
    assert_int_equal(list_of(set, &frame, life_add_beams).point_count, 0);
}

static uint32_t middle_pixel(stage *set, islet_renderer *renderer, const islet_frame *frame) {
    uint32_t *pixels = shoot(renderer, set->scene, frame);
    uint32_t colour = pixels[frame->height / 2 * frame->width + frame->width / 2];
    memory_free(pixels);
    return colour;
}

static void assert_window_follows_the_hour(stage *set, islet_renderer *renderer,
                                           islet_frame frame) {
    frame.hour = 12;
    uint32_t by_day = middle_pixel(set, renderer, &frame);
    frame.hour = 22;
    uint32_t by_night = middle_pixel(set, renderer, &frame);
    assert_between(by_day >> 16 & 255, 20, 62);
    assert_true((by_day & 255) > (by_day >> 16 & 255));
    assert_between(by_night >> 16 & 255, 240, 255);
}

static void windows_are_dark_by_day_and_lit_at_night(void **state) {
    stage *set = *state;
    islet_frame frame = show(set, 3, "highland");
    apply(set->world, "add box 2 30 124 5 33 125 window");
    frame.camera = (islet_camera){{3.5f, 31.5f, 131}, {3.5f, 31.5f, 124}, 45};
    FOR_EACH_RENDERER (renderer, set)
        assert_window_follows_the_hour(set, renderer, frame);
    frame.samples = 2;
    assert_window_follows_the_hour(set, set->raytracer, frame);
}

/* The share of pixels that are much greener than they are red or blue. */
static double share_green(stage *set, islet_renderer *renderer, const islet_frame *frame) {
    uint32_t *pixels = shoot(renderer, set->scene, frame);
    int count = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        count += (pixels[i] >> 8 & 255) > (pixels[i] & 255) + 12 &&
                 (pixels[i] >> 8 & 255) > (pixels[i] >> 16 & 255) + 40;
    memory_free(pixels);
    return (double)count / (WIDTH * HEIGHT);
}

static void only_the_arctic_night_has_an_aurora(void **state) {
    stage *set = *state;
    for (int i = 0; i < 4; i++) {
        islet_frame frame = show(set, 3, i & 1 ? "arctic" : "desert");
        frame.hour = i & 2 ? 23 : 12;
        frame.camera = (islet_camera){{64, 40, -50}, {64, 60, -150}, 45};
        FOR_EACH_RENDERER (renderer, set)
            assert_between(share_green(set, renderer, &frame), i == 3 ? 0.04 : 0, i == 3 ? 0.5 : 0);
    }
}

/* Edges, shadows and reflections differ a little in any world. */
static double share_alike(const uint32_t *a, const uint32_t *b) {
    int count = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        count += colour_distance(a[i], b[i]) <= 5;
    return (double)count / (WIDTH * HEIGHT);
}

static void the_renderers_agree_in_ten_draws_and_allocate_nothing(void **state) {
    stage *set = *state;
    for (int i = 0; i < 2 * COUNT_OF(biomes); i++) {
        islet_frame frame = show(set, 3, biomes[i / 2]);
        frame.hour = i % 2 ? 22 : 16;
        frame.seconds = 1e6;
        uint32_t *traced = shoot(set->raytracer, set->scene, &frame);
        FOR_EACH_RENDERER (renderer, set) {
            uint32_t *pixels = shoot(renderer, set->scene, &frame);
            assert_between(share_alike(pixels, traced), renderer == set->gl ? 0.87 : 0.77, 1);
            assert_between(renderer->stats.draw_calls, 0, 10);
            islet_frame later = frame;
            later.seconds += 3;
            uint64_t allocations = set->engine->memory.count;
            assert_true(islet_render(renderer, set->scene, &later, pixels, NULL));
            assert_int_equal(set->engine->memory.count, allocations);
            memory_free(pixels);
        }
        memory_free(traced);
    }
}

static void other_worlds_have_none_of_it(void **state) {
    stage *set = *state;
    islet_frame frame = show(set, 3, "island");
    apply(set->world, "add box 5 30 5 6 31 6 chimney");
    frame.clouds = false;
    assert_true(renderer_begin(set->voxelspace, set->scene, &frame, NULL));
    assert_null(set->scene->survey);
    assert_int_equal(set->voxelspace->current.box_count, 0);
    assert_between(set->voxelspace->current.light.lamp_level, 1, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boats_and_gulls_never_touch_the_land),
        cmocka_unit_test(boats_go_round_a_new_pier),
        cmocka_unit_test(the_route_is_smooth_and_closed),
        cmocka_unit_test(smoke_stops_with_its_chimney),
        cmocka_unit_test(every_volcano_has_a_plume_until_its_vent_is_gone),
        cmocka_unit_test(a_beam_needs_the_night_and_its_lamp),
        cmocka_unit_test(windows_are_dark_by_day_and_lit_at_night),
        cmocka_unit_test(only_the_arctic_night_has_an_aurora),
        cmocka_unit_test(the_renderers_agree_in_ten_draws_and_allocate_nothing),
        cmocka_unit_test(other_worlds_have_none_of_it),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
