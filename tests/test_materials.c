/* Materials and finishes: in edit lines, through blasts and placing, and out to files and back. */
#include "support/support.h"

#include "io/export.h"
#include "io/mesh_export/material_library.h"
#include "io/mesh_export/submesh_sort.h"
#include "io/mesh_export/submesh_stream.h"
#include "viewer/tools.h"

#include <stdio.h>
#include <string.h>

static islet_world *new_made(islet_engine *engine, const char *lines) {
    islet_world *world = new_world(engine, CELL(70, 40, 40));
    apply(world, lines);
    return world;
}

static substance substance_at(const islet_world *world, cell at) {
    return palette_substance(&world->palette, world_get(world, at));
}

static void assert_finish(const islet_world *world, cell at, voxel_finish expected) {
    voxel_finish found = substance_at(world, at).finish;
    assert_memory_equal(&found, &expected, sizeof found);
}

static note exported(const islet_world *world, const char *path) {
    islet_export_desc desc = islet_export_defaults();
    islet_error error;
    note remarks = {0};
    desc.note = &remarks;
    assert_ok(islet_world_export(world, path, &desc, &error), error);
    return remarks;
}

static islet_world *through_file(const islet_world *world, const char *path) {
    exported(world, path);
    islet_error error;
    islet_world *twin = islet_world_load(world->engine, path, NULL, &error);
    assert_ok(twin, error);
    return twin;
}

static void set_substance(islet_world *world, region box, substance what) {
    voxel entry;
    assert_true(palette_find(&world->palette, &world->engine->memory, what, &entry, NULL));
    fill_region(world, box, entry);
}

static uint8_t random_amount(uint64_t *chance, int levels) {
    return (uint8_t)(random_int(chance, 0, 1) ? 255 * random_int(chance, 1, levels) / levels : 0);
}

static substance random_substance(uint64_t *chance, int levels) {
    substance what = plain_colour((uint32_t)random_int(chance, 0, 0xffffff));
    what.finish.glow = random_amount(chance, levels);
    what.finish.glass = random_amount(chance, levels);
    what.finish.metal = random_amount(chance, levels);
    return what;
}

/* Boxes that overlap, across chunks, with one chunk all of water. */
static islet_world *new_jumble(islet_engine *engine, uint64_t chance) {
    islet_world *world = new_made(engine, "add box 32 0 0 64 32 32 water");
    for (int i = 0; i < 25; i++)
        set_substance(world, random_region(&chance, CELL(i % 2 ? 70 : 32, 40, 40), 20),
                      random_substance(&chance, 4));
    return world;
}

/* ---- Edits ---- */

static void a_finish_follows_a_colour_in_any_order(void **state) {
    islet_world *world =
        new_made(*state, "add box 0 0 0 1 1 1 #102030 glow 1 glass 0.2 metal .6\n"
                         "add box 1 0 0 2 1 1 stone METAL 1 rotate 0 90 0 glow 1e-4 # dim\n"
                         "add box 2 0 0 5 1 1 water\n"
                         "paint box 3 0 0 4 1 1 lava\n"
                         "paint box 4 0 0 5 1 1 lava glow 0\n"
                         "add box 5 0 0 6 1 1 #a9a097");
    assert_finish(world, CELL(5, 0, 0), (voxel_finish){0}); /* though it is stone's colour */
    assert_finish(world, CELL(0, 0, 0), (voxel_finish){255, 51, 153, MATERIAL_NONE});
    assert_finish(world, CELL(1, 0, 0), (voxel_finish){1, 0, 255, MATERIAL_STONE});
    assert_finish(world, CELL(2, 0, 0), (voxel_finish){0, 191, 0, MATERIAL_WATER});
    assert_finish(world, CELL(3, 0, 0), (voxel_finish){115, 0, 0, MATERIAL_LAVA});
    assert_finish(world, CELL(4, 0, 0), (voxel_finish){0, 0, 0, MATERIAL_LAVA});
    islet_world_destroy(world);
}

static void a_bad_finish_is_refused_with_its_cause(void **state) {
    static const char *const cases[][2] = {
        {"stone glow", "the amount of glow, a number from 0 to 1, but the line ends"},
        {"stone glass 50", "the amount of glass, a number from 0 to 1, not '50'"},
        {"stone metal -0.1", "the amount of metal, a number from 0 to 1, not '-0.1'"},
        {"stone metal 0,5", "the amount of metal, with a decimal point"},
        {"stone glow 1 glow 1", "'glow' only once"},
        {"stone shiny 1", "'glow', 'glass', 'metal', 'rotate' or the end of the line, not 'shiny'"},
        {"glass 1", "a colour: #rrggbb"}};
    islet_world *world = new_made(*state, "");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char line[99], words[99];
        snprintf(line, sizeof line, "\nadd sphere 9 9 9 4 %s", cases[i][0]);
        snprintf(words, sizeof words, "line:2: expected %s", cases[i][1]);
        islet_error error;
        assert_false(islet_world_apply(world, line, &error));
        assert_ok(strstr(error.message, words), error);
    }
    islet_world_destroy(world);
}

