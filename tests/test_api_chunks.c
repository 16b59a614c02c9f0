/* Meshes a chunk at a time: against the whole mesh, and against meshing everything afresh. */
#include "support/support.h"

#include "base/vec.h"

enum { MAX_CHUNKS = 256 };

/* Sums over triangles, so that neither their order nor their chunks matter. */
typedef struct mesh_sums {
    uint64_t hash, triangles;
    double area, volume, green; /* the last is weighted by area */
} mesh_sums;

static uint64_t hash_vertex(uint64_t hash, const islet_vertex *vertex) {
    uint32_t words[sizeof *vertex / 4];
    memcpy(words, vertex, sizeof words);
    for (int i = 0; i < COUNT_OF(words); i++)
        hash = hash_add(hash, words[i]);
    return hash;
}

/* Destroys the mesh. */
static void add_mesh(mesh_sums *sums, islet_mesh *mesh) {
    assert_non_null(mesh);
    for (size_t first = 0; first < mesh->index_count; first += 3) {
        vec3s at[3];
        uint64_t hash = 0;
        for (int i = 0; i < 3; i++) {
            const islet_vertex *corner = &mesh->vertices[mesh->indices[first + i]];
            at[i] = vec3_from(corner->position);
            hash = hash_vertex(hash, corner);
        }
        vec3s across = glms_vec3_cross(glms_vec3_sub(at[1], at[0]), glms_vec3_sub(at[2], at[0]));
        sums->hash += hash;
        sums->triangles++;
        sums->area += glms_vec3_norm(across) / 2;
        sums->volume += glms_vec3_dot(at[0], across) / 6;
        sums->green += (double)glms_vec3_norm(across) / 2 *
                       (mesh->vertices[mesh->indices[first]].colour >> 8 & 255);
    }
    islet_mesh_destroy(mesh);
}

static mesh_sums sums_of_level(const islet_world *world, islet_mesher *mesher, int level) {
    islet_chunk chunks[MAX_CHUNKS];
    int count = islet_world_changes(world, 0, level, chunks, MAX_CHUNKS);
    assert_between(count, 1, MAX_CHUNKS);
    mesh_sums sums = {0};
    for (int i = 0; i < count; i++)
        add_mesh(&sums, islet_mesher_run(mesher, chunks[i], 0, NULL));
    return sums;
}

static void the_chunks_together_are_the_whole_mesh(void **state) {
    islet_world *world = new_island(*state, 5, 72, 40);
    assert_true(islet_world_smooth(world, NULL));
    for (int i = 0; i < 10; i++) {
        if (i == 5)
            apply(world, "add sphere 32 20 32 9 water\nadd box 28 15 2 36 36 40 #ff0000 glass 0.3\n"
                         "add sphere 64 32 64 4 lava");
        islet_export_desc desc = islet_export_defaults();
        desc.surface = (islet_surface)max_int(i % 5 - 2, 0);
        desc.merge = i % 5 != 1;
        desc.bake_ao = i % 5 != 0;
        desc.scale = 2;
        desc.up = i % 2 ? ISLET_UP_Z : ISLET_UP_Y;
        islet_mesher *mesher = islet_mesher_create(world, &desc, NULL);
        mesh_sums whole = {0}, parts = sums_of_level(world, mesher, 0);
        add_mesh(&whole, islet_mesh_create(world, &desc, NULL));
        assert_between(parts.area / whole.area, 1 - 1e-9, 1 + 1e-9);
        assert_between(parts.volume / whole.volume, 1 - 1e-6, 1 + 1e-6);
        assert_between(parts.green / whole.green, 1 - 1e-9, 1 + 1e-9);
        if (desc.bake_ao) /* with none, the whole mesh merges faces across chunks */
            assert_int_equal(parts.hash, whole.hash);
        islet_mesher_destroy(mesher);
    }
    islet_world_destroy(world);
}

