/* Voxel Space on its own: its wedges, its far field, its shadows and its rasteriser. */
#include "support/stage.h"

#include <stdio.h>

static int area_of(const islet_frame *frame) {
    return frame->width * frame->height;
}

static vec3s ray_through(const islet_frame *frame, int index) {
    pinhole view = pinhole_for(&frame->camera, frame->width, frame->height);
    int x = index % frame->width, y = index / frame->width;
    return glms_vec3_normalize(pinhole_ray(&view, (float)(2 * x + 1) / (float)frame->width - 1,
                                           1 - (float)(2 * y + 1) / (float)frame->height));
}

/* From inside a box to its wall. */
static float distance_out(region box, vec3s eye, vec3s ray) {
    float least = INFINITY;
    for (int i = 0; i < 3; i++) {
        int wall = ray.raw[i] > 0 ? box.max.axis[i] : box.min.axis[i];
        least = fminf(least, fabsf(((float)wall - eye.raw[i]) / ray.raw[i]));
    }
    return least;
}

static islet_world *new_room(islet_engine *engine, region inside) {
    islet_world *world = new_world(engine, cell_add(inside.max, inside.min));
    fill_region(world, world_region(world), MATERIAL_STONE);
    fill_region(world, inside, AIR);
    return world;
}

static islet_camera camera_in(uint64_t *chance, region room, int number) {
    static const float pitches[] = {0, 1e-7f, -1e-4f, PI / 2, -PI / 2, PI / 2 - PI / 8};
    orbit_pose pose = {.yaw = number % 4 ? (float)number : 0, .distance = 1};
    pose.pitch = number % 3 ? random_float(chance, -PI / 2, PI / 2)
                            : pitches[number / 3 % COUNT_OF(pitches)];
    islet_camera camera = camera_at(pose, number % 2 ? 45 : random_float(chance, 1, 150));
    for (int i = 0; i < 3; i++) {
        float place =
            random_float(chance, (float)room.min.axis[i] + 4, (float)room.max.axis[i] - 4);
        place = number % 5 ? place : roundf(place); /* on the planes of the grid */
        camera.target[i] += place - camera.eye[i];
        camera.eye[i] = place;
    }
    return camera;
}

/* In a closed room every pixel sees a wall, at any pitch, field of view and size of picture. */
static void no_pixel_slips_between_wedges_or_triangles(void **state) {
    stage *set = *state;
    const region room = {CELL(3, 3, 3), CELL(43, 27, 36)};
    islet_frame frame = stage_show(set, new_room(set->engine, room), 1, 1);
    uint64_t chance = 1;
    for (int i = 0; i < 360; i++) {
        frame.surface = i < 240   ? ISLET_SURFACE_BLOCKS
                        : i < 300 ? ISLET_SURFACE_MARCHING_CUBES
                                  : ISLET_SURFACE_DUAL_CONTOURING;
        frame.camera = camera_in(&chance, room, i);
        frame.width = i % 41 ? random_int(&chance, 1, i % 5 ? 200 : 4) : ISLET_MAX_RESOLUTION;
        frame.height = i % 41 ? random_int(&chance, 1, i % 7 ? 200 : 4) : 3;
        if (i % 82 == 0) {
            frame.height = frame.width;
            frame.width = 3;
        }
        set->engine->cpu = (cpu_path)(i % 11 % (cpu_detect() + 1));
        float *depths = shoot_depth(set->voxelspace, set->scene, &frame);
        int near = 0;
        for (int n = 0; n < area_of(&frame); n++) {
            float truth = distance_out(room, vec3_from(frame.camera.eye), ray_through(&frame, n));
            if (depths[n] <= 0)
                fail_msg("camera %d sees nothing at %d, %d of %dx%d", i, n % frame.width,
                         n / frame.width, frame.width, frame.height);
            near += fabsf(depths[n] - truth) < 0.03f * truth + 0.5f;
        }
        if (min_int(frame.width, frame.height) > 50)
            assert_between((double)near / area_of(&frame), 0.9, 1);
        memory_free(depths);
    }
    set->engine->cpu = cpu_detect();
}

