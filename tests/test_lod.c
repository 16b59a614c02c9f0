/* Levels of detail, against the ray tracer, the voxels themselves, and a cache made afresh. */
#include "support/stage.h"

#include "render/gl/gl_renderer.h"

/* Small pictures change level at 400, 800 and 1600 voxels from the eye. */
enum { STRIP_LENGTH = 2000, STRIP_WIDTH = 96, STRIP_HEIGHT = 72 };

/* A long strip of rough hills, which cross from one layer of nodes to the next at two levels. */
static islet_world *new_strip(islet_engine *engine) {
    enum { PATCH = 3 };
    islet_world *world = new_world(engine, CELL(STRIP_LENGTH, STRIP_HEIGHT, STRIP_WIDTH));
    uint64_t chance = 1;
    for (int z = 0; z < STRIP_WIDTH; z += PATCH)
        for (int x = 0; x < STRIP_LENGTH; x += PATCH) {
            float hill = 40 + 16 * sinf((float)x / 31) + 10 * sinf((float)(x + 3 * z) / 53);
            int top = (int)hill + random_int(&chance, 0, 4);
            region column = {CELL(x, 0, z), CELL(x + PATCH, top, z + PATCH)};
            fill_region(world, region_overlap(column, world_region(world)), MATERIAL_GRASS);
        }
    world_compact(world, world_region(world));
    return world;
}

static islet_frame with_levels(islet_frame frame) {
    frame.lod = ISLET_LOD_ON;
    return frame;
}

static unsigned levels_in(const node_list *drawn) {
    unsigned levels = 0;
    for (int i = 0; i < drawn->count; i++)
        levels |= 1u << drawn->items[i].node.level;
    return levels;
}

/* ---- The picture ---- */

/* In pixels: how far a smooth surface may draw back from the outline of its blocks. */
enum { OUTLINE = 3 };

static bool is_well_inside_outline(const float *depth, int width, int x, int y) {
    for (int row = y - OUTLINE; row <= y + OUTLINE; row++)
        for (int column = x - OUTLINE; column <= x + OUTLINE; column++)
            if (depth[row * width + column] == 0)
                return false;
    return true;
}

/* Through a crack one sees the inside of the ground, which is not drawn. */
static int count_cracks(const stage *set, const islet_frame *frame) {
    float *traced = shoot_depth(set->raytracer, set->scene, frame);
    float *drawn = shoot_depth(set->gl, set->scene, frame);
    int cracks = 0;
    for (int y = OUTLINE; y < frame->height - OUTLINE; y++)
        for (int x = OUTLINE; x < frame->width - OUTLINE; x++)
            cracks += drawn[y * frame->width + x] == 0 &&
                      is_well_inside_outline(traced, frame->width, x, y);
    memory_free(traced);
    memory_free(drawn);
    return cracks;
}

/* Onto a folded face, a leaning skirt, steps on a node's floor and side, and a smooth gap. */
static const islet_camera awkward_views[] = {
    {{1609, 718, -237}, {1079.4f, 40, 86.3f}, 30}, {{1336, 831, -18}, {1407.4f, 66, 6.4f}, 30},
    {{1019, 184, -95}, {653.5f, 64.6f, 33}, 30},   {{1137, 407, -82}, {1088.03f, 41, 9.33f}, 30},
    {{1165, 188, -133}, {846.6f, 63.95f, 72}, 30},
};

static void no_crack_opens_where_levels_meet(void **state) {
    stage *set = *state;
    islet_frame frame = with_levels(stage_show(set, new_strip(set->engine), 241, 401));
    uint64_t chance = 2;
    for (int surface = 0; surface <= ISLET_SURFACE_DUAL_CONTOURING; surface++) {
        frame.surface = (islet_surface)surface;
        unsigned levels = 0;
        for (int i = 0; i < 10; i++) {
            /* From either end, from beside, and from above, where layers of nodes differ too. */
            float x = random_float(&chance, 500, 1500), toward = i % 2 ? 1 : -1;
            float pitch = random_float(&chance, 0.3f, 1.5f), range = i % 3 ? 400 : 800;
            orbit_pose pose = {VEC3(x, 40, 48), toward * PI / 2 + random_float(&chance, -1, 1),
                               pitch, range};
            frame.camera = camera_at(pose, 30);
            assert_int_equal(count_cracks(set, &frame), 0);
            levels |= levels_in(&as_gl(set->gl)->passes.selection.drawn);
        }
        assert_int_equal(levels & 7, 7);
        for (int i = 0; i < COUNT_OF(awkward_views); i++) {
            frame.camera = awkward_views[i];
            assert_int_equal(count_cracks(set, &frame), 0);
        }
    }
}