static void each_level_is_the_same_land_in_fewer_triangles(void **state) {
    islet_world *world = new_island(*state, 5, 136, 0);
    islet_export_desc desc = islet_export_defaults();
    for (int smooth = 0; smooth < 2; smooth++) {
        desc.surface = (islet_surface)smooth;
        islet_mesher *mesher = islet_mesher_create(world, &desc, NULL);
        mesh_sums exact = sums_of_level(world, mesher, 0), finer = exact;
        for (int level = 1; level <= 3; level++) {
            mesh_sums coarse = sums_of_level(world, mesher, level);
            assert_between((double)coarse.triangles / (double)finer.triangles, 0.1, 0.8);
            assert_between(coarse.volume / exact.volume, 0.95, 1 + 0.1 * (1 << level));
            assert_between(coarse.green / coarse.area / (exact.green / exact.area), 0.9, 1.1);
            finer = coarse;
        }
        islet_mesher_destroy(mesher);
    }
    islet_world_destroy(world);
}

static void a_coarse_slope_has_its_normal_and_skirts_stand_on_their_sides(void **state) {
    islet_world *world = new_world(*state, CELL(192, 64, 64));
    apply(world, "add half-space 96 32 32 rotate 0 0 14 #336699");
    islet_mesher *mesher = islet_mesher_create(world, NULL, NULL);
    islet_chunk middle = {{1, 0, 0}, 1};
    islet_mesh *bare = islet_mesher_run(mesher, middle, 0, NULL);
    vec3s mean = {0};
    for (const islet_vertex *each = bare->vertices; each < bare->vertices + bare->vertex_count;
         each++)
        if (each->normal[1] > 0 && each->normal[2] == 0)
            mean = glms_vec3_add(mean, vec3_from(each->normal));
    assert_between(mean.x / mean.y, -0.4, -0.2);
    for (int side = FACE_WEST; side <= FACE_EAST; side++) {
        islet_mesh *skirted = islet_mesher_run(mesher, middle, 1u << side, NULL);
        assert_true(skirted->vertex_count > bare->vertex_count);
        for (size_t i = bare->vertex_count; i < skirted->vertex_count; i++)
            assert_between(skirted->vertices[i].position[0], 62 + 64 * side, 66 + 64 * side);
        islet_mesh_destroy(skirted);
    }
    islet_mesh_destroy(bare);
    islet_mesher_destroy(mesher);
    islet_world_destroy(world);
}

static void edit_at_random(islet_world *world, uint64_t *chance) {
    region box = random_region(chance, world->size, 1);
    islet_primitive ball = {.centre = {(float)box.min.x, (float)box.min.y / 2, (float)box.min.z},
                            .size = {random_float(chance, 2, 9)}};
    islet_material kind =
        (islet_material)random_int(chance, ISLET_MATERIAL_AMBER, ISLET_MATERIAL_LAVA);
    assert_true(islet_world_edit_primitive(world, (islet_edit_mode)random_int(chance, 0, 2), &ball,
                                           islet_voxel_of(kind), NULL));
}

static void remeshing_only_the_changes_keeps_every_level_up(void **state) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        islet_world *world = new_island(*state, seed, 160, 40);
        islet_export_desc desc = islet_export_defaults();
        desc.surface = seed % 2 ? ISLET_SURFACE_MARCHING_CUBES : ISLET_SURFACE_BLOCKS;
        desc.bake_ao = true;
        islet_mesher *mesher = islet_mesher_create(world, &desc, NULL);
        mesh_sums kept[2][5][5] = {0};
        uint64_t seen = 0, chance = seed, total = 0;
        int level = (int)seed / 2;
        for (int round = 0; round < 12; round++) {
            if (round > 0)
                edit_at_random(world, &chance);
            islet_chunk chunks[MAX_CHUNKS];
            int count = islet_world_changes(world, seen, level, chunks, MAX_CHUNKS);
            assert_true(round == 0 || count <= 9);
            seen = islet_world_revision(world);
            for (const islet_chunk *each = chunks; each < chunks + count; each++) {
                mesh_sums *own = &kept[each->position[1]][each->position[2]][each->position[0]];
                total -= own->hash;
                *own = (mesh_sums){0};
                add_mesh(own, islet_mesher_run(mesher, *each, 0, NULL));
                total += own->hash;
            }
        }
        assert_int_equal(islet_world_changes(world, seen, level, NULL, 0), 0);
        islet_mesher *fresh = islet_mesher_create(world, &desc, NULL);
        assert_int_equal(total, sums_of_level(world, fresh, level).hash);
        islet_mesher_destroy(fresh);
        islet_mesher_destroy(mesher);
        islet_world_destroy(world);
    }
}