static void a_line_on_a_plane_of_the_grid_finds_its_wall(void **state) {
    static const float eyes[][3] = {{-10, 8, 8}, {26, 8, 8}, {8, 8, -10}, {8, 8, 26}, {8, 26, 8}};
    stage *set = *state;
    islet_frame frame = stage_show(set, new_world(set->engine, CELL(16, 16, 16)), 33, 33);
    apply(set->world, "add box 4 4 4 12 12 12 stone");
    for (int i = 0; i < COUNT_OF(eyes); i++) {
        frame.camera = (islet_camera){{eyes[i][0], eyes[i][1], eyes[i][2]}, {8, 8, 8}, 45};
        float *depths = shoot_depth(set->voxelspace, set->scene, &frame);
        for (int y = 8; y <= 24; y++)
            assert_between(depths[y * 33 + 16], 13.99, 14.4);
        memory_free(depths);
    }
}

/* The share of the ray tracer's pixels that Voxel Space leaves empty, less those that it adds. It
 * may miss none that are over two pixels inside an outline. */
static double share_lost(stage *set, const islet_frame *frame) {
    float *truth = shoot_depth(set->raytracer, set->scene, frame),
          *drawn = shoot_depth(set->voxelspace, set->scene, frame);
    int solid = 0, lost = 0, reach = 2 * frame->width + 2;
    for (int i = reach; i < area_of(frame) - reach; i++) {
        solid += truth[i] > 0;
        lost += (truth[i] > 0) - (drawn[i] > 0);
        bool is_hole = drawn[i] == 0;
        for (int n = 0; is_hole && n < 25; n++)
            is_hole = truth[i - reach + n / 5 * frame->width + n % 5] > 0;
        assert_false(is_hole);
    }
    memory_free(truth);
    memory_free(drawn);
    assert_true(solid > 300);
    return (double)lost / solid;
}

static void distant_solids_off_the_ground_have_no_holes(void **state) {
    static const char *const models[] = {
        "add box 0 100 200 400 200 240 #ff0000",
        "add sphere 200 120 200 70 #00ff00",
        "add box 20 90 20 380 91 380 #0000ff",
        "add box 200 30 0 201 200 400 stone\nadd box 0 30 200 400 200 201 stone",
        "add box 200 0 0 201 19 400 stone\nadd box 0 0 200 400 19 201 stone",
    };
    stage *set = *state;
    for (int i = 0; i < COUNT_OF(models); i++) {
        islet_frame frame = stage_show(set, new_world(set->engine, CELL(400, 200, 400)), 640, 360);
        apply(set->world, models[i]);
        for (int view = 0; view < 8; view++) {
            orbit_pose pose = {.target = VEC3(200, 100, 200),
                               .yaw = 0.4f + 0.9f * (float)view,
                               .pitch = view % 3 == 2 ? -0.5f : 0.45f,
                               .distance = view % 2 ? 2000 : 800};
            frame.camera = camera_at(pose, 45);
            frame.lod = view < 6 ? ISLET_LOD_ON : ISLET_LOD_OFF;
            double lost = share_lost(set, &frame);
            if (i < COUNT_OF(models) - 1) /* the last is so low that it is nearly all outline */
                assert_between(lost, -0.3, 0.005);
        }
    }
}

static void a_distant_pole_shows_from_every_side(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_world(set->engine, CELL(64, 120, 64)), 64, 64);
    apply(set->world, "add box 0 0 0 64 2 64 stone\nadd box 29 2 35 30 120 36 #ff0000");
    for (int i = 0; i < 200; i++) {
        orbit_pose pose = {.target = VEC3(32, 70, 32),
                           .yaw = 0.0317f * (float)i,
                           .pitch = 0.2f,
                           .distance = 1000 + (float)(i * 37 % 50) * 13};
        frame.camera = camera_at(pose, 5);
        float *depths = shoot_depth(set->voxelspace, set->scene, &frame), farthest = 0;
        for (int x = 0; x < 64; x++)
            farthest = fmaxf(farthest, depths[32 * 64 + x]);
        assert_between(farthest, 0.98 * pose.distance, 1.02 * pose.distance);
        memory_free(depths);
    }
}