/* Each is one voxel thick, and lies off the lattice of every level. */
static void a_tower_a_wall_and_an_arch_keep_their_pixels(void **state) {
    stage *set = *state;
    static const char *const things[] = {
        "add box 101 0 77 102 121 78 #c04020",
        "add box 101 0 21 102 101 151 #c04020",
        ("add box 101 0 21 102 91 22 #c04020\nadd box 101 0 150 102 91 151 #c04020\n"
         "add box 101 91 21 102 92 151 #c04020"),
    };
    for (int thing = 0; thing < COUNT_OF(things); thing++) {
        islet_world *world = new_world(set->engine, CELL(256, 128, 256));
        apply(world, things[thing]);
        islet_frame frame = with_levels(stage_show(set, world, 301, 301));
        for (int level = 1; level <= 3; level++) {
            orbit_pose pose = {VEC3(101.5f, 60, 77.5f), 0.9f, 0.2f, (float)(310 << level)};
            frame.camera = camera_at(pose, 30);
            float *traced = shoot_depth(set->raytracer, set->scene, &frame);
            float *drawn = shoot_depth(set->gl, set->scene, &frame);
            assert_int_equal(levels_in(&as_gl(set->gl)->passes.selection.drawn), 1 << level);
            int wanted = 0, kept = 0, all = 0;
            for (int i = 0; i < 301 * 301; i++) {
                wanted += traced[i] > 0;
                kept += traced[i] > 0 && drawn[i] > 0;
                all += drawn[i] > 0;
            }
            assert_between(kept, max_float(0.98f * (float)wanted - 1, 1), wanted);
            assert_between(all, kept, 1.25 * wanted + 8); /* nor does it swell to whole cells */
            memory_free(traced);
            memory_free(drawn);
        }
    }
}

/* Single voxels of black and white, each far under a pixel, would sparkle. */
static void fine_patterns_fade_to_their_mean(void **state) {
    stage *set = *state;
    islet_world *world = new_world(set->engine, CELL(256, 8, 256));
    apply(world, "add box 0 0 0 256 4 256 #808080");
    islet_frame frame = with_levels(stage_show(set, world, 200, 200));
    frame.camera = (islet_camera){{128, 900, 140}, {128, 0, 128}, 45};
    frame.clouds = false;
    uint32_t *grey = shoot(set->gl, set->scene, &frame);
    voxel shades[2];
    for (int i = 0; i < 2; i++)
        assert_true(palette_entry(&world->palette, &set->engine->memory, i ? 0xe0e0e0 : 0x202020,
                                  &shades[i], NULL));
    FOR_EACH_CELL (at, ((region){CELL(0, 3, 0), CELL(256, 4, 256)}))
        assert_true(world_set(world, at, shades[(at.x + at.z) % 2]));
    world_mark_dirty(world, world_region(world));
    uint32_t *chequered = shoot(set->gl, set->scene, &frame);
    for (int y = 80; y < 120; y++)
        for (int x = 80; x < 120; x++)
            assert_between(colour_distance(chequered[y * 200 + x], grey[y * 200 + x]), 0, 3);
    memory_free(grey);
    memory_free(chequered);
}

/* ---- The cache, with no OpenGL ---- */

static void catch_up(mesh_cache *cache) {
    while (!mesh_cache_is_current(cache))
        assert_true(mesh_cache_step(cache));
}

static mesh_cache *new_cache(const islet_world *world, islet_surface surface, size_t budget) {
    mesh_cache *cache = mesh_cache_create(world, surface, true, budget);
    assert_non_null(cache);
    catch_up(cache);
    return cache;
}

static lod_view view_along_strip(float x, double patience) {
    islet_camera camera = {{x, 150, 48}, {x + 300, 40, 48}, 45};
    pinhole lens = pinhole_for(&camera, 320, 180);
    lod_view view = lod_view_for(&lens, 180);
    view.patience = patience;
    return view;
}