static void only_a_world_that_uses_a_finish_has_one(void **state) {
    islet_world *world = new_island(*state, 3, 64, 0);
    apply(world, "blast 32 9 32 9\nadd sphere 9 9 9 4 #58b8dc glass 0");
    assert_int_equal(finish_optics(world->palette.strongest), 0);
    islet_world *twin = through_file(world, "plain.islet");
    assert_int_equal(finish_optics(twin->palette.strongest), 0);
    apply(world, "paint sphere 9 9 9 4 water");
    assert_int_equal(finish_optics(world->palette.strongest), 191 << 8);
    assert_int_equal(islet_world_hash(world), islet_world_hash(twin));
    islet_world_destroy(twin);
    islet_world_destroy(world);
}

static void sand_slides_and_its_colour_does_not(void **state) {
    static const char *const towers[] = {"#f0d9a0", "sand", "sand glow 1"};
    for (int i = 0; i < COUNT_OF(towers); i++) {
        char lines[99];
        snprintf(lines, sizeof lines, "add box 20 0 20 30 30 30 %s\nblast 20 15 20 3", towers[i]);
        islet_world *world = new_made(*state, lines);
        assert_int_equal(region_sides(world_solid_bounds(world)).x > 10, i > 0);
        islet_world_destroy(world);
    }
}

/* The blast scorches the slab, and drops the tip of the post on it as rubble. */
static void soot_and_rubble_keep_their_material_and_finish(void **state) {
    islet_world *world =
        new_made(*state, "add box 0 0 0 40 9 40 stone metal 0.4\n"
                         "add box 20 9 20 21 20 21 stone metal 0.4\nblast 20.5 12 20.5 5");
    int seen = 0;
    FOR_EACH_CELL (at, world_region(world))
        if (world_get(world, at) != AIR) {
            assert_finish(world, at, (voxel_finish){0, 0, 102, MATERIAL_STONE});
            seen |= substance_at(world, at).flags;
        }
    assert_int_equal(seen, VOXEL_LOOSE | VOXEL_SCORCHED);
    apply(world, "paint box 0 0 0 70 40 40 water\nblast 5 9 5 4");
    assert_int_equal(islet_world_colour(world, 5, 4, 5), material_colour(MATERIAL_WATER));
    islet_world_destroy(world);
}

static void a_placed_model_keeps_its_finishes_and_a_tool_picks_them_up(void **state) {
    islet_world *model =
        new_made(*state, "add box 0 0 0 1 1 1 sand glass 1\nadd box 0 1 0 1 2 1 lava");
    exported(model, "lamp.islet");
    islet_world *world = new_made(*state, "place lamp.islet 9 0 9");
    assert_finish(world, CELL(9, 0, 9), (voxel_finish){0, 255, 0, MATERIAL_SAND});
    assert_finish(world, CELL(9, 1, 9), (voxel_finish){115, 0, 0, MATERIAL_LAVA});
    assert_int_equal(substance_at(world, CELL(9, 0, 9)).flags, 0);
    toolbox tools = toolbox_start();
    toolbox_pick(&tools, world, &(islet_hit){.voxel = {9, 0, 9}});
    assert_true(tools.what.glass == 255 && tools.what.flags == VOXEL_LOOSE);
    islet_world_destroy(model);
    islet_world_destroy(world);
}

static void counts_agree_with_a_visit_to_each_voxel(void **state) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        islet_world *world = new_jumble(*state, seed);
        if (seed % 2)
            world_compact(world, world_region(world));
        material_counts expected = {0}, found = world_count_materials(world);
        FOR_EACH_CELL (at, world_region(world)) {
            voxel_finish finish = substance_at(world, at).finish;
            expected.glow += finish.glow > 0;
            expected.metal += finish.metal > 0;
            *(finish.kind == MATERIAL_WATER ? &expected.water : &expected.glass) +=
                finish.glass > 0;
        }
        assert_true(expected.glow && expected.glass && expected.metal && expected.water);
        assert_memory_equal(&found, &expected, sizeof found);
        islet_world_destroy(world);
    }
}