/* At 3 pixels a voxel, which is past the near field. */
static void the_gap_under_a_distant_tree_is_open(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_world(set->engine, CELL(64, 20, 64)), 100, 100);
    apply(set->world, "add box 0 0 0 64 2 64 sand\nadd box 27 9 27 37 13 37 leaves");
    frame.camera = (islet_camera){{32, 60, 532}, {32, 6, 32}, 3.8f};
    frame.shadows = false;
    uint32_t *expected = shoot(set->raytracer, set->scene, &frame),
             *pixels = shoot(set->voxelspace, set->scene, &frame);
    const vec3s places[] = {VEC3(32, 11, 37), VEC3(32, 2, 32), VEC3(32, 2, 5)};
    for (int i = 0; i < COUNT_OF(places); i++) {
        int at = pixel_of(&frame, places[i]);
        assert_between(colour_distance(expected[at], pixels[at]), 0, 25);
    }
    memory_free(expected);
    memory_free(pixels);
}

/* Both faces of the crease are in the sun. OpenGL has the same remedy, so it is checked too. */
static void the_foot_of_a_sunlit_wall_has_no_teeth(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_world(set->engine, CELL(128, 16, 128)), 320, 180);
    apply(set->world, "add box 0 0 0 128 4 128 snow\nadd box 64 4 0 128 8 128 snow");
    frame.camera = (islet_camera){{60, 6, 66}, {64, 4, 64}, 60};
    for (int step = 0; step < 10; step++) {
        islet_renderer *renderer = step % 2 ? set->gl : set->voxelspace;
        frame.hour = 13 + 0.5f * (float)step;
        frame.shadows = true;
        uint32_t *pixels = shoot(renderer, set->scene, &frame);
        frame.shadows = false;
        uint32_t *lit = shoot(renderer, set->scene, &frame);
        for (int i = 90 * 320; i < area_of(&frame); i++)
            assert_between(colour_distance(pixels[i], lit[i]), 0, 1);
        memory_free(pixels);
        memory_free(lit);
    }
}

static void assert_same_as_fresh(stage *set, const islet_frame *frame) {
    islet_renderer *fresh = islet_renderer_create_voxelspace(set->engine, NULL);
    islet_scene *scene = islet_scene_create(set->world, NULL);
    uint32_t *used = shoot(set->voxelspace, set->scene, frame), *anew = shoot(fresh, scene, frame);
    assert_memory_equal(used, anew, (size_t)area_of(frame) * sizeof *used);
    memory_free(used);
    memory_free(anew);
    islet_scene_destroy(scene);
    islet_renderer_destroy(fresh);
}

/* The sun creeps and leaps, the camera moves, and craters open. */
static void a_frame_has_one_picture_whatever_came_before(void **state) {
    stage *set = *state;
    uint64_t chance = 2;
    for (int surface = 0; surface < 2; surface++) {
        islet_frame frame = stage_show(set, new_island(set->engine, 6, 70, 0), 160, 90);
        frame.surface = surface ? ISLET_SURFACE_DUAL_CONTOURING : ISLET_SURFACE_BLOCKS;
        assert_true(!surface || islet_world_smooth(set->world, NULL));
        frame.hour = 17.2f;
        for (int i = 0; i < 45; i++) {
            memory_free(shoot(set->voxelspace, set->scene, &frame));
            frame.hour += i % 20 ? 0.002f : 0.2f;
            if (i % 9 == 4)
                frame.camera = random_camera(&chance, set->world);
            char line[80];
            snprintf(line, sizeof line, "%s sphere %d 14 %d %.2f%s", i % 2 ? "add" : "carve",
                     random_int(&chance, 20, 50), random_int(&chance, 20, 50),
                     random_float(&chance, 0.4f, 6), i % 2 ? " stone" : "");
            apply(set->world, line);
            if (i % 5 == 0)
                assert_same_as_fresh(set, &frame);
        }
    }
}

static islet_frame odd_frame(uint64_t *chance, const islet_world *world) {
    islet_frame frame =
        islet_frame_defaults(world, random_int(chance, 1, 70), random_int(chance, 1, 70));
    frame.camera = random_camera(chance, world);
    frame.camera.fov = random_float(chance, 1, 170);
    float reach = powf(10, random_float(chance, -2, 5.9f));
    for (int i = 0; i < 3; i++)
        if (random_int(chance, 0, 2) == 0)
            frame.camera.eye[i] += random_float(chance, -reach, reach);
    frame.hour = random_int(chance, 0, 1) ? 6 * (float)random_int(chance, 0, 4)
                                          : random_float(chance, 0, 24);
    frame.surface = (islet_surface)random_int(chance, 0, 2);
    frame.lod = (islet_lod)random_int(chance, 0, 2);
    frame.wrap = random_int(chance, 0, 4) == 0;
    frame.shadows = !frame.wrap; /* those of thousands of tiles would be slow */
    frame.transparent = random_int(chance, 0, 4) == 0;
    return frame;
}

