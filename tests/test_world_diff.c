/* The diff that a link carries: it gives the edited world back, and survives any damage. */
#include "io/world_diff.h"
#include "io/writer.h"
#include "support/support.h"
#include "world/world.h"

#include <islet/building.h>

#include <zlib.h>

enum { ROOM = 1 << 18, HEADER_BYTES = 5, WIDEST = 256 };

static uint8_t bytes[ROOM];

static world_diff diff_of(const islet_world *base, const islet_world *edited, size_t room) {
    world_diff diff = {bytes, .room = room};
    run_task(world_diff_task(base, edited, &diff));
    return diff;
}

static bool patch(islet_world **world, size_t size, islet_error *error) {
    return islet_task_finish(world_patch_task(world, reader_of(bytes, size), WIDEST), error);
}

static void assert_same_voxels(const islet_world *a, const islet_world *b) {
    assert_memory_equal(&a->size, &b->size, sizeof a->size);
    FOR_EACH_CELL (at, world_region(a)) {
        substance one = palette_substance(&a->palette, world_get(a, at));
        substance other = palette_substance(&b->palette, world_get(b, at));
        if ((world_get(a, at) == AIR) != (world_get(b, at) == AIR) || one.flags != other.flags ||
            substance_levels(one) != substance_levels(other) ||
            one.finish.kind != other.finish.kind)
            fail_msg("they differ at %d,%d,%d", at.x, at.y, at.z);
    }
}

static void edit_at_random(islet_world *world, uint64_t *chance) {
    static const char *const finishes[] = {"", " glow 0.5", " glass 0.8", " metal 1"};
    char line[160];
    for (int i = 0; i < 6; i++) {
        region box = random_region(chance, world->size, 40);
        if (i % 3 == 2)
            snprintf(line, sizeof line, "blast %d %d %d 7", box.min.x, box.min.y, box.min.z);
        else
            snprintf(line, sizeof line, "add box %d %d %d %d %d %d #%06x%s", box.min.x, box.min.y,
                     box.min.z, box.max.x, box.max.y, box.max.z, random_int(chance, 0, 0xffffff),
                     finishes[random_int(chance, 0, 3)]);
        apply(world, line);
    }
}

/* Every other world grows first, and each goes through a save, which renumbers its palette. */
static void patching_gives_the_edited_world(void **state) {
    islet_error error;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        uint64_t chance = seed;
        islet_world *base = seed < 3 ? new_rubble(*state, seed, CELL(45, 40, 70), 300)
                                     : new_island(*state, seed, 70, 40);
        cell size = cell_add(base->size, seed % 2 ? CELL(64, 30, 0) : CELL(0, 0, 0));
        islet_world *grown = islet_world_grown(base, size.axis, &error);
        edit_at_random(grown, &chance);
        islet_bytes *saved = islet_world_save_bytes(grown, NULL, &error);
        islet_world *edited =
            islet_world_load_bytes(*state, saved->data, saved->size, NULL, NULL, &error);

        world_diff diff = diff_of(base, edited, ROOM);
        assert_int_equal(diff.outcome, DIFF_MADE);
        assert_int_equal(diff_of(base, edited, diff.size - 1).outcome, DIFF_TOO_LARGE);
        assert_ok(patch(&base, diff_of(base, edited, diff.size).size, &error), error);
        assert_same_voxels(base, grown);
        assert_int_equal(diff_of(base, edited, ROOM).outcome, DIFF_NONE);
        islet_bytes_destroy(saved);
        islet_world_destroy(edited);
        islet_world_destroy(grown);
        islet_world_destroy(base);
    }
}

static void no_diff_is_made_that_would_be_refused(void **state) {
    cell size = CELL(WIDEST, CHUNK_SIDE * (MAX_DIFF_CHUNKS / 64 + 1), WIDEST);
    islet_world *base = new_world(*state, size), *edited = new_world(*state, size);
    islet_error error;
    fill_region(edited, (region){.max = cell_step(size, 1, -CHUNK_SIDE)}, MATERIAL_STONE);
    islet_world *most = islet_world_copy(edited, &error);
    fill_region(edited, (region){cell_add(size, CELL(-1, -1, -1)), size}, MATERIAL_STONE);
    assert_int_equal(diff_of(base, edited, ROOM).outcome, DIFF_TOO_LARGE);
    assert_ok(patch(&base, diff_of(base, most, ROOM).size, &error), error);
    assert_int_equal(islet_world_hash(base), islet_world_hash(most));
    islet_world_destroy(most);
    islet_world_destroy(edited);
    islet_world_destroy(base);
}

/* The damage is done under the compression and the checksum, as a stranger could do it. */
static void a_diff_that_is_refused_changes_nothing(void **state) {
    static uint8_t plain[ROOM], damaged[ROOM];
    uint64_t chance = 1;
    islet_error error;
    islet_world *base = new_island(*state, 1, 40, 40), *edited = islet_world_copy(base, &error);
    apply(edited, "add sphere 33 30 20 5 #c04030\ncarve sphere 20 8 20 3");
    uLongf plain_size = ROOM;
    size_t size = diff_of(base, edited, ROOM).size;
    assert_int_equal(
        uncompress(plain, &plain_size, bytes + HEADER_BYTES, (uLong)size - HEADER_BYTES), Z_OK);
    int refused = 0, trials = is_slowed() ? 200 : 600;
    for (int trial = 0; trial < trials; trial++) {
        int last = trial % 2 ? 40 : (int)plain_size - 1; /* half of them in the header */
        memcpy(damaged, plain, plain_size);
        damaged[random_int(&chance, 0, last)] = (uint8_t)random_int(&chance, 0, 255);
        uLongf packed = ROOM - HEADER_BYTES;
        compress(bytes + HEADER_BYTES, &packed, damaged, trial % 5 ? plain_size : (uLong)last / 2);
        put_little_endian((char *)bytes + 1, crc32_z(0, bytes + HEADER_BYTES, packed), 4);
        islet_world *world = islet_world_copy(base, &error);
        if (!patch(&world, HEADER_BYTES + packed, &error)) {
            refused++;
            assert_int_equal(islet_world_hash(world), islet_world_hash(base));
        }
        islet_world_destroy(world);
    }
    assert_between(refused, trials / 2.0, trials - 1);
    islet_world_destroy(edited);
    islet_world_destroy(base);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patching_gives_the_edited_world),
        cmocka_unit_test(no_diff_is_made_that_would_be_refused),
        cmocka_unit_test(a_diff_that_is_refused_changes_nothing),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
