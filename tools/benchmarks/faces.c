#include "faces.h"

#include "bench.h"
#include "world/world.h"

void write_face(face_vertex corners[4], region voxels, int face, uint32_t colour) {
    int axis = face / 2, u = (axis + 2 - face % 2) % 3, v = (axis + 1 + face % 2) % 3;
    uint32_t shaded = axis == 1 ? colour : colour - (colour >> (axis + 2) & 0x0f0f0f);
    for (int i = 0; i < 4; i++) {
        int far_axes = face % 2 << axis | (i == 1 || i == 2) << u | (i >= 2) << v;
        corners[i] = (face_vertex){cell_to_vec3(region_corner(voxels, far_axes)), shaded};
    }
}

static void add_voxel(face_list *list, const islet_world *world, cell at) {
    voxel value = world_get(world, at);
    for (int face = 0; value != AIR && face < FACE_COUNT; face++)
        if (world_get(world, cell_add(at, face_normal(face))) == AIR)
            write_face(list->vertices + 4 * list->count++, region_of_cell(at), face,
                       world->palette.colours[value]);
}

face_list list_faces(const islet_world *world) {
    face_list list = {take(4 * world_count_exposed_faces(world), sizeof(face_vertex)), 0};
    FOR_EACH_CELL (position, world_chunk_grid(world)) {
        region voxels = chunk_region(position);
        if (!chunk_is_air(world_chunk(world, position)))
            FOR_EACH_CELL (at, voxels)
                add_voxel(&list, world, at);
    }
    return list;
}
