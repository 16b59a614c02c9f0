/* A world that keeps changing looks the same as one built afresh, and costs only what changed. */
#include "render/gl/gl_renderer.h"
#include "support/stage.h"

#include "render/gl/gl_renderer.h"

#include <string.h>

enum { WIDTH = 160, HEIGHT = 90, AREA = WIDTH * HEIGHT, RENDERERS = 3 };

/* Half of them lie across a corner of chunks, or against a side of the world. */
static region random_place(uint64_t *chance, const islet_world *world) {
    region box = random_region(chance, world->size, 7);
    for (int i = 0, kind = random_int(chance, 0, 3); kind < 2 && i < 3; i++) {
        int middle = box.min.axis[i] & ~CHUNK_MASK;
        if (kind == 1)
            middle = random_int(chance, 0, 2) ? box.min.axis[i]
                                              : random_int(chance, 0, 1) * world->size.axis[i];
        box.min.axis[i] = middle - random_int(chance, 0, 3);
        box.max.axis[i] = middle + random_int(chance, 0, 3);
    }
    return region_overlap(box, world_region(world));
}

static void edit_at_random(uint64_t *chance, islet_world *world) {
    enum { ADD, ADD_NEW_COLOUR, PAINT, KINDS = 7 }; /* the rest carve */
    region box = random_place(chance, world);
    int kind = random_int(chance, 0, KINDS - 1);
    voxel value = kind > PAINT ? AIR : (voxel)random_int(chance, 1, world->palette.count - 1);
    if (kind == ADD_NEW_COLOUR)
        assert_true(palette_entry(&world->palette, &world->engine->memory,
                                  (uint32_t)random_int(chance, 0, 0xffffff), &value, NULL));
    FOR_EACH_CELL (at, box)
        if (kind != PAINT || world_get(world, at) != AIR)
            assert_true(world_set(world, at, value));
    world_mark_dirty(world, box);
}

static islet_renderer *renderer_of(const stage *set, int kind) {
    return kind == 0 ? set->gl : kind == 1 ? set->voxelspace : set->raytracer;
}

static islet_renderer *new_renderer(const stage *set, int kind) {
    if (kind == 0)
        return islet_renderer_create_gl(set->engine, headless_loader(set->context), NULL);
    return kind == 1 ? islet_renderer_create_voxelspace(set->engine, NULL)
                     : islet_renderer_create_raytrace(set->engine, NULL);
}

static void assert_same_and_free(const islet_renderer *renderer, const char *what, void *a,
                                 void *b) {
    const uint32_t *first = a, *second = b;
    int differing = 0;
    for (int i = 0; i < AREA; i++)
        if (first[i] != second[i] && differing++ < 4)
            print_message("the %s from %s on %s, at %d, %d: %08x, not %08x\n", what,
                          renderer->ops->name, renderer->device, i % WIDTH, i / WIDTH, first[i],
                          second[i]);
    assert_int_equal(differing, 0);
    memory_free(a);
    memory_free(b);
}

static void assert_same_as_fresh(const stage *set, int kind, islet_frame frame, uint64_t *chance) {
    islet_renderer *used = renderer_of(set, kind), *fresh = new_renderer(set, kind);
    islet_scene *scene = islet_scene_create(set->world, NULL);
    for (int i = 0; i < 3; i++) {
        assert_same_and_free(used, "picture", shoot(used, set->scene, &frame),
                             shoot(fresh, scene, &frame));
        assert_same_and_free(used, "depth", shoot_depth(used, set->scene, &frame),
                             shoot_depth(fresh, scene, &frame));
        frame.camera = random_camera(chance, set->world);
    }
    islet_renderer_destroy(fresh);
    islet_scene_destroy(scene);
}