/* Whatever a ray finds must lie in exactly one node, whose mesh is ready. */
static void assert_all_is_covered(const lod_selection *selection, const mesh_cache *cache,
                                  const lod_view *view) {
    int hits = 0;
    for (int i = 0; i < 24 * 24; i++) {
        islet_hit hit;
        int across = i % 24 - 12, up = i / 24 - 12;
        if (!pinhole_pick(&view->camera, cache->tree.world, (float)across / 100, (float)up / 12,
                          &hit))
            continue;
        int covers = 0;
        for (int nth = 0; nth < selection->drawn.count; nth++) {
            octree_node node = selection->drawn.items[nth].node;
            if (region_holds(node_region(node), CELL(hit.voxel[0], hit.voxel[1], hit.voxel[2])))
                covers += mesh_cache_get(cache, node).vertex_count > 0;
        }
        assert_int_equal(covers, 1);
        hits++;
    }
    assert_true(hits > 100);
}

static void coarser_meshes_stand_in_while_finer_ones_arrive(void **state) {
    const double NO_TIME = 1e-9;
    islet_world *world = new_strip(((stage *)*state)->engine);
    mesh_cache *cache = new_cache(world, ISLET_SURFACE_BLOCKS, MESH_BUDGET);
    lod_selection hurried, patient;
    assert_true(lod_selection_init(&hurried, cache) && lod_selection_init(&patient, cache));
    lod_view view = view_along_strip(-900, NO_TIME);
    assert_true(lod_select(&hurried, cache, &view));
    view = view_along_strip(600, NO_TIME);
    int frames = 0;
    do {
        assert_true(frames++ < 200 && lod_select(&hurried, cache, &view));
        assert_all_is_covered(&hurried, cache, &view);
    } while (hurried.is_waiting);
    assert_true(frames > 5);

    view.patience = 0;
    assert_true(lod_select(&patient, cache, &view));
    assert_int_equal(hurried.drawn.count, patient.drawn.count);
    assert_memory_equal(hurried.drawn.items, patient.drawn.items,
                        (size_t)patient.drawn.count * sizeof(drawn_node));
    lod_selection_free(&hurried);
    lod_selection_free(&patient);
    mesh_cache_destroy(cache);
    islet_world_destroy(world);
}

static node_mesh mesh_of(mesh_cache *cache, octree_node node) {
    mesh_cache_begin_frame(cache);
    assert_true(mesh_cache_use(cache, node) || mesh_cache_build(cache, &node, 1));
    return mesh_cache_get(cache, node);
}

static void assert_same_mesh(mesh_cache *cache, mesh_cache *fresh, octree_node node) {
    node_mesh a = mesh_of(cache, node), b = mesh_of(fresh, node);
    assert_memory_equal(a.first, b.first, sizeof a.first);
    assert_int_equal(a.vertex_count, b.vertex_count);
    if (a.vertex_count > 0)
        assert_memory_equal(a.vertices, b.vertices,
                            a.vertex_count * vertex_size(cache->surface, true));
    if (a.triangles)
        assert_memory_equal(a.triangles, b.triangles, a.first[MESH_GROUPS] * sizeof(triangle));
}

static bool has_any_voxel(const islet_world *world, region box) {
    FOR_EACH_CELL (at, region_overlap(box, world_region(world)))
        if (world_get(world, at) != AIR)
            return true;
    return false;
}

static void assert_brick_is_its_voxels(const mesh_cache *cache, octree_node node) {
    int slot = octree_index(&cache->tree, node) - cache->tree.first[1], side = 2 << node.level;
    const coarse_brick *brick = cache->levels.bricks[slot];
    for (uint16_t place = 0; brick && place < BRICK_CELLS; place++) {
        cell at = brick_cell(place),
             corner = cell_add(node_region(node).min, cell_scaled(at, side));
        region voxels = {corner, cell_add(corner, CELL(side, side, side))};
        assert_int_equal(brick->solid[at.y][at.z] >> at.x & 1,
                         has_any_voxel(cache->tree.world, voxels));
    }
}

static void the_pyramid_and_its_meshes_follow_edits(void **state) {
    uint64_t chance = 3;
    for (int surface = 0; surface <= ISLET_SURFACE_MARCHING_CUBES; surface++) {
        islet_world *world = new_rubble(((stage *)*state)->engine, 4, CELL(200, 70, 140), 20);
        mesh_cache *cache = new_cache(world, (islet_surface)surface, MESH_BUDGET);
        for (int round = 0; round < 4; round++) {
            mesh_cache *fresh = new_cache(world, (islet_surface)surface, MESH_BUDGET);
            for (int level = 0; level <= cache->tree.top; level++)
                FOR_EACH_CELL (position, ((region){.max = cache->tree.grids[level]}))
                    assert_same_mesh(cache, fresh, (octree_node){position, level});
            mesh_cache_destroy(fresh);
            for (int level = 1; level <= 2 && round == 3; level++)
                assert_brick_is_its_voxels(cache, (octree_node){.level = level});
            /* Some lie just outside a node, whose hull still depends on them. */
            cell beside = CELL(128 + 5 - round, 0, 0);
            fill_region(world, (region){beside, cell_add(beside, CELL(1, 70, 140))}, MATERIAL_SAND);
            for (int i = 0; i < 3; i++)
                fill_region(world, random_region(&chance, world->size, 30), (voxel)(i % 2 * 5));
            catch_up(cache);
        }
        mesh_cache_destroy(cache);
        islet_world_destroy(world);
    }
}