/* The sanitizers do most of this one's checking. */
static void odd_frames_of_odd_worlds_have_one_picture_too(void **state) {
    stage *set = *state;
    uint64_t chance = 5;
    for (int i = 0; i < 30; i++) {
        cell size = CELL(random_int(&chance, 1, 90), random_int(&chance, 1, 50), 1 + i % 5 * 17);
        stage_show(set, new_rubble(set->engine, (uint64_t)i, size, 300), 1, 1);
        set->world->sea_level = i % 2 * size.y / 2;
        islet_frame frame = odd_frame(&chance, set->world);
        assert_same_as_fresh(set, &frame);
    }
}

static void a_smooth_edit_that_changes_no_voxel_moves_its_shadow(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_world(set->engine, CELL(32, 16, 32)), 160, 90);
    frame.surface = ISLET_SURFACE_DUAL_CONTOURING;
    assert_true(islet_world_smooth(set->world, NULL));
    apply(set->world, "add box 0 0 0 32 2 32 sand\nadd box 8 0 8 14 6.6 14 stone");
    memory_free(shoot(set->voxelspace, set->scene, &frame));
    uint64_t hash = islet_world_hash(set->world);
    apply(set->world, "add box 8 0 8 14 7.4 14 stone");
    assert_int_equal(islet_world_hash(set->world), hash);
    assert_same_as_fresh(set, &frame);
}

/* Where the top of a wall's shadow falls is a matter of geometry. It stays within a tenth of a
 * voxel of there beside the eye, in a world that one map could never cover so finely. */
static void shadows_are_sharp_beside_the_eye_in_a_large_world(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_world(set->engine, CELL(1024, 16, 1024)), 200, 200);
    assert_true(islet_world_smooth(set->world, NULL));
    apply(set->world, "add box 480 0 480 544 4 544 #c0c0c0\nadd box 511 4 490 512 7 534 #c0c0c0");
    frame.hour = 15;
    frame.clouds = false;
    vec3s sun = light_for(set->world, &frame).key_direction;
    float edge = (sun.x < 0 ? 512.0f : 511.0f) - 3 * sun.x / sun.y;
    frame.camera = (islet_camera){{edge, 6.5f, 513}, {edge, 4, 512}, 45};
    for (int surface = 0; surface < 2; surface++) {
        frame.surface = surface ? ISLET_SURFACE_DUAL_CONTOURING : ISLET_SURFACE_BLOCKS;
        float blur = surface ? 0.4f : 0.1f; /* a smooth surface's lookups stand off */
        frame.shadows = false;
        uint32_t *lit = shoot(set->voxelspace, set->scene, &frame);
        frame.shadows = true;
        uint32_t *pixels = shoot(set->voxelspace, set->scene, &frame);
        for (int i = 0; i <= 20; i++) {
            float z = 511.5f + 0.05f * (float)i, toward_sun = copysignf(blur, sun.x);
            int inside = pixel_of(&frame, VEC3(edge + toward_sun, 4, z)),
                outside = pixel_of(&frame, VEC3(edge - toward_sun, 4, z));
            assert_between(brightness(lit[inside]) - brightness(pixels[inside]), 40, 255);
            assert_between(colour_distance(lit[outside], pixels[outside]), 0, 1);
        }
        memory_free(lit);
        memory_free(pixels);
    }
}

