/* Properties of what is built on the biomes. The plan says only where to look: all is checked on
 * the finished voxels, by plain floods that share nothing with the planner. */
#include "support/support.h"

#include "terrain/generator.h"
#include "terrain/settlement/settlement.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct survey {
    terrain_shape shape;
    islet_world *world;
    uint8_t *marks; /* for each voxel, for the floods */
    LIST(cell) stack;
} survey;

typedef struct census {
    int islands, villages, lighthouses, houses, surprises, piers;
    int bridges, roads; /* columns of river that one can walk over, and piers that lead to others */
} census;

static islet_terrain_desc desc_of(int kind, uint64_t seed, int size, int height) {
    return (islet_terrain_desc){
        .kind = (islet_terrain_kind)kind, .seed = seed, .size = size, .height = height};
}

static void expect(const survey *self, bool holds, const char *what, cell at) {
    if (holds)
        return;
    char where[128];
    snprintf(where, sizeof where, "%s at %d,%d,%d", code_format(&self->shape.desc).text, at.x, at.y,
             at.z);
    give_up(what, where);
}

static material material_at(const survey *self, cell at) {
    return self->world->palette.finishes[world_get(self->world, at)].kind;
}

static bool is_solid(const survey *self, cell at) {
    const chunk *part = world_chunk(self->world, chunk_holding(at));
    return chunk_row(part, at.y & CHUNK_MASK, at.z & CHUNK_MASK) >> (at.x & CHUNK_MASK) & 1;
}

static bool is_liquid(const survey *self, cell at) {
    return material_at(self, at) == MATERIAL_WATER || material_at(self, at) == MATERIAL_LAVA;
}

/* ---- Floods ---- */

static uint8_t *mark_at(const survey *self, cell at) {
    cell size = self->world->size;
    return self->marks + (at.z * size.x + at.x) * size.y + at.y;
}

static void clear_marks(survey *self) {
    memset(self->marks, 0, (size_t)region_volume(world_region(self->world)));
}

static void visit(survey *self, cell at, int mark) {
    if (!region_holds(world_region(self->world), at) || *mark_at(self, at))
        return;
    *mark_at(self, at) = (uint8_t)mark;
    assert_true(APPEND(&self->world->engine->memory, self->stack, at));
}

static bool stands_on_the_floor(const survey *self, cell at) {
    while (at.y >= 0 && is_solid(self, at))
        at.y--;
    return at.y < 0;
}

/* Marks all that is joined to a voxel, stopping at whatever stands straight on the floor. */
static bool is_held(survey *self, cell start) {
    bool held = *mark_at(self, start);
    visit(self, start, 1);
    while (self->stack.count > 0) {
        cell at = self->stack.items[--self->stack.count];
        if (stands_on_the_floor(self, at)) {
            *mark_at(self, at) = 0;
            held = true;
            continue;
        }
        for (int face = 0; face < FACE_COUNT; face++)
            if (is_solid(self, cell_add(at, face_normal(face))))
                visit(self, cell_add(at, face_normal(face)), 1);
    }
    return held;
}

static bool can_stand(const survey *self, cell at) {
    cell under = cell_step(at, 1, -1);
    return at.y >= self->world->sea_level && is_solid(self, under) && !is_solid(self, at) &&
           !is_solid(self, cell_step(at, 1, 1)) && !is_liquid(self, under);
}

/* A step up or down needs a third voxel of headroom on its lower side. */
static void walk_from(survey *self, cell start, int mark) {
    static const int sides[] = {FACE_WEST, FACE_EAST, FACE_NORTH, FACE_SOUTH};
    visit(self, start, mark);
    while (self->stack.count > 0) {
        cell at = self->stack.items[--self->stack.count];
        for (int i = 0; i < 12; i++) {
            cell next = cell_step(cell_add(at, face_normal(sides[i / 3])), 1, i % 3 - 1);
            if (region_holds(world_region(self->world), next) && !*mark_at(self, next) &&
                can_stand(self, next) &&
                (next.y == at.y || !is_solid(self, cell_step(next.y < at.y ? next : at, 1, 2))))
                visit(self, next, mark);
        }
    }
}

/* ---- Properties ---- */

static bool has_door(building_kind kind) {
    return kind >= BUILDING_COTTAGE && kind <= BUILDING_MILL;
}

