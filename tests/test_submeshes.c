/* The stream of submeshes that the mesh formats share. */
#include "support/support.h"

#include "io/mesh_export/submesh_stream.h"

typedef struct audit {
    const islet_world *world;
    islet_export_desc desc;
    uint8_t *covered; /* a bit for each face of each voxel */
    uint64_t faces, quads;
} audit;

static bool is_solid(const islet_world *world, vec3s point) {
    return world_get(world, cell_holding(point)) != AIR;
}

/* From the three voxels that touch a corner, in the layer in front of a face. */
static int plain_openness(const islet_world *world, vec3s middle, const submesh_vertex *corner) {
    vec3s front = glms_vec3_add(middle, glms_vec3_scale(corner->normal, 0.5f));
    vec3s way = glms_vec3_sign(glms_vec3_sub(corner->position, middle));
    int sides = 0;
    for (int axis = 0; axis < 3; axis++) {
        vec3s beside = front;
        beside.raw[axis] += way.raw[axis];
        sides += is_solid(world, beside);
    }
    return sides == 2 ? 0 : 85 * (3 - sides - is_solid(world, glms_vec3_add(front, way)));
}

static void cover_face(audit *self, cell at, int face, uint32_t colour) {
    const islet_world *world = self->world;
    assert_int_equal(islet_world_colour(world, at.x, at.y, at.z), colour);
    assert_int_equal(world_get(world, cell_add(at, face_normal(face))), AIR);
    uint8_t *bits = &self->covered[(at.y * world->size.z + at.z) * world->size.x + at.x];
    assert_false(*bits >> face & 1);
    *bits |= (uint8_t)(1 << face);
    self->faces++;
}

static void check_occlusion(const audit *self, const submesh_vertex corners[4]) {
    vec3s centre = glms_vec3_center(corners[0].position, corners[2].position);
    for (int i = 0; i < 4; i++) {
        vec3s inward = glms_vec3_sign(glms_vec3_sub(centre, corners[i].position));
        vec3s middle = glms_vec3_add(corners[i].position, glms_vec3_scale(inward, 0.5f));
        assert_int_equal(corners[i].openness, self->desc.bake_ao
                                                  ? plain_openness(self->world, middle, &corners[i])
                                                  : 255);
    }
}

static void cover_quad(audit *self, const submesh_vertex corners[4]) {
    vec3s normal = corners[0].normal, a = corners[0].position, c = corners[2].position;
    int axis = normal.x != 0 ? 0 : normal.y != 0 ? 1 : 2, outward = normal.raw[axis] > 0;
    region box = {cell_holding(glms_vec3_minv(a, c)), cell_holding(glms_vec3_maxv(a, c))};
    box.min.axis[axis] -= outward;
    box.max.axis[axis] += !outward;
    for (int i = 1; i < 3; i++) {
        vec3s turn = glms_vec3_cross(glms_vec3_sub(corners[i].position, a),
                                     glms_vec3_sub(corners[i + 1].position, a));
        assert_int_equal(glms_vec3_dot(turn, normal), region_volume(box));
    }
    FOR_EACH_CELL (at, box)
        cover_face(self, at, 2 * axis + outward, corners[0].colour);
    check_occlusion(self, corners);
    self->quads++;
}

static bool cover_submesh(void *context, const submesh *sub) {
    assert_int_equal(sub->vertices.count, 2 * sub->triangles.count);
    for (size_t i = 0; i < sub->vertices.count; i += 4)
        cover_quad(context, &sub->vertices.items[i]);
    return true;
}

/* Fails unless the quads cover each exposed face once, in its colour, and nothing else. */
static uint64_t exact_quads(const islet_world *world, bool merge, bool bake_ao) {
    audit self = {
        world,
        {.scale = 1, .merge = merge, .bake_ao = bake_ao},
        .covered = NEW_ARRAY(&world->engine->memory, uint8_t, region_volume(world_region(world)))};
    assert_true(stream_submeshes(world, &self.desc, progress_of(NULL), cover_submesh, &self));
    assert_int_equal(self.faces, world_count_exposed_faces(world));
    memory_free(self.covered);
    return self.quads;
}