/* ---- Out and back ---- */

static void assert_same_substances(const islet_world *world, const islet_world *twin) {
    FOR_EACH_CELL (at, world_region(world)) {
        assert_finish(twin, at, substance_at(world, at).finish);
        assert_int_equal(substance_at(twin, at).colour, substance_at(world, at).colour);
    }
}

/* Each amount of each finish alone, and then mixtures. */
static void every_finish_comes_back_from_a_vox_and_a_save(void **state) {
    uint64_t chance = 16;
    for (int round = 0; round < 6; round++) {
        islet_world *world = new_world(*state, CELL(255, 1, 1));
        for (int x = 0; x < 255; x++) {
            substance what = round < 3 ? substance_of_levels((uint64_t)(x + 1) << (24 + 8 * round),
                                                             MATERIAL_NONE)
                             : x == 0  ? material_substance(MATERIAL_WATER)
                                       : random_substance(&chance, 255);
            set_substance(world, region_of_cell(CELL(x, 0, 0)), what);
        }
        islet_world *model = through_file(world, "all.vox"),
                    *saved = through_file(model, "all.islet");
        islet_world *copy = islet_world_copy(saved, NULL);
        assert_same_substances(world, copy);
        assert_true(copy->is_model && !world->is_model);
        assert_int_equal(strstr(exported(world, "all.vox").text, "only glows") != NULL, round >= 3);
        islet_world *const all[] = {world, model, saved, copy};
        for (int i = 0; i < COUNT_OF(all); i++)
            islet_world_destroy(all[i]);
    }
}

static int sort_of(voxel_finish finish) {
    return (finish.glow > 0) + 2 * (finish.glass > 0) + 4 * (finish.metal > 0);
}

static islet_world *new_confetti(islet_engine *engine) {
    islet_world *world = new_world(engine, CELL(60, 1, 60));
    uint64_t chance = 5;
    FOR_EACH_CELL (at, world_region(world)) {
        substance what = random_substance(&chance, 255);
        set_substance(world, region_of_cell(at), at.x < 30 ? what : plain_colour(what.colour));
    }
    return world;
}

static void rounding_neither_gives_a_finish_nor_takes_one_away(void **state) {
    islet_world *world = new_confetti(*state), *twin = through_file(world, "many.vox");
    material_library library;
    allocator *memory = &world->engine->memory;
    assert_true(material_library_init(&library, &world->palette, memory));
    for (int entry = 1; entry < world->palette.count; entry++)
        library.of_entry[entry] = 1;
    assert_true(material_library_choose(&library, &world->palette, memory) && library.is_rounded);
    FOR_EACH_CELL (at, world_region(world)) {
        int sort = sort_of(substance_at(world, at).finish);
        assert_int_equal(sort_of(substance_at(twin, at).finish), sort);
        assert_int_equal(sort_of(library.materials[library.of_entry[world_get(world, at)]].finish),
                         sort);
    }
    assert_non_null(strstr(exported(world, "many.glb").text, "glow, glass and metal were rounded"));
    material_library_free(&library);
    islet_world_destroy(twin);
    islet_world_destroy(world);
}

static void a_format_says_what_it_cannot_hold(void **state) {
    static const char *const cases[][3] = {
        {"#808080 glow 1 glass 1 metal 1", "lost.stl", ".stl cannot hold glow, glass or metal,"},
        {"#808080 glow 1 glass 1 metal 1", "lost.ply", ".ply cannot hold glow or metal,"},
        {"water", "lost.png", ".png cannot hold water,"},
        {"water", "lost.ply", NULL},
        {"lava metal 1", "lost.glb", NULL},
        {"stone", "lost.stl", NULL}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char lines[99];
        snprintf(lines, sizeof lines, "add box 0 0 0 2 2 2 lava\nadd box 0 0 0 2 2 2 %s",
                 cases[i][0]);
        islet_world *world = new_made(*state, lines);
        note remarks = exported(world, cases[i][1]);
        assert_true(cases[i][2] ? strstr(remarks.text, cases[i][2]) != NULL : !*remarks.text);
        islet_world_destroy(world);
    }
}

/* ---- Behind glass ---- */

typedef struct surface_areas {
    const islet_world *world;
    double of_entry[256];
} surface_areas;