static void check_nothing_floats(survey *self) {
    const settlement *plan = self->shape.settlement;
    clear_marks(self);
    for (const course_list *all = plan->columns; all < plan->columns + plan->side * plan->side;
         all++)
        for (size_t i = 0; i < all->count; i++)
            FOR_EACH_CELL (at, all->items[i].box)
                expect(self, !is_solid(self, at) || is_held(self, at), "it floats", at);
}

static void check_banks_hold(const survey *self) {
    const land *island = self->shape.land;
    region inner = {CELL(1, 0, 1), CELL(island->size - 1, 1, island->size - 1)};
    FOR_EACH_CELL (at, inner) {
        if (!cover_is_liquid(*land_cover(island, at.x, at.z)))
            continue;
        cell surface = CELL(at.x, land_top(island, at.x, at.z) - 1, at.z);
        expect(self,
               is_solid(self, surface) &&
                   (is_liquid(self, surface) || material_at(self, surface) == MATERIAL_CHIMNEY),
               "it is dammed", surface);
        for (int face = 0; face < FACE_COUNT; face++) {
            cell bank = cell_add(surface, face_normal(face));
            if (*land_cover(island, bank.x, bank.z) == COVER_BUILT &&
                land_top(island, bank.x, bank.z) >= island->sea_level)
                expect(self, is_solid(self, bank), "the bank is cut", bank);
        }
    }
}

/* All round it the ground is below the floor, and it is above the sea. */
static void check_clear(const survey *self, const building *one) {
    region plot = building_plot(one, 0), yard = building_plot(one, 1);
    expect(self, one->doorstep.y > self->world->sea_level, "it is flooded", one->doorstep);
    FOR_EACH_CELL (at, yard) {
        expect(self, !is_liquid(self, at), "it is flooded", at);
        expect(self, region_holds(plot, at) || !stands_on_the_floor(self, at), "it is buried", at);
    }
}

/* Whether a walk with this mark came under its roof, well inside the walls. */
static bool was_entered(const survey *self, const building *one, int mark) {
    for (int y = 0; y <= 2; y++) {
        cell at = building_cell(one, CELL(0, y, 3));
        if (*mark_at(self, at) == mark)
            return world_column_top(self->world, at.x, at.z) > at.y;
    }
    return false;
}

static cell pier_head(const building *pier) {
    return building_cell(pier, CELL(0, 0, pier->depth - 1));
}

/* It leaves each walk's mark. */
static void check_buildings(survey *self, census *total) {
    const settlement *plan = self->shape.settlement;
    clear_marks(self);
    for (size_t i = 0; i < plan->buildings.count; i++) {
        const building *one = &plan->buildings.items[i];
        if (one->pier < 0)
            continue;
        cell head = pier_head(&plan->buildings.items[one->pier]);
        expect(self, can_stand(self, head), "the pier has no deck", head);
        if (one->kind == BUILDING_PIER) {
            cell keel = CELL(head.x, max_int(self->world->sea_level - 3, 1), head.z);
            expect(self, !is_solid(self, keel), "no boat could lie there", head);
            total->roads += *mark_at(self, head) != 0;
        }
        walk_from(self, head, 1 + one->pier % 255);
        int mark = *mark_at(self, head);
        expect(self, *mark_at(self, one->doorstep) == mark, "no way there", one->doorstep);
        if (has_door(one->kind)) {
            expect(self, was_entered(self, one, mark), "no way in", one->doorstep);
            check_clear(self, one);
        }
    }
}

static int count_bridged(const survey *self) {
    const land *island = self->shape.land;
    region all = {.max = CELL(island->size, 1, island->size)};
    int count = 0;
    FOR_EACH_CELL (at, all) {
        if (*land_cover(island, at.x, at.z) != COVER_RIVER)
            continue;
        cell deck = CELL(at.x, world_column_top(self->world, at.x, at.z), at.z);
        count += deck.y < island->height && *mark_at(self, deck) &&
                 !is_solid(self, cell_step(deck, 1, -2));
    }
    return count;
}