/* ---- Memory ---- */

static void assert_same_and_free(uint32_t *a, uint32_t *b, const islet_frame *frame) {
    assert_memory_equal(a, b, (size_t)(frame->width * frame->height) * sizeof *a);
    memory_free(a);
    memory_free(b);
}

/* Returns the pool's size in bytes, after a flight along the strip and back. */
static size_t fly_within(stage *set, islet_frame frame, size_t budget) {
    islet_scene *scene = islet_scene_create(set->world, NULL);
    scene->meshes = new_cache(set->world, ISLET_SURFACE_BLOCKS, budget);
    islet_renderer *own =
        islet_renderer_create_gl(set->engine, headless_loader(set->context), NULL);
    for (int i = -6; i <= 6; i++) {
        float x = 1800 - 300 * (float)abs(i);
        frame.camera = (islet_camera){{x, 200, 48}, {x + 60, 40, 48}, 45};
        assert_same_and_free(shoot(own, scene, &frame), shoot(set->gl, set->scene, &frame), &frame);
    }
    size_t bytes = (size_t)scene->meshes->pool.capacity * POOL_UNIT;
    islet_renderer_destroy(own);
    islet_scene_destroy(scene);
    return bytes;
}

static void meshes_keep_to_a_budget_unless_one_frame_needs_more(void **state) {
    stage *set = *state;
    islet_frame frame = with_levels(stage_show(set, new_strip(set->engine), 96, 54));
    size_t tiny = fly_within(set, frame, 1 << 16);
    size_t unbounded = (size_t)set->scene->meshes->pool.reach * POOL_UNIT, budget = unbounded / 3;
    assert_between(tiny, 1 << 17, (double)budget);
    assert_between(fly_within(set, frame, budget) - budget, 0, POOL_UNIT);
}

/* The pool is small at first, so that it too has to grow. */
static void a_frame_that_runs_out_of_memory_can_be_drawn_again(void **state) {
    stage *set = *state;
    allocator *memory = &set->engine->memory;
    islet_world *world = new_world(set->engine, CELL(1100, 40, 128));
    apply(world, "add sphere 30 20 60 19 #40a040\nadd sphere 500 20 60 19 #a04040\n"
                 "add sphere 1000 20 60 19 #4040a0");
    islet_frame frame = with_levels(stage_show(set, world, 48, 27));
    frame.camera = (islet_camera){{-160, 90, 60}, {260, 20, 60}, 16};
    uint32_t *wanted = shoot(set->gl, set->scene, &frame), drawn[48 * 27];
    int failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        islet_error error;
        islet_scene *scene = islet_scene_create(world, NULL);
        memory->count_limit = memory->count + (uint64_t)failures;
        scene->meshes = mesh_cache_create(world, ISLET_SURFACE_BLOCKS, true, 1 << 12);
        has_failed = !islet_render(set->gl, scene, &frame, drawn, &error);
        memory->count_limit = UINT64_MAX;
        assert_true(!has_failed || error.status == ISLET_ERROR_MEMORY);
        assert_ok(islet_render(set->gl, scene, &frame, drawn, &error), error);
        assert_memory_equal(drawn, wanted, sizeof drawn);
        islet_scene_destroy(scene);
    }
    assert_true(failures > 30);
    memory_free(wanted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_crack_opens_where_levels_meet),
        cmocka_unit_test(a_tower_a_wall_and_an_arch_keep_their_pixels),
        cmocka_unit_test(fine_patterns_fade_to_their_mean),
        cmocka_unit_test(coarser_meshes_stand_in_while_finer_ones_arrive),
        cmocka_unit_test(the_pyramid_and_its_meshes_follow_edits),
        cmocka_unit_test(meshes_keep_to_a_budget_unless_one_frame_needs_more),
        cmocka_unit_test(a_frame_that_runs_out_of_memory_can_be_drawn_again),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