/* Each renderer falls behind by a few edits, and sometimes by more than a change log holds. */
static void thousands_of_edits_leave_the_same_pictures_as_a_fresh_start(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 5, 110, 0), WIDTH, HEIGHT);
    uint64_t chance = 1;
    unsigned all_layers = NEEDS_SHORE | NEEDS_TREE | NEEDS_COLUMNS | NEEDS_MESH;
    for (int round = 1; round <= 36; round++) {
        for (int left = round % 12 == 2 ? 900 : random_int(&chance, 1, 4); left > 0; left--) {
            edit_at_random(&chance, set->world);
            assert_true(left % 3 > 0 || scene_update(set->scene, all_layers, NULL));
        }
        frame.shadows = round % 4 != 1;
        for (int kind = 0; kind < RENDERERS; kind++)
            if (round % 18 == 0)
                assert_same_as_fresh(set, kind, frame, &chance);
            else if (random_int(&chance, 0, 2) > 0)
                memory_free(shoot(renderer_of(set, kind), set->scene, &frame));
    }
    assert_true(set->world->palette.count > 256);
}

static void an_edit_costs_only_the_chunks_that_it_touches(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 3, 256, 0), 32, 18);
    const gl_terrain *terrain = &as_gl(set->gl)->passes.terrain;
    memory_free(shoot(set->gl, set->scene, &frame));
    uint64_t with_whole_shadow = set->gl->stats.triangles, uploaded = terrain->uploaded;
    memory_free(shoot(set->gl, set->scene, &frame));
    render_stats steady = set->gl->stats;
    assert_true(scene_update(set->scene, NEEDS_COLUMNS, NULL));

    cell at = CELL(128, world_column_top(set->world, 128, 128) - 1, 128);
    fill_region(set->world, region_of_cell(at), AIR);
    memory_free(shoot(set->gl, set->scene, &frame));
    region touched = world_chunks_over(set->world, region_grow(region_of_cell(at), DIRTY_MARGIN));
    uploaded += count_mesh_bytes(set->scene, touched);
    assert_int_equal(set->scene->meshes->changes.done, region_volume(touched));
    assert_true(terrain->uploaded <= uploaded);
    assert_int_equal(set->gl->stats.draw_calls, steady.draw_calls + 1);
    assert_true(set->gl->stats.triangles - steady.triangles <
                (with_whole_shadow - steady.triangles) * 3 / 4);

    const change_log *log = &set->scene->columns->log;
    uint64_t seen = log->count;
    assert_true(scene_update(set->scene, NEEDS_COLUMNS, NULL));
    assert_between(log->count - seen, 1, 4);
    for (; seen < log->count; seen++)
        assert_int_equal(region_volume(change_log_at(log, seen)), PATCH_SIDE * PATCH_SIDE);
}

static void fill_with_specks(islet_world *world, region box) {
    FOR_EACH_CELL (at, box)
        assert_true(world_set(world, at, (at.x + at.y + at.z) % 2 ? AIR : MATERIAL_STONE));
    world_mark_dirty(world, box);
}

/* Chunks swell and empty in turn, twice over, so that their ranges keep moving. */
static void the_vertex_buffer_grows_with_the_mesh_and_uses_its_holes_again(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 7, 128, 0), WIDTH, HEIGHT);
    const gl_terrain *terrain = &as_gl(set->gl)->passes.terrain;
    uint64_t chance = 3;
    double largest = 0;
    for (int i = 0; i < 48; i++) {
        cell corner = CELL(i % 4 * CHUNK_SIDE + 3, 8, i / 4 % 3 * CHUNK_SIDE + 5);
        region box = {corner, cell_add(corner, CELL(20, 16, 20))};
        if (i % 24 < 12)
            fill_with_specks(set->world, box);
        else
            fill_region(set->world, box, AIR);
        memory_free(shoot_depth(set->gl, set->scene, &frame));
        double bytes = (double)count_mesh_bytes(set->scene, world_chunk_grid(set->world));
        largest = fmax(largest, bytes);
        assert_between(terrain->capacity * (double)POOL_UNIT, bytes, 2 * largest + 1e6);
    }
    assert_same_as_fresh(set, 0, frame, &chance);
}