static void take_census(const survey *self, census *total) {
    const settlement *plan = self->shape.settlement;
    int counts[BUILDING_KINDS] = {0}, houses = 0;
    for (size_t i = 0; i < plan->buildings.count; i++) {
        building_kind kind = plan->buildings.items[i].kind;
        counts[kind]++;
        houses += has_door(kind) && kind < BUILDING_LIGHTHOUSE;
        total->surprises += kind >= BUILDING_ICEBOUND_SHIP;
    }
    total->islands++;
    total->houses += houses;
    total->piers += counts[BUILDING_PIER];
    total->villages += counts[BUILDING_PIER] > 0 && houses >= 4;
    total->lighthouses += counts[BUILDING_LIGHTHOUSE] > 0;
}

/* Generates a world and keeps its shape, which would take as long to make again. */
static islet_world *new_world_of(islet_engine *engine, terrain_shape *shape) {
    const islet_terrain_desc *desc = &shape->desc;
    islet_world *world = new_world(engine, CELL(desc->size, terrain_height(desc), desc->size));
    world->sea_level = terrain_sea_level(desc);
    run_task(terrain_shape_task(engine, shape));
    assert_true(ground_choose_entries(shape->land, world, NULL));
    assert_true(settlement_choose_entries(shape->settlement, world, NULL));
    for (int z = 0; z < world->grid.z; z++)
        for (int x = 0; x < world->grid.x; x++)
            assert_true(ground_fill(shape->land, world, x, z) &&
                        settlement_fill(shape->settlement, world, x, z) &&
                        flora_fill(shape->land, world, x, z));
    return world;
}

static void inspect(islet_engine *engine, islet_terrain_desc desc, census *total) {
    survey self = {.shape.desc = desc};
    self.world = new_world_of(engine, &self.shape);
    self.marks = NEW_ARRAY(&engine->memory, uint8_t, region_volume(world_region(self.world)));
    check_nothing_floats(&self);
    check_banks_hold(&self);
    check_buildings(&self, total);
    total->bridges += count_bridged(&self);
    take_census(&self, total);
    memory_free(self.marks);
    memory_free(self.stack.items);
    terrain_shape_free(&self.shape);
    islet_world_destroy(self.world);
}

/* ---- Tests ---- */

static void small_islands_have_a_sound_village_and_a_lighthouse(void **state) {
    int seeds = is_slowed() ? 4 : 200;
    for (int kind = ISLET_TERRAIN_HIGHLAND; kind <= ISLET_TERRAIN_ARCTIC; kind++) {
        census total = {0};
        for (int seed = 0; seed < seeds; seed++)
            inspect(*state, desc_of(kind, seed, 128, 0), &total);
        print_message("%s: %d villages, %d lighthouses, %d houses and %d surprises\n",
                      terrain_name(kind), total.villages, total.lighthouses, total.houses,
                      total.surprises);
        assert_between(total.villages, 0.95 * seeds - 1, seeds);
        assert_between(total.lighthouses, 0.95 * seeds - 1, seeds);
        assert_between(total.houses, 4 * seeds, 8 * seeds);
        if (kind == ISLET_TERRAIN_HIGHLAND && !is_slowed())
            assert_between(total.bridges, seeds / 2.0, 30 * seeds);
        assert_between(total.surprises, seeds / 16.0 - 1, seeds / 5.0 + 2);
    }
}

static void larger_islands_have_several_sound_villages(void **state) {
    int seeds = is_slowed() ? 1 : 3, roads = 0;
    for (int kind = ISLET_TERRAIN_HIGHLAND; kind <= ISLET_TERRAIN_ARCTIC; kind++) {
        census total = {0};
        for (int seed = 0; seed < seeds; seed++)
            inspect(*state, desc_of(kind, seed, 512, 0), &total);
        assert_between(total.piers, 2 * seeds, 4 * seeds);
        assert_between(total.houses, 14 * seeds, 80 * seeds);
        roads += total.roads;
    }
    assert_between(roads, 3 * seeds, 18 * seeds);
}

static void tiny_low_and_tall_worlds_are_sound(void **state) {
    static const int shapes[][2] = {{16, 0},  {17, 8},   {33, 0},   {50, 200}, {64, 0},
                                    {100, 8}, {128, 14}, {128, 24}, {97, 400}, {260, 30}};
    census total = {0};
    for (int kind = ISLET_TERRAIN_HIGHLAND; kind <= ISLET_TERRAIN_ARCTIC; kind++)
        for (int i = 0; i < COUNT_OF(shapes); i++)
            for (int seed = 0; seed < (is_slowed() ? 1 : 3); seed++)
                inspect(*state, desc_of(kind, seed, shapes[i][0], shapes[i][1]), &total);
}

