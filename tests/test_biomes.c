/* Properties of the six biomes, checked on their finished voxels over many seeds. */
#include "support/support.h"

#include "mesh/mesh_count.h"
#include "terrain/biome/land.h"
#include "terrain/generator.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct survey {
    islet_world *world;
    terrain_shape shape; /* only to tell the sea, a lake and a river apart */
    int *ground;         /* for each column, how many voxels stand on the floor with no gap */
    int *liquid;         /* one above its highest water or lava; 0 if it has none */
    uint8_t *marks;      /* for each voxel */
    LIST(cell) stack;
} survey;

typedef struct census {
    int rivers, lakes, lava, falls; /* how many islands have any */
    uint64_t most_triangles;
} census;

static void expect(const survey *self, bool holds, const char *what, cell at) {
    char where[128];
    if (holds)
        return;
    snprintf(where, sizeof where, "%s at %d,%d,%d", self->world->code, at.x, at.y, at.z);
    give_up(what, where);
}

static material material_at(const survey *self, cell at) {
    return self->world->palette.finishes[world_get(self->world, at)].kind;
}

static bool is_liquid(const survey *self, cell at) {
    material kind = material_at(self, at);
    bool is_vent =
        kind == MATERIAL_CHIMNEY && *land_cover(self->shape.land, at.x, at.z) == COVER_LAVA;
    return kind == MATERIAL_WATER || kind == MATERIAL_LAVA || is_vent;
}

static int column_of(const survey *self, cell at) {
    return at.z * self->world->size.x + at.x;
}

static region columns_of(const survey *self) {
    return (region){.max = CELL(self->world->size.x, 1, self->world->size.z)};
}

static void measure_columns(survey *self) {
    FOR_EACH_CELL (column, columns_of(self)) {
        cell at = column;
        for (; world_get(self->world, at); at.y++)
            if (is_liquid(self, at))
                self->liquid[column_of(self, at)] = at.y + 1;
        self->ground[column_of(self, at)] = at.y;
    }
}

static uint8_t *mark_at(const survey *self, cell at) {
    return self->marks + (size_t)column_of(self, at) * (size_t)self->world->size.y + at.y;
}

static void visit(survey *self, cell at) {
    if (*mark_at(self, at))
        return;
    *mark_at(self, at) = 1;
    assert_true(APPEND(&self->world->engine->memory, self->stack, at));
}

/* ---- Properties ---- */

static bool is_grounded(const survey *self, cell at) {
    return region_holds(world_region(self->world), at) && at.y < self->ground[column_of(self, at)];
}

/* All that is joined to `start` by faces must touch the ground, or be ice in the sea. */
static void check_piece(survey *self, cell start) {
    bool is_held = false;
    for (visit(self, start); self->stack.count > 0;) {
        cell at = self->stack.items[--self->stack.count];
        is_held |= at.y < self->world->sea_level && material_at(self, at) == MATERIAL_ICE;
        for (int face = 0; face < FACE_COUNT; face++) {
            cell next = cell_add(at, face_normal(face));
            if (is_grounded(self, next))
                is_held = true;
            else if (world_get(self->world, next))
                visit(self, next);
        }
    }
    expect(self, is_held, "it floats", start);
}

static void check_nothing_floats(survey *self) {
    FOR_EACH_CELL (column, columns_of(self)) {
        cell at = CELL(column.x, world_column_top(self->world, column.x, column.z) - 1, column.z);
        for (; at.y > self->ground[column_of(self, at)]; at.y--)
            if (world_get(self->world, at) && !*mark_at(self, at))
                check_piece(self, at);
    }
}

/* It may have a pile standing in it. */
static bool is_sea(const survey *self, cell column) {
    return land_top(self->shape.land, column.x, column.z) < self->world->sea_level;
}