/* One box is in the sun and one in the shadow of a roof. A point under water stays hidden. */
static void every_renderer_shows_a_box_through_the_water(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(96, 24, 64));
    world->sea_level = 10;
    fill_region(world, (region){CELL(48, 14, 0), CELL(96, 15, 64)}, MATERIAL_STONE);
    islet_frame frame = stage_show(set, world, WIDTH, HEIGHT);
    frame.camera = (islet_camera){{48, 13.5f, 52}, {48, 9, 32}, 70};
    frame.hour = 12;
    frame.reflections = false; /* the tracer has none over a sunken box */
    const islet_box boxes[] = {{{34, 8.5f, 38}, {4, 0.8f, 4}, 0xffffe020},
                               {{62, 8.5f, 38}, {4, 0.8f, 4}, 0xffffe020}};
    const islet_point point = {{48, 8, 42}, 0.5f, 0xffff0000};
    uint32_t *bare = shoot(set->gl, set->scene, &frame);
    frame.boxes = boxes;
    frame.box_count = 2;
    frame.points = &point;
    frame.point_count = 1;
    uint32_t *expected = shoot(set->gl, set->scene, &frame);
    for (int kind = 1; kind < RENDERERS; kind++) {
        uint32_t *pixels = shoot(renderer_of(set, kind), set->scene, &frame);
        for (int i = 0; i < COUNT_OF(boxes); i++) {
            int at = pixel_of(&frame, vec3_from(boxes[i].centre));
            assert_between(colour_distance(expected[at], bare[at]), 30, 255);
            assert_between(colour_distance(pixels[at], expected[at]), 0, 6);
        }
        int at = pixel_of(&frame, vec3_from(point.position));
        assert_between(colour_distance(pixels[at], bare[at]), 0, 6);
        memory_free(pixels);
    }
    memory_free(expected);
    memory_free(bare);
}

static void scenes_follow_edits_past_four_billion_changes(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_island(set->engine, 5, 48, 0), WIDTH, HEIGHT);
    uint64_t chance = 1;
    set->world->revision = UINT32_MAX - 1;
    world_mark_dirty(set->world, world_region(set->world));
    for (int kind = 0; kind < RENDERERS; kind++)
        memory_free(shoot(renderer_of(set, kind), set->scene, &frame));
    apply(set->world, "carve sphere 24 8 24 12");
    for (int kind = 0; kind < RENDERERS; kind++)
        assert_same_as_fresh(set, kind, frame, &chance);
}

/* The block's new colour takes the entry of its old one, so its mesh stays the same. */
static void pictures_follow_a_palette_entry_that_is_used_again(void **state) {
    stage *set = *state;
    islet_frame frame = stage_show(set, new_world(set->engine, CELL(8, 8, 8)), WIDTH, HEIGHT);
    palette *colours = &set->world->palette;
    apply(set->world, "add box 0 0 0 8 8 8 #ff0000");
    voxel red = world_get(set->world, CELL(0, 0, 0)), unused;
    for (uint32_t rgb = 0; colours->count < PALETTE_LIMIT; rgb++)
        assert_true(palette_entry(colours, &set->engine->memory, rgb, &unused, NULL));
    for (int kind = 0; kind < RENDERERS; kind++)
        memory_free(shoot(renderer_of(set, kind), set->scene, &frame));
    apply(set->world, "paint box 0 0 0 8 8 8 stone");
    apply(set->world, "paint box 0 0 0 8 8 8 #10ff00");
    assert_int_equal(world_get(set->world, CELL(0, 0, 0)), red);
    uint64_t chance = 1;
    for (int kind = 0; kind < RENDERERS; kind++)
        assert_same_as_fresh(set, kind, frame, &chance);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thousands_of_edits_leave_the_same_pictures_as_a_fresh_start),
        cmocka_unit_test(an_edit_costs_only_the_chunks_that_it_touches),
        cmocka_unit_test(the_vertex_buffer_grows_with_the_mesh_and_uses_its_holes_again),
        cmocka_unit_test(every_renderer_shows_a_box_through_the_water),
        cmocka_unit_test(scenes_follow_edits_past_four_billion_changes),
        cmocka_unit_test(pictures_follow_a_palette_entry_that_is_used_again),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