static void quads_cover_the_exposed_faces_with_their_colour_and_occlusion(void **state) {
    for (uint64_t seed = 0, chance = 7; seed < 6; seed++) {
        cell size =
            CELL(random_int(&chance, 1, 80), random_int(&chance, 1, 70), 32 + 16 * (int)seed);
        islet_world *world = seed ? new_rubble(*state, seed, size, seed % 2 ? 2 : 400)
                                  : new_island(*state, 5, 96, 0);
        uint64_t faces = world_count_exposed_faces(world);
        assert_int_equal(exact_quads(world, false, false), faces);
        assert_int_equal(exact_quads(world, false, true), faces);
        assert_true(exact_quads(world, true, false) <= exact_quads(world, true, true));
        islet_world_destroy(world);
    }
}

static void a_box_of_one_colour_is_six_quads(void **state) {
    const cell sizes[] = {CELL(1, 1, 1), CELL(64, 32, 96), CELL(4096, 3, 35), CELL(2, 1024, 33)};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        islet_world *world = new_world(*state, sizes[i]);
        voxel loose;
        assert_true(
            palette_find(&world->palette, &world->engine->memory,
                         (substance){material_colour(MATERIAL_STONE) & 0xffffff,
                                     (uint8_t)VOXEL_LOOSE, (voxel_finish){.kind = MATERIAL_STONE}},
                         &loose, NULL));
        fill_region(world, world_region(world), MATERIAL_STONE);
        fill_region(world, region_of_cell(CELL(0, 0, 0)), loose);
        assert_int_equal(exact_quads(world, true, false), 6);
        islet_world_destroy(world);
    }
}

static bool hash_submesh(void *context, const submesh *sub) {
    uint64_t *hash = context;
    for (size_t i = 0; i < sub->triangles.count; i++) {
        uint32_t corner = sub->triangles.items[i].corners[i % 3];
        const submesh_vertex *vertex = &sub->vertices.items[corner];
        int place = floor_to_int(glms_vec3_dot(vertex->position, (vec3s){{256, 1777, 9001}}));
        *hash = hash_add(hash_add(*hash, place), (uint64_t)vertex->colour << 32 | corner);
    }
    return true;
}

static void threads_change_nothing(void **state) {
    uint64_t hashes[2][4] = {0};
    for (int many = 0; many < 2; many++) {
        islet_engine *engine = new_engine(many ? 5 : 1);
        islet_world *world = new_island(engine, 2, 256, 0);
        for (int i = 0; i < 4; i++) {
            islet_export_desc desc = {i % 3, 1, .merge = i < 3, .sea = true};
            assert_true(
                stream_submeshes(world, &desc, progress_of(NULL), hash_submesh, &hashes[many][i]));
        }
        islet_world_destroy(world);
        end_engine(engine);
    }
    assert_memory_equal(hashes[0], hashes[1], sizeof hashes[0]);
}

static bool count_submesh(void *context, const submesh *sub) {
    mesh_totals_add(context, sub);
    return true;
}

/* One slice holds half of the mesh, and no two of its faces merge. */
static void memory_does_not_grow_with_the_mesh(void **state) {
    islet_world *world = new_world(*state, CELL(64, 1, 4096));
    allocator *memory = &world->engine->memory;
    FOR_EACH_CELL (at, world_region(world))
        assert_true(world_set(world, at, (voxel)(1 + (at.x + at.z) % 2)));
    size_t limit = memory->byte_limit;
    memory->byte_limit = memory->bytes + (20 << 20);
    mesh_totals all = {0};
    assert_true(stream_submeshes(world, &(islet_export_desc){.scale = 1, .merge = true},
                                 progress_of(NULL), count_submesh, &all));
    assert_int_equal(all.triangles, 2 * world_count_exposed_faces(world));
    assert_true(all.vertices * sizeof(submesh_vertex) > 60 << 20);
    memory->byte_limit = limit;
    islet_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quads_cover_the_exposed_faces_with_their_colour_and_occlusion),
        cmocka_unit_test(a_box_of_one_colour_is_six_quads),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(memory_does_not_grow_with_the_mesh),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