static bool add_areas(void *context, const submesh *sub) {
    surface_areas *self = context;
    for (size_t i = 0; i < sub->triangles.count; i++) {
        vec3s at[3];
        for (int k = 0; k < 3; k++)
            at[k] = sub->vertices.items[sub->triangles.items[i].corners[k]].position;
        voxel entry = triangle_entry(&self->world->palette, sub, i);
        assert_int_equal(sub->kind == SUBMESH_FINISHED,
                         sort_of(self->world->palette.finishes[entry]) != 0);
        self->of_entry[entry] += glms_vec3_norm(glms_vec3_cross(glms_vec3_sub(at[1], at[0]),
                                                                glms_vec3_sub(at[2], at[0]))) /
                                 2;
    }
    return true;
}

static surface_areas areas_of(const islet_world *world, islet_export_desc desc) {
    surface_areas found = {.world = world};
    assert_true(stream_submeshes(world, &desc, progress_of(NULL), add_areas, &found));
    return found;
}

static void a_face_is_exported_if_it_meets_air_or_clearer_glass(void **state) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        islet_world *world = new_jumble(*state, seed);
        apply(world, "add box 64 0 0 70 32 32 stone"); /* a chunk with no glass, beside one of it */
        uint64_t hash = islet_world_hash(world);
        int faces[256] = {0};
        FOR_EACH_CELL (at, world_region(world))
            for (int face = 0; world_get(world, at) != AIR && face < FACE_COUNT; face++) {
                cell next = cell_add(at, face_normal(face));
                faces[world_get(world, at)] +=
                    world_get(world, next) == AIR ||
                    substance_at(world, next).finish.glass > substance_at(world, at).finish.glass;
            }
        surface_areas found = areas_of(
            world, (islet_export_desc){.scale = 1, .merge = seed % 3 > 0, .bake_ao = seed % 3 > 1});
        for (int entry = 0; entry < COUNT_OF(faces); entry++)
            assert_between(found.of_entry[entry], faces[entry], faces[entry]);
        assert_int_equal(islet_world_hash(world), hash);
        islet_world_destroy(world);
    }
}

/* A ball's area is 4 pi r squared. The inner ones have no crossings, and are a little rough. */
static void a_smooth_ball_shows_inside_glass(void **state) {
    islet_world *world = new_made(*state, "");
    world->is_smooth = true;
    apply(world, "add sphere 32 20 20 18 #c0e0ff glass 0.9\npaint sphere 32 20 20 12 water\npaint "
                 "sphere 32 20 20 7 lava");
    const int radii[] = {18, 12, 7};
    for (islet_surface surface = ISLET_SURFACE_MARCHING_CUBES;
         surface <= ISLET_SURFACE_DUAL_CONTOURING; surface++) {
        surface_areas found = areas_of(world, (islet_export_desc){surface, .scale = 1});
        for (int i = 0; i < COUNT_OF(radii); i++)
            assert_between(found.of_entry[world_get(world, CELL(31 + radii[i], 20, 20))] /
                               (4.0 * PI * radii[i] * radii[i]),
                           0.95, i ? 1.5 : 1.02);
    }
    islet_world_destroy(world);
}

static void any_allocation_may_fail(void **state) {
    islet_engine *engine = new_engine(1);
    islet_world *world = new_world(engine, CELL(34, 3, 3));
    apply(world, "add box 30 0 0 34 3 3 water\nadd box 31 1 1 33 2 2 lava");
    islet_error error;
    bool written = false;
    for (uint64_t allowed = 0; !written; allowed++) {
        engine->memory.count_limit = engine->memory.count + allowed;
        written = islet_world_export(world, "short.glb", NULL, &error);
        assert_true(written ? allowed > 20 : error.status == ISLET_ERROR_MEMORY);
    }
    islet_world_destroy(world);
    end_engine(engine);
}

int main(void) {
    enter_scratch_folder();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finish_follows_a_colour_in_any_order),
        cmocka_unit_test(a_bad_finish_is_refused_with_its_cause),
        cmocka_unit_test(only_a_world_that_uses_a_finish_has_one),
        cmocka_unit_test(sand_slides_and_its_colour_does_not),
        cmocka_unit_test(soot_and_rubble_keep_their_material_and_finish),
        cmocka_unit_test(a_placed_model_keeps_its_finishes_and_a_tool_picks_them_up),
        cmocka_unit_test(counts_agree_with_a_visit_to_each_voxel),
        cmocka_unit_test(every_finish_comes_back_from_a_vox_and_a_save),
        cmocka_unit_test(rounding_neither_gives_a_finish_nor_takes_one_away),
        cmocka_unit_test(a_format_says_what_it_cannot_hold),
        cmocka_unit_test(a_face_is_exported_if_it_meets_air_or_clearer_glass),
        cmocka_unit_test(a_smooth_ball_shows_inside_glass),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
