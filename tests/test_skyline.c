/* The ground map against the voxels, and occlusion culling against single rays. */
#include "support/support.h"

#include "scene/mesh_cache.h"
#include "scene/skyline.h"

static mesh_cache *caught_up(mesh_cache *cache) {
    while (!mesh_cache_is_current(cache))
        assert_true(mesh_cache_step(cache));
    return cache;
}

static int lowest_air(const islet_world *world, region columns) {
    for (int y = 0;; y++) {
        columns.min.y = y;
        columns.max.y = y + 1;
        FOR_EACH_CELL (at, columns)
            if (world_get(world, at) == AIR)
                return y;
    }
}

static void the_ground_follows_edits(void **state) {
    islet_world *world = new_island(*state, 1, 100, 100);
    mesh_cache *cache = mesh_cache_create(world, ISLET_SURFACE_BLOCKS, false, MESH_BUDGET);
    uint64_t chance = 1;
    for (int round = 0; round < 12; round++) {
        caught_up(cache);
        for (int z = 0; z < world->size.z; z += GROUND_TILE)
            for (int x = 0; x < world->size.x; x += GROUND_TILE) {
                region tile = {CELL(x, 0, z), CELL(x + GROUND_TILE, 1, z + GROUND_TILE)};
                assert_int_equal(ground_lowest(&cache->ground, tile), lowest_air(world, tile));
            }
        region hole = random_region(&chance, world->size, 9);
        region block = random_region(&chance, world->size, 70);
        block.min.y = 0;
        fill_region(world, hole, AIR);
        fill_region(world, block, MATERIAL_STONE);
    }
    mesh_cache_destroy(cache);
    islet_world_destroy(world);
}

static bool is_blocked(const islet_world *world, vec3s eye, vec3s point) {
    islet_camera camera = {{eye.x, eye.y, eye.z}, {point.x, point.y, point.z}, DEFAULT_FOV};
    pinhole view = pinhole_for(&camera, 1, 1);
    islet_hit hit;
    return pinhole_pick(&view, world, 0, 0, &hit) && hit.distance < glms_vec3_distance(eye, point);
}

/* Returns how many of some boxes are hidden. */
static int check_boxes(skyline *hills, const islet_world *world, uint64_t *chance) {
    int hidden = 0;
    for (int i = 0; i < 300; i++) {
        region box = random_region(chance, CELL(world->size.x, world->size.y / 2, world->size.z),
                                   i % 2 ? 3 : 60);
        box = region_overlap(box, world_region(world));
        if (region_is_empty(box) || !skyline_hides(hills, box))
            continue;
        hidden++;
        for (int nth = 0; nth < 6; nth++) { /* the corners of its top, and then anywhere on it */
            float u = nth < 4 ? (float)(nth & 1) : random_float(chance, 0, 1);
            float v = nth < 4 ? (float)(nth >> 1) : random_float(chance, 0, 1);
            vec3s point = VEC3(mix((float)box.min.x, (float)box.max.x, u), (float)box.max.y,
                               mix((float)box.min.z, (float)box.max.z, v));
            assert_true(is_blocked(world, hills->eye, point));
        }
    }
    return hidden;
}

/* Mesas, with a tunnel through one, have no slope to forgive a mistake. */
static void what_is_hidden_is_behind_solid_voxels(void **state) {
    islet_world *world = new_world(*state, CELL(400, 64, 400));
    apply(world, "add box 0 0 0 400 6 400 #808080\nadd box 96 0 96 160 51 304 #808080\n"
                 "add box 240 0 32 304 26 208 #808080\nadd box 224 0 272 368 41 320 #808080\n"
                 "carve box 96 10 180 160 31 216");
    mesh_cache *cache =
        caught_up(mesh_cache_create(world, ISLET_SURFACE_BLOCKS, false, MESH_BUDGET));
    skyline *hills = NEW(&world->engine->memory, skyline);
    uint64_t chance = 2;
    int hidden = 0;
    for (int i = 0; i < 100; i++) {
        vec3s eye = VEC3(random_float(&chance, -100, 500), random_float(&chance, -10, 70),
                         random_float(&chance, -100, 500));
        skyline_begin(hills, &cache->ground, eye, 0);
        hidden += check_boxes(hills, world, &chance);
    }
    assert_true(hidden > 100 * 300 / 10);

    skyline_begin(hills, &cache->ground, VEC3(120, 5, 120), 0);
    assert_int_equal(check_boxes(hills, world, &chance), 0); /* from inside, all shows */
    memory_free(hills);
    mesh_cache_destroy(cache);
    islet_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ground_follows_edits),
        cmocka_unit_test(what_is_hidden_is_behind_solid_voxels),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
