/* The mesh against the rules, applied one voxel at a time. */
#include "support/support.h"

#include "mesh/block_mesh.h"
#include "mesh/mesh_count.h"
#include "world/world.h"

static bool solid(const islet_world *world, cell at) {
    return world_get(world, at) != AIR;
}

/* At the grid point `corner` of the face that looks into `air`. */
static int plain_ao(const islet_world *world, cell air, int face, cell corner) {
    int u = (face / 2 + 1) % 3, v = (face / 2 + 2) % 3;
    cell side_u = air, side_v = air, diagonal = air;
    diagonal.axis[u] = side_u.axis[u] += corner.axis[u] > air.axis[u] ? 1 : -1;
    diagonal.axis[v] = side_v.axis[v] += corner.axis[v] > air.axis[v] ? 1 : -1;
    if (solid(world, side_u) && solid(world, side_v))
        return 0;
    return 3 - solid(world, side_u) - solid(world, side_v) - solid(world, diagonal);
}

static int ao_of(block_vertex vertex) {
    return vertex_field(vertex, VERTEX_AO, 2);
}

/* What the quad's two triangles give at a point. */
static float interpolated_ao(const block_quad *quad, cell point) {
    vec3s start = cell_to_vec3(vertex_position(quad->corners[0]));
    vec3s offset = glms_vec3_sub(cell_to_vec3(point), start);
    float along[2], levels[4];
    for (int i = 0; i < 2; i++) {
        vec3s edge = glms_vec3_sub(cell_to_vec3(vertex_position(quad->corners[1 + 2 * i])), start);
        along[i] = glms_vec3_dot(offset, edge) / glms_vec3_norm2(edge);
    }
    for (int i = 0; i < 4; i++)
        levels[i] = (float)ao_of(quad->corners[i]);
    float far = max_float(along[0], along[1]), near = min_float(along[0], along[1]);
    return (1 - far) * levels[0] + (far - near) * levels[along[0] > along[1] ? 1 : 3] +
           near * levels[2];
}

static void check_shape(const block_quad *quad) {
    const block_vertex *corners = quad->corners;
    vec3s p[4];
    for (int i = 0; i < 4; i++)
        p[i] = cell_to_vec3(vertex_position(corners[i]));
    vec3s turn = glms_vec3_cross(glms_vec3_sub(p[1], p[0]), glms_vec3_sub(p[2], p[0]));
    assert_true(glms_vec3_dot(turn, cell_to_vec3(face_normal(quad_face(quad)))) > 0);
    assert_true(glms_vec3_eqv(glms_vec3_add(p[0], p[2]), glms_vec3_add(p[1], p[3])));
    assert_true(ao_of(corners[0]) + ao_of(corners[2]) >= ao_of(corners[1]) + ao_of(corners[3]));
}

/* Returns how many voxel faces the quad covers, and marks them in `seen`. */
static uint64_t check_quad(const islet_world *world, const block_quad *quad, uint8_t *seen) {
    int face = quad_face(quad);
    uint64_t count = 0;
    check_shape(quad);
    region covered = quad_region(quad);
    FOR_EACH_CELL (low, covered) {
        cell at = low;
        at.axis[face / 2] -= face % 2;
        cell air = cell_add(at, face_normal(face));
        assert_true(solid(world, at) && !solid(world, air));
        assert_int_equal(vertex_field(quad->corners[0], VERTEX_COLOUR, 16), world_get(world, at));
        uint8_t *mark = &seen[(at.y * world->size.z + at.z) * world->size.x + at.x];
        assert_false(*mark >> face & 1);
        *mark |= (uint8_t)(1 << face);
        for (int i = 0; i < 4; i++) {
            cell corner = low;
            corner.axis[(face / 2 + 1) % 3] += i & 1;
            corner.axis[(face / 2 + 2) % 3] += i >> 1;
            assert_between(interpolated_ao(quad, corner) -
                               (float)plain_ao(world, air, face, corner),
                           -1e-4, 1e-4);
        }
        count++;
    }
    return count;
}

static void check_mesh(const islet_world *world, block_mesh *mesh) {
    assert_true(block_mesh_step(mesh, INT32_MAX));
    uint8_t *seen =
        NEW_ARRAY(&world->engine->memory, uint8_t, world->size.x * world->size.y * world->size.z);
    uint64_t faces = 0, quads = 0;
    for (const chunk_mesh *own = mesh->chunks; own < mesh->chunks + mesh->changes.count; own++)
        for (int face = 0; face < FACE_COUNT; face++)
            for (uint32_t i = own->first[face]; i < own->first[face + 1]; i++, quads++) {
                assert_int_equal(quad_face(&own->quads[i]), face);
                faces += check_quad(world, &own->quads[i], seen);
            }
    assert_int_equal(faces, world_count_exposed_faces(world));
    assert_int_equal(quads, mesh->quad_count);
    memory_free(seen);
}