static bool has_windows(const islet_world *world) {
    for (int entry = 0; entry < world->palette.count; entry++)
        if (world->palette.finishes[entry].kind == MATERIAL_WINDOW)
            return true;
    return false;
}

static void an_uninhabited_island_has_nothing_built(void **state) {
    for (int kind = ISLET_TERRAIN_HIGHLAND; kind <= ISLET_TERRAIN_ARCTIC; kind++)
        for (int is_uninhabited = 0; is_uninhabited < 2; is_uninhabited++) {
            terrain_shape shape = {.desc = desc_of(kind, 1, 128, 0)};
            shape.desc.is_uninhabited = is_uninhabited;
            islet_world *world = islet_terrain_generate(*state, &shape.desc, NULL);
            run_task(terrain_shape_task(*state, &shape));
            assert_int_equal(has_windows(world), !is_uninhabited);
            assert_int_equal(!memchr(shape.land->covers, COVER_BUILT, 128 * 128), is_uninhabited);
            terrain_shape_free(&shape);
            islet_world_destroy(world);
        }
}

static void the_generator_makes_those_same_worlds_on_any_threads(void **state) {
    islet_engine *other = new_engine(5);
    terrain_shape shape = {.desc = desc_of(ISLET_TERRAIN_HIGHLAND, 2, 256, 0)};
    islet_world *one = new_world_of(*state, &shape);
    islet_world *two = islet_terrain_generate(other, &shape.desc, NULL);
    assert_int_equal(islet_world_hash(one), islet_world_hash(two));
    terrain_shape_free(&shape);
    islet_world_destroy(one);
    islet_world_destroy(two);
    end_engine(other);
}

/* The top of a pier's head has a crossing on its face, with the normal straight up. */
static void a_smooth_surface_keeps_the_faces_of_buildings(void **state) {
    terrain_shape shape = {.desc = desc_of(ISLET_TERRAIN_DESERT, 3, 128, 60)};
    islet_world *world = islet_terrain_generate(*state, &shape.desc, NULL);
    run_task(terrain_shape_task(*state, &shape));
    assert_true(islet_world_smooth(world, NULL));
    cell plank = cell_step(pier_head(shape.settlement->buildings.items), 1, -1);
    const crossing_list *all = world_chunk(world, chunk_holding(plank))->surface;
    crossing wanted = crossing_at_face(FACE_UP);
    wanted.place = crossing_place(plank);

    int found = 0;
    for (uint32_t i = 0; all && i < all->count; i++) {
        assert_true(i == 0 || crossing_edge(all->items[i - 1]) < crossing_edge(all->items[i]));
        found += memcmp(&all->items[i], &wanted, sizeof wanted) == 0;
    }
    assert_int_equal(found, 1);
    terrain_shape_free(&shape);
    islet_world_destroy(world);
}

static void each_failed_allocation_is_an_error_and_no_leak(void **state) {
    islet_terrain_desc desc = desc_of(ISLET_TERRAIN_HIGHLAND, 1, 96, 0);
    bool failed = true;
    for (uint64_t allowed = 0; failed; allowed += is_slowed() ? 7 : 1) {
        islet_engine *engine = new_engine(1);
        islet_error error = {0};
        engine->memory.count_limit = engine->memory.count + allowed;
        islet_world *world = islet_terrain_generate(engine, &desc, &error);
        failed = !world;
        assert_int_equal(error.status, failed ? ISLET_ERROR_MEMORY : ISLET_OK);
        assert_true(failed || has_windows(world));
        islet_world_destroy(world);
        end_engine(engine);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_islands_have_a_sound_village_and_a_lighthouse),
        cmocka_unit_test(larger_islands_have_several_sound_villages),
        cmocka_unit_test(tiny_low_and_tall_worlds_are_sound),
        cmocka_unit_test(an_uninhabited_island_has_nothing_built),
        cmocka_unit_test(the_generator_makes_those_same_worlds_on_any_threads),
        cmocka_unit_test(a_smooth_surface_keeps_the_faces_of_buildings),
        cmocka_unit_test(each_failed_allocation_is_an_error_and_no_leak),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