/* OpenGL draws the same triangles, so it is the independent answer. */
static void smooth_surfaces_look_as_they_do_in_opengl(void **state) {
    stage *set = *state;
    uint64_t chance = 3;
    islet_frame frame = stage_show(set, new_island(set->engine, 2, 96, 0), 320, 180);
    assert_true(islet_world_smooth(set->world, NULL));
    frame.lod = ISLET_LOD_OFF;
    frame.reflections = false; /* which in Voxel Space are of the blocks */
    for (int i = 0; i < 6; i++) {
        frame.surface = i < 3 ? ISLET_SURFACE_MARCHING_CUBES : ISLET_SURFACE_DUAL_CONTOURING;
        frame.hour = 9 + 2.7f * (float)i;
        set->engine->cpu = (cpu_path)(i % (cpu_detect() + 1));
        float *truth = shoot_depth(set->gl, set->scene, &frame),
              *depths = shoot_depth(set->voxelspace, set->scene, &frame);
        uint32_t *expected = shoot(set->gl, set->scene, &frame),
                 *pixels = shoot(set->voxelspace, set->scene, &frame);
        double land = 0, same_depth = 0, difference = 0;
        for (int n = 0; n < area_of(&frame); n++)
            if (truth[n] > 0 || depths[n] > 0) {
                land++;
                same_depth += fabsf(truth[n] - depths[n]) < 0.05f;
                difference += colour_distance(expected[n], pixels[n]);
            }
        assert_between(same_depth / land, 0.995, 1);
        assert_between(difference / land, 0, 3);
        memory_free(truth);
        memory_free(depths);
        memory_free(expected);
        memory_free(pixels);
        frame.camera = random_camera(&chance, set->world);
    }
    set->engine->cpu = cpu_detect();
}

static void a_smooth_frame_allocates_nothing(void **state) {
    stage *set = *state;
    uint64_t chance = 4;
    islet_frame frame = stage_show(set, new_island(set->engine, 2, 96, 0), 160, 90);
    frame.surface = ISLET_SURFACE_MARCHING_CUBES;
    uint32_t *pixels = shoot(set->voxelspace, set->scene, &frame);
    uint64_t allocations = set->engine->memory.count;
    for (int i = 0; i < 5; i++) {
        frame.camera = random_camera(&chance, set->world);
        frame.hour += 0.3f;
        assert_true(islet_render(set->voxelspace, set->scene, &frame, pixels, NULL));
    }
    assert_int_equal(set->engine->memory.count, allocations);
    memory_free(pixels);
}

static void any_allocation_may_fail_and_the_next_frame_is_right(void **state) {
    stage *set = *state;
    allocator *memory = &set->engine->memory;
    islet_frame frame = stage_show(set, new_island(set->engine, 2, 32, 0), 48, 27);
    uint32_t pixels[48 * 27];
    for (int surface = 0; surface < 2; surface++) {
        frame.surface = surface ? ISLET_SURFACE_MARCHING_CUBES : ISLET_SURFACE_BLOCKS;
        uint32_t *expected = shoot(set->voxelspace, set->scene, &frame);
        bool drawn = false;
        for (uint64_t allowed = 0; !drawn; allowed++) {
            islet_renderer *renderer = islet_renderer_create_voxelspace(set->engine, NULL);
            islet_scene *scene = islet_scene_create(set->world, NULL);
            islet_error error;
            memory->count_limit = memory->count + allowed;
            drawn = islet_render(renderer, scene, &frame, pixels, &error);
            memory->count_limit = UINT64_MAX;
            assert_true(drawn || error.status == ISLET_ERROR_MEMORY);
            assert_true(drawn || islet_render(renderer, scene, &frame, pixels, NULL));
            assert_memory_equal(pixels, expected, sizeof pixels);
            islet_scene_destroy(scene);
            islet_renderer_destroy(renderer);
        }
        memory_free(expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_pixel_slips_between_wedges_or_triangles),
        cmocka_unit_test(a_line_on_a_plane_of_the_grid_finds_its_wall),
        cmocka_unit_test(distant_solids_off_the_ground_have_no_holes),
        cmocka_unit_test(a_distant_pole_shows_from_every_side),
        cmocka_unit_test(the_gap_under_a_distant_tree_is_open),
        cmocka_unit_test(the_foot_of_a_sunlit_wall_has_no_teeth),
        cmocka_unit_test(a_frame_has_one_picture_whatever_came_before),
        cmocka_unit_test(odd_frames_of_odd_worlds_have_one_picture_too),
        cmocka_unit_test(a_smooth_edit_that_changes_no_voxel_moves_its_shadow),
        cmocka_unit_test(shadows_are_sharp_beside_the_eye_in_a_large_world),
        cmocka_unit_test(smooth_surfaces_look_as_they_do_in_opengl),
        cmocka_unit_test(a_smooth_frame_allocates_nothing),
        cmocka_unit_test(any_allocation_may_fail_and_the_next_frame_is_right),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