static void a_coarse_chunk_changes_with_a_voxel_well_outside_it(void **state) {
    islet_world *world = new_world(*state, CELL(320, 8, 8));
    apply(world, "add box 240 0 0 256 8 8 stone");
    islet_mesher *mesher = islet_mesher_create(world, NULL, NULL);
    islet_chunk west = {.level = 3}, changed[2];
    mesh_sums before = {0}, after = {0};
    add_mesh(&before, islet_mesher_run(mesher, west, 0, NULL));
    uint64_t seen = islet_world_revision(world);
    assert_true(islet_world_set(world, 262, 4, 4, islet_voxel_of(ISLET_MATERIAL_SNOW), NULL));
    add_mesh(&after, islet_mesher_run(mesher, west, 0, NULL));
    assert_int_not_equal(before.hash, after.hash);
    assert_int_equal(islet_world_changes(world, seen, 3, changed, 2), 2);
    assert_memory_equal(&changed[0], &west, sizeof west);
    islet_mesher_destroy(mesher);
    islet_world_destroy(world);
}

static void a_mesher_outlasts_a_lack_of_memory_and_names_bad_arguments(void **state) {
    islet_engine *engine = *state;
    islet_world *world = new_rubble(engine, 3, CELL(70, 20, 20), 8);
    apply(world, "add sphere 30 10 10 8 water");
    islet_error error;
    for (int level = 0; level <= 2; level += 2) {
        islet_mesher *mesher = NULL, *fresh = islet_mesher_create(world, NULL, NULL);
        islet_mesh *mesh = NULL;
        for (uint64_t allowed = 0; !mesh; allowed++) {
            engine->memory.count_limit = engine->memory.count + allowed;
            mesher = mesher ? mesher : islet_mesher_create(world, NULL, &error);
            mesh =
                mesher ? islet_mesher_run(mesher, (islet_chunk){.level = level}, 0, &error) : NULL;
            assert_true(mesh || error.status == ISLET_ERROR_MEMORY);
        }
        engine->memory.count_limit = UINT64_MAX;
        islet_mesh_destroy(mesh);
        assert_int_equal(sums_of_level(world, mesher, level).hash,
                         sums_of_level(world, fresh, level).hash);
        islet_mesher_destroy(mesher);
        islet_mesher_destroy(fresh);
    }
    islet_mesher *mesher = islet_mesher_create(world, NULL, NULL);
    assert_fails(islet_mesher_run(mesher, (islet_chunk){.level = 3}, 0, &error), error,
                 ISLET_ERROR_LIMIT, "0 to 2");
    assert_fails(islet_mesher_run(mesher, (islet_chunk){{2, 0, 0}, 1}, 0, &error), error,
                 ISLET_ERROR_ARGUMENT, "2x1x1");
    assert_fails(islet_mesher_run(mesher, (islet_chunk){0}, 64, &error), error,
                 ISLET_ERROR_ARGUMENT, "skirts");
    islet_export_desc desc = islet_export_defaults();
    desc.sea = true;
    assert_fails(islet_mesher_create(world, &desc, &error), error, ISLET_ERROR_ARGUMENT, "sea");
    islet_chunk two[2] = {[1].level = 9};
    assert_int_equal(islet_world_changes(world, 0, 0, two, 1), 3);
    assert_int_equal(two[1].level, 9);
    assert_int_equal(islet_world_changes(world, 0, 7, two, 2), 0);
    islet_mesher_destroy(mesher);
    islet_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_chunks_together_are_the_whole_mesh),
        cmocka_unit_test(each_level_is_the_same_land_in_fewer_triangles),
        cmocka_unit_test(a_coarse_slope_has_its_normal_and_skirts_stand_on_their_sides),
        cmocka_unit_test(remeshing_only_the_changes_keeps_every_level_up),
        cmocka_unit_test(a_coarse_chunk_changes_with_a_voxel_well_outside_it),
        cmocka_unit_test(a_mesher_outlasts_a_lack_of_memory_and_names_bad_arguments),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