/* Liquid meets the air at its side only where it falls, into more liquid or into the sea. */
static void check_banks(survey *self, census *found) {
    FOR_EACH_CELL (column, columns_of(self)) {
        int level = self->liquid[column_of(self, column)];
        for (int face = 0; level > 0 && face < FACE_COUNT; face++) {
            cell other = cell_add(column, face_normal(face));
            if (!region_holds(columns_of(self), other) || is_sea(self, other))
                continue;
            int beside = self->liquid[column_of(self, other)];
            expect(self, beside > 0 || self->ground[column_of(self, other)] >= level,
                   "a wall of liquid", column);
            found->falls |= beside > 0 && level - beside >= 3;
        }
    }
}

static bool is_lake(const survey *self, cell column) {
    const land *plan = self->shape.land;
    return *land_cover(plan, column.x, column.z) == COVER_LAKE ||
           point_distance(point_of_column(column.x, column.z), plan->peak) < plan->crater_radius;
}

/* A flood from the sea and the lakes that never goes down must reach all of every river. */
static void check_rivers_descend(survey *self, census *found) {
    FOR_EACH_CELL (column, columns_of(self))
        if (is_sea(self, column) ||
            (self->liquid[column_of(self, column)] && is_lake(self, column)))
            visit(self, column);
    while (self->stack.count > 0) {
        cell at = self->stack.items[--self->stack.count];
        for (int face = 0; face < FACE_COUNT; face++) {
            cell next = cell_add(at, face_normal(face));
            if (region_holds(columns_of(self), next) &&
                self->liquid[column_of(self, next)] >=
                    max_int(self->liquid[column_of(self, at)], 1))
                visit(self, next);
        }
    }
    FOR_EACH_CELL (column, columns_of(self)) {
        int level = self->liquid[column_of(self, column)];
        if (level == 0)
            continue;
        expect(self, *mark_at(self, column), "it has no way down to a lake or the sea", column);
        bool is_lava = material_at(self, cell_step(column, 1, level - 1)) != MATERIAL_WATER;
        *(is_lava ? &found->lava : is_lake(self, column) ? &found->lakes : &found->rivers) = 1;
    }
}

static void check_the_rim_is_sea(const survey *self) {
    for (int i = 0, last = self->world->size.x - 1; i <= last; i++) {
        const cell rim[] = {CELL(i, 0, 0), CELL(i, 0, last), CELL(0, 0, i), CELL(last, 0, i)};
        for (int k = 0; k < COUNT_OF(rim); k++)
            expect(self, is_sea(self, rim[k]), "land is cut off by the world's side", rim[k]);
    }
}

static void inspect(islet_engine *engine, islet_terrain_desc desc, census *total) {
    survey self = {islet_terrain_generate(engine, &desc, NULL), .shape.desc = desc};
    assert_non_null(self.world);
    run_task(terrain_shape_task(engine, &self.shape));
    size_t area = (size_t)desc.size * (size_t)desc.size;
    self.ground = calloc(area, sizeof(int));
    self.liquid = calloc(area, sizeof(int));
    self.marks = calloc(area, (size_t)self.world->size.y);
    census found = {0};
    measure_columns(&self);
    check_nothing_floats(&self);
    check_banks(&self, &found);
    check_rivers_descend(&self, &found);
    if (desc.size >= 128 && desc.height == 0)
        check_the_rim_is_sea(&self);
    run_task(mesh_count_task(self.world, ISLET_SURFACE_BLOCKS, &found.most_triangles));
    *total = (census){total->rivers + found.rivers, total->lakes + found.lakes,
                      total->lava + found.lava, total->falls + found.falls,
                      found.most_triangles > total->most_triangles ? found.most_triangles
                                                                   : total->most_triangles};
    free(self.ground);
    free(self.liquid);
    free(self.marks);
    memory_free(self.stack.items);
    terrain_shape_free(&self.shape);
    islet_world_destroy(self.world);
}

static census inspect_seeds(islet_engine *engine, int kind, int seeds, int size, int height) {
    census total = {0};
    for (int seed = 0; seed < seeds; seed++)
        inspect(
            engine,
            (islet_terrain_desc){(uint64_t)seed, (islet_terrain_kind)kind, size, .height = height},
            &total);
    return total;
}

