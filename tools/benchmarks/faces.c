#include "faces.h"

#include "bench.h"
#include "io/mesh_export/greedy_slice.h"
#include "mesh/blocks.h"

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

static merged_face place_rectangle(const greedy_slice *slice, face_rectangle area) {
    int u = face_u_axis(slice->face), v = face_v_axis(slice->face);
    cell first = CELL(slice->layer, slice->layer, slice->layer);
    first.axis[u] = area.u;
    first.axis[v] = area.v;
    region voxels = region_of_cell(first);
    voxels.max.axis[u] = area.u + area.width;
    voxels.max.axis[v] = area.v + area.height;
    return (merged_face){voxels, slice->face, area.entry};
}

merged_face_list merge_faces(const islet_world *world) {
    merged_face_list list = {0};
    greedy_slice slice = {0};
    for (int number = 0; number < greedy_slice_count(world_region(world)); number++) {
        greedy_slice_start(&slice, world_region(world), number);
        do {
            if (!greedy_slice_step(&slice, world) ||
                !LIST_RESERVE(&world->engine->memory, list, slice.closed.count))
                give_up("not enough memory");
            for (size_t i = 0; i < slice.closed.count; i++)
                list.items[list.count++] = place_rectangle(&slice, slice.closed.items[i]);
        } while (!greedy_slice_is_done(&slice));
    }
    greedy_slice_free(&slice);
    return list;
}
