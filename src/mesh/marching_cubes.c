/* Marching cubes: a vertex on each edge that the surface crosses, and in each cube the triangles
 * that its case lists. Vertices are shared, as each has the number of its Hermite edge. It
 * rounds off sharp features, but its mesh is always manifold. */
#include "mesh/isosurface.h"

#include <assert.h>

static smooth_vertex vertex_on(const hermite_edge *edge, cell origin) {
    smooth_vertex made = {.openness = edge->openness, .entry = edge->entry};
    for (int i = 0; i < 3; i++) {
        int along = (i == crossing_axis(edge->crossing)) * edge->crossing.linear;
        made.position[i] =
            (float)((origin.axis[i] + edge->at[i]) * EDGE_PARTS + along) / EDGE_PARTS + 0.5f;
        made.normal[i] = edge->crossing.normal[i];
    }
    return made;
}

/* `edges` says where each edge's number lies, counting from that of the cube's first edge. */
static void add_triangles(const uint32_t *numbers, const ptrdiff_t edges[CUBE_EDGES],
                          const cube_case *shape, indexed_mesh *out) {
    for (int n = 0; n < shape->triangle_count; n++) {
        triangle *made = &out->triangles.items[out->triangles.count++];
        for (int i = 0; i < 3; i++)
            made->corners[i] = numbers[edges[shape->triangles[n][i]]];
    }
}

bool march_cubes(hermite_data *hermite, const cube_cases *cases, indexed_mesh *out) {
    assert(out->vertices.count == 0 && out->triangles.count == 0);
    /* An edge is in four cubes, and a cube has fewer triangles than it has crossed edges. */
    allocator *memory = &hermite->world->engine->memory;
    if (!LIST_RESERVE(memory, out->vertices, hermite->list.count) ||
        !LIST_RESERVE(memory, out->triangles, 4 * hermite->list.count))
        return false;
    for (size_t i = 0; i < hermite->list.count; i++)
        out->vertices.items[out->vertices.count++] =
            vertex_on(&hermite->list.items[i], hermite->origin);
    ptrdiff_t edges[CUBE_EDGES];
    for (int edge = 0; edge < CUBE_EDGES; edge++)
        edges[edge] = hermite_slot(edge_offset(edge), edge / 4) - hermite_slot(CELL(0, 0, 0), 0);
    for (int y = hermite->low.y; y < CHUNK_SIDE; y++)
        for (int z = hermite->low.z; z < CHUNK_SIDE; z++)
            for (cube_row row = hermite_cube_row(hermite, y, z); row.mixed;
                 row.mixed &= row.mixed - 1) {
                int nth = lowest_bit(row.mixed);
                add_triangles(hermite_number(hermite, CELL(hermite->low.x + nth, y, z), 0), edges,
                              &cases->of[cube_row_case(&row, nth)], out);
            }
    assert(out->triangles.count <= 4 * hermite->list.count);
    return true;
}