static void small_islands_are_sound_and_cheap_to_draw(void **state) {
    int seeds = is_slowed() ? 4 : 200;
    for (int kind = ISLET_TERRAIN_HIGHLAND; kind <= ISLET_TERRAIN_ARCTIC; kind++) {
        census total = inspect_seeds(*state, kind, seeds, 128, 0);
        print_message("%s: %d with rivers, %d with lakes, %d with falls; at most %d triangles\n",
                      terrain_name(kind), total.rivers, total.lakes, total.falls,
                      (int)total.most_triangles);
        assert_between(total.most_triangles, 20000, 99999);
        assert_int_equal(total.lava, kind == ISLET_TERRAIN_VOLCANO ? seeds : 0);
        if (kind == ISLET_TERRAIN_HIGHLAND)
            assert_between(total.rivers, 0.75 * seeds, seeds);
        if (kind == ISLET_TERRAIN_DESERT)
            assert_between(total.lakes, 0.75 * seeds, seeds);
    }
}

static void other_shapes_of_world_are_sound(void **state) {
    static const int shapes[][2] = {{16, 0},   {17, 8},   {33, 0},   {50, 200}, {100, 8},
                                    {128, 20}, {97, 400}, {260, 30}, {512, 0}};
    for (int kind = ISLET_TERRAIN_HIGHLAND; kind <= ISLET_TERRAIN_ARCTIC; kind++)
        for (int i = 0; i < COUNT_OF(shapes); i++)
            inspect_seeds(*state, kind, is_slowed() ? 1 : 3, shapes[i][0], shapes[i][1]);
}

/* ---- Rolls, codes and names ---- */

static void seeds_choose_each_biome_about_as_often(void **state) {
    int counts[TERRAIN_KINDS] = {0};
    for (uint64_t seed = 0; seed < 6000; seed++)
        counts[islet_terrain_roll(seed)]++;
    for (int kind = 0; kind < TERRAIN_KINDS; kind++)
        assert_between(counts[kind], terrain_is_biome(kind) ? 900 : 0,
                       terrain_is_biome(kind) ? 1100 : 0);
}

static void a_code_names_the_kind_that_its_seed_chose(void **state) {
    static const char *const codes[][2] = {{"1-any", "1-highland"},
                                           {"2-ANY-s512", "2-arctic-s512"},
                                           {"3-wild-any", "3-tropical-wild"},
                                           {"5-any-h100", "5-volcano-h100"},
                                           {"6-any", "6-desert"},
                                           {"42-wild", "42"}};
    for (int i = 0; i < COUNT_OF(codes); i++) {
        islet_terrain_desc desc;
        assert_true(islet_terrain_parse(codes[i][0], &desc, NULL));
        assert_string_equal(code_format(&desc).text, codes[i][1]);
    }
}

static void names_are_plain_words_and_seldom_repeat(void **state) {
    enum { SEEDS = 50 };
    for (int kind = ISLET_TERRAIN_HIGHLAND; kind <= ISLET_TERRAIN_ARCTIC; kind++) {
        islet_name names[SEEDS];
        int repeats = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            names[seed] = islet_terrain_name(
                &(islet_terrain_desc){.seed = (uint64_t)seed, .kind = (islet_terrain_kind)kind});
            const char *text = names[seed].text;
            assert_between(text[0], 'A', 'Z');
            assert_between(strlen(text), 4, 30);
            assert_null(strpbrk(text, "%_"));
            for (int other = 0; other < seed; other++)
                repeats += strcmp(names[other].text, text) == 0;
        }
        assert_between(repeats, 0, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_islands_are_sound_and_cheap_to_draw),
        cmocka_unit_test(other_shapes_of_world_are_sound),
        cmocka_unit_test(seeds_choose_each_biome_about_as_often),
        cmocka_unit_test(a_code_names_the_kind_that_its_seed_chose),
        cmocka_unit_test(names_are_plain_words_and_seldom_repeat),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
