#include "support/support.h"

#include "edit/undo.h"
#include "scene/tiling.h"
#include "sim/blast.h"

#include <limits.h>

static bool rebuild_nothing(void *context, cell position, int worker) {
    return true;
}

static void catch_up(dirty_list *list) {
    assert_true(dirty_list_rebuild(list, INT_MAX, rebuild_nothing, NULL));
    assert_true(dirty_list_is_empty(list));
}

/* The plain twin: a scan of every chunk. A column's chunks lie `count` apart. */
static void check_against_a_scan(dirty_list *list) {
    const islet_world *world = list->world;
    uint64_t seen = list->revision;
    catch_up(list);
    int queued = 0;
    for (int unit = 0; unit < list->count; unit++) {
        bool changed = false;
        for (int i = unit; i < world_chunk_count(world); i += list->count)
            changed |= world->chunks[i].revision > seen;
        if (changed)
            assert_int_equal(list->queue[queued++], unit);
    }
    assert_int_equal(list->queued, queued);
}

static void lists_match_a_scan_however_far_behind_they_are(void **state) {
    static const cell sizes[] = {
        {{1, 1, 1}}, {{100, 70, 33}}, {{1024, 32, 1024}}, {{4096, 290, 4000}}};
    uint64_t chance = 1;
    for (int size = 0; size < COUNT_OF(sizes); size++) {
        islet_world *world = new_world(*state, sizes[size]);
        dirty_list lists[4];
        for (int i = 0; i < COUNT_OF(lists); i++)
            assert_true(dirty_list_init(&lists[i], world, i % 2 ? DIRTY_COLUMNS : DIRTY_CHUNKS));
        for (int round = 0; round < 60; round++) {
            world_mark_dirty(world, random_region(&chance, world->size, round % 7 ? 20 : 900));
            if (round % 9 == 0)
                world_mark_dirty(world, region_of_cell(cell_add(world->size, CELL(-1, -1, -1))));
            for (int i = 0; i < (round % 25 ? 2 : 4); i++)
                check_against_a_scan(&lists[i]);
        }
        for (int i = 0; i < COUNT_OF(lists); i++)
            dirty_list_free(&lists[i]);
        islet_world_destroy(world);
    }
}

static const char *const TOWER = "add box 40 0 40 90 8 90 sand\nadd box 62 8 62 66 40 66 stone";

/* For a blast that fells a tower, and for undoing it. */
static int nodes_read_in(islet_engine *engine, int side, dirty_unit unit) {
    islet_world *world = new_world(engine, CELL(side, 256, side));
    apply(world, TOWER);
    history *past = islet_history_create(world, 0, NULL);
    dirty_list list;
    assert_true(past && dirty_list_init(&list, world, unit));
    catch_up(&list);
    apply(world, "blast 64 12 64 8");
    catch_up(&list);
    int read = list.nodes_read;
    assert_true(list.queued > 0 && islet_history_undo(past));
    catch_up(&list);
    read += list.nodes_read;
    dirty_list_free(&list);
    islet_history_destroy(past);
    islet_world_destroy(world);
    return read;
}

/* The large world has 131,072 chunks in 16,384 columns, and the small one 128 in 16. */
static void finding_a_blast_takes_few_steps_in_any_world(void **state) {
    assert_between(nodes_read_in(*state, 128, DIRTY_CHUNKS), 1, 256);
    assert_between(nodes_read_in(*state, 4096, DIRTY_CHUNKS), 1, 1000);
    assert_between(nodes_read_in(*state, 4096, DIRTY_COLUMNS), 1, 300);
}

/* What it allocates it clears. One int for each chunk would be 512 KB. */
static void a_blast_needs_little_memory_in_any_world(void **state) {
    allocator *memory = &((islet_engine *)*state)->memory;
    islet_world *world = new_world(*state, CELL(4096, 256, 4096));
    apply(world, TOWER);
    size_t usual_limit = memory->byte_limit, held = memory->bytes;
    collapse *after = collapse_create(world);
    assert_between(memory->bytes - held, 0, 200 << 10);
    collapse_destroy(after);
    memory->byte_limit = held + (1 << 20);
    apply(world, "blast 64 12 64 8");
    memory->byte_limit = usual_limit;
    assert_int_equal(world_get(world, CELL(64, 39, 64)), AIR);
    islet_world_destroy(world);
}

/* So the search after the next edit starts from here, and not from the making of the world. */
static void new_and_smoothed_worlds_have_nothing_to_repack(void **state) {
    islet_world *world = new_island(*state, 1, 64, 0);
    assert_int_equal(world->unpacked.revision, world->revision);
    assert_true(islet_world_smooth(world, NULL));
    assert_int_equal(world->unpacked.revision, world->revision);
    islet_world_destroy(world);
}

static void seams_queue_the_edge_only_when_it_changes(void **state) {
    for (int side = 192; side < 200; side += 2) {
        islet_world *world = new_world(*state, CELL(side, 8, side + 32));
        dirty_list list;
        seam_state seams = {0};
        assert_true(dirty_list_init(&list, world, DIRTY_COLUMNS));
        catch_up(&list);
        seams_queue(&seams, &list, true);
        int queued = 0;
        for (int unit = 0; unit < list.count; unit++)
            if (is_by_a_seam(world, world_chunk_position(world, unit)))
                assert_int_equal(list.queue[queued++], unit);
        assert_int_equal(list.queued, queued);
        for (int x = 100; x >= 0; x -= 100) {
            catch_up(&list);
            world_mark_dirty(world, region_of_cell(CELL(x, 0, 100)));
            catch_up(&list);
            seams_queue(&seams, &list, true);
            assert_int_equal(dirty_list_is_empty(&list), x > 0);
        }
        assert_int_equal(list.queue[list.queued - 1] % world->grid.x, world->grid.x - 1);
        dirty_list_free(&list);
        islet_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_match_a_scan_however_far_behind_they_are),
        cmocka_unit_test(finding_a_blast_takes_few_steps_in_any_world),
        cmocka_unit_test(a_blast_needs_little_memory_in_any_world),
        cmocka_unit_test(new_and_smoothed_worlds_have_nothing_to_repack),
        cmocka_unit_test(seams_queue_the_edge_only_when_it_changes),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
