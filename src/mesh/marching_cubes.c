#include "mesh/marching_cubes.h"

static smooth_vertex vertex_on(const cut *one, cell origin) {
    smooth_vertex made = {.openness = one->openness, .entry = one->entry};
    for (int i = 0; i < 3; i++) {
        int along = (i == crossing_axis(one->crossing)) * one->crossing.linear;
        made.position[i] =
            (float)((origin.axis[i] + one->at[i]) * EDGE_PARTS + along) / EDGE_PARTS + 0.5f;
        made.normal[i] = one->crossing.normal[i];
    }

    return made;
}

/* `edges` says where each edge's number lies, from that of the cell's first edge. */
static void fill_cell(const uint32_t *numbers, const ptrdiff_t edges[CELL_EDGES],
                      const cube_case *shape, mesh_lists *out) {
    for (int n = 0; n < shape->triangle_count; n++) {
        triangle *made = &out->triangles.items[out->triangles.count++];
        for (int i = 0; i < 3; i++)
            made->corners[i] = numbers[edges[shape->triangles[n][i]]];
    }
}

bool march_cubes(cuts *found, const cube_cases *cases, mesh_lists *out) {
    /* An edge is in four cells, and a cell has fewer triangles than it has cut edges. */
    allocator *memory = &found->world->engine->memory;
    if (!LIST_RESERVE(memory, out->vertices, found->list.count) ||
        !LIST_RESERVE(memory, out->triangles, 4 * found->list.count))
        return false;
    for (size_t i = 0; i < found->list.count; i++)
        out->vertices.items[out->vertices.count++] =
            vertex_on(&found->list.items[i], found->origin);
    ptrdiff_t edges[CELL_EDGES];
    for (int edge = 0; edge < CELL_EDGES; edge++)
        edges[edge] = cuts_index(edge_offset(edge), edge / 4) - cuts_index(CELL(0, 0, 0), 0);
    for (int y = found->low.y; y < CHUNK_SIDE; y++)
        for (int z = found->low.z; z < CHUNK_SIDE; z++)
            for (cell_row row = cuts_cell_row(found, y, z); row.mixed; row.mixed &= row.mixed - 1) {
                int nth = lowest_bit(row.mixed);
                fill_cell(cuts_number(found, CELL(found->low.x + nth, y, z), 0), edges,
                          &cases->of[cell_row_case(&row, nth)], out);
            }
    return true;
}