/* Checks every CPU path, frees the world, and returns the count of quads. */
static size_t check_world(islet_world *world) {
    size_t quads = 0;
    for (cpu_path path = CPU_BASELINE; path <= cpu_detect(); path++) {
        world->engine->cpu = path;
        block_mesh *mesh = block_mesh_create(world);
        check_mesh(world, mesh);
        assert_true(path == CPU_BASELINE || quads == mesh->quad_count);
        quads = mesh->quad_count;
        block_mesh_destroy(mesh);
    }
    islet_world_destroy(world);
    return quads;
}

static void islands_and_rubble_follow_the_rules(void **state) {
    static const cell sizes[] = {{{1, 1, 1}}, {{32, 32, 32}}, {{33, 70, 5}}, {{70, 66, 67}}};
    islet_engine *engine = new_engine(2);
    check_world(new_island(engine, 1, 128, 0));
    for (int i = 0; i < 12; i++)
        check_world(new_rubble(engine, i, sizes[i % COUNT_OF(sizes)], i % 3 ? 2 : 400));
    end_engine(engine);
}

static void the_best_and_worst_cases(void **state) {
    islet_engine *engine = new_engine(1);
    islet_world *cube = new_world(engine, CELL(96, 96, 96));
    for (int i = 0; i < world_chunk_count(cube); i++)
        chunk_fill(&cube->chunks[i], MATERIAL_STONE);
    assert_int_equal(check_world(cube), 6 * 9);
    islet_world *board = new_world(engine, CELL(32, 32, 32));
    FOR_EACH_CELL (at, world_region(board))
        world_set(board, at, (voxel)((at.x + at.y + at.z) % 2));
    assert_int_equal(check_world(board), MAX_CHUNK_QUADS);
    islet_world *far = new_world(engine, CELL(4096, 2, 2));
    fill_region(far, (region){CELL(4090, 0, 0), far->size}, MATERIAL_SAND);
    assert_int_equal(check_world(far), 6);
    end_engine(engine);
}

static void the_mesh_follows_edits(void **state) {
    islet_engine *engine = new_engine(2);
    islet_world *world = new_rubble(engine, 5, CELL(66, 40, 66), 3);
    block_mesh *mesh = block_mesh_create(world);
    uint64_t chance = 4;
    for (int i = 0; i < 12; i++) {
        region at_a_corner = region_of_cell(CELL(31 + i % 2, 31 + i / 2 % 2, 31 + i / 4 % 2));
        fill_region(world, i < 8 ? at_a_corner : random_region(&chance, world->size, 20),
                    (voxel)(i % 3));
        check_mesh(world, mesh);
    }
    block_mesh_destroy(mesh);
    islet_world_destroy(world);
    end_engine(engine);
}

/* The limit is below the size of any of the meshes. */
static void counting_needs_no_room_for_the_mesh(void **state) {
    if (is_slowed())
        skip();
    islet_error error;
    islet_engine *engine = new_engine(1);
    islet_world *world = new_world(engine, CELL(128, 64, 128));
    FOR_EACH_CELL (at, world_region(world))
        assert_true((at.x + at.y + at.z) % 2 || world_set(world, at, MATERIAL_STONE));
    uint64_t counts[3];
    engine->memory.byte_limit = 40 << 20;
    for (int surface = 0; surface < 3; surface++)
        run_task(mesh_count_task(world, surface, &counts[surface]));
    engine->memory.byte_limit = SIZE_MAX;
    assert_int_equal(counts[ISLET_SURFACE_BLOCKS], 12 * world_count_solid(world));
    for (int surface = 1; surface < 3; surface++) {
        islet_scene *scene = islet_scene_create(world, &error);
        assert_ok(scene_update(scene, surface_needs(surface), &error), error);
        assert_true(engine->memory.bytes > 40 << 20);
        assert_int_equal(counts[surface], count_faces(scene, world_chunk_grid(world)));
        islet_scene_destroy(scene);
    }
    islet_world_destroy(world);
    end_engine(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(islands_and_rubble_follow_the_rules),
        cmocka_unit_test(the_best_and_worst_cases),
        cmocka_unit_test(the_mesh_follows_edits),
        cmocka_unit_test(counting_needs_no_room_for_the_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
