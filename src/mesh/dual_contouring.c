/* Dual contouring: a vertex in each cube that the surface passes through, and a quad across each
 * edge that it crosses. The vertex goes where the cube's tangent planes meet (mesh/qef.h), which
 * keeps sharp edges and corners. */
#include "mesh/isosurface.h"

#include "mesh/qef.h"

#include <assert.h>
#include <math.h>

/* Normals more than 40 degrees apart are the two sides of a sharp edge. */
enum { SMOOTH_DOT = NORMAL_UNIT * NORMAL_UNIT * 766 / 1000 };

typedef struct contour_state {
    hermite_data *hermite;
    dual_quad *quads; /* one for each Hermite edge */
    indexed_mesh *out;
    cell offsets[CUBE_EDGES];
} contour_state;

/* One cube's Hermite edges, in the order of its case. */
typedef struct cube_hermite {
    cell at;
    const cube_case *shape;
    const hermite_edge *edges[CUBE_EDGES];
} cube_hermite;

/* Whether this chunk makes the edge's quad, and not a neighbour. */
static bool is_own(const hermite_data *hermite, const hermite_edge *edge) {
    return region_holds((region){hermite->own_low, CELL(CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE)},
                        hermite_edge_start(edge));
}

/* Worked out from the cube's own corner, so that every chunk gets the same bits. It stays just
 * inside the cube, so that no two coincide, and inside the world. */
static void place_vertex(const contour_state *self, const cube_hermite *here, float position[3]) {
    qef sum = {0};
    for (int n = 0; n < here->shape->edge_count; n++) {
        crossing plane = here->edges[n]->crossing;
        float point[3], normal[3];
        for (int i = 0; i < 3; i++) {
            point[i] = i == crossing_axis(plane)
                           ? (float)plane.exact / EDGE_PARTS
                           : (float)self->offsets[here->shape->edges[n]].axis[i];
            normal[i] = (float)plane.normal[i] * (1.0f / NORMAL_UNIT);
        }
        qef_add(&sum, point, normal);
    }
    cell corner = cell_add(self->hermite->origin, here->at);
    float low[3], high[3], best[3];
    for (int i = 0; i < 3; i++) {
        low[i] = corner.axis[i] < 0 ? 0.5f : 1.0f / EDGE_PARTS;
        high[i] =
            corner.axis[i] + 1 == self->hermite->world->size.axis[i] ? 0.5f : 1 - 1.0f / EDGE_PARTS;
    }
    qef_solve(sum, low, high, best);
    for (int i = 0; i < 3; i++)
        position[i] =
            (float)corner.axis[i] + 0.5f + (float)(int)(best[i] * EDGE_PARTS + 0.5f) / EDGE_PARTS;
}

/* Those of the edges in `among` whose normals are near that of the first of them. */
static uint32_t facing_alike(const cube_hermite *here, uint32_t among) {
    const int8_t *first = here->edges[lowest_bit(among)]->crossing.normal;
    uint32_t alike = among & -among;
    FOR_EACH_BIT (n, among) {
        const int8_t *other = here->edges[n]->crossing.normal;
        if (first[0] * other[0] + first[1] * other[1] + first[2] * other[2] > SMOOTH_DOT)
            alike |= 1u << n;
    }
    return alike;
}

/* The mean normal and occlusion. The colour is the highest voxel's, as grass lies over soil. */
static void shade_vertex(const cube_hermite *here, uint32_t group, smooth_vertex *made) {
    float normal[3] = {0};
    int openness = 0, highest = INT32_MIN, count = 0;
    FOR_EACH_BIT (n, group) {
        const hermite_edge *edge = here->edges[n];
        int height = edge->at[1] + (edge->crossing.way == FACE_DOWN);
        for (int i = 0; i < 3; i++)
            normal[i] += (float)edge->crossing.normal[i];
        openness += edge->openness;
        count++;
        if (height > highest) {
            highest = height;
            made->entry = edge->entry;
        }
    }
    pack_normal(normal, made->normal);
    made->openness = (uint8_t)(openness / max_int(count, 1));
}

/* One position, with a vertex for each side of a sharp edge or corner. */
static void contour_cube(contour_state *self, cell at, const cube_case *shape) {
    cube_hermite here = {.at = at, .shape = shape};
    uint32_t numbers[CUBE_EDGES], own = 0;
    for (int n = 0; n < shape->edge_count; n++) {
        int edge = shape->edges[n];
        numbers[n] = *hermite_number(self->hermite, cell_add(at, self->offsets[edge]), edge / 4);
        assert(numbers[n] < self->hermite->list.count);
        here.edges[n] = &self->hermite->list.items[numbers[n]];
        own |= (uint32_t)is_own(self->hermite, here.edges[n]) << n;
    }
    smooth_vertex made = {0};
    if (own)
        place_vertex(self, &here, made.position);
    for (uint32_t left = bit_run(0, shape->edge_count), group; left & own; left &= ~group) {
        group = facing_alike(&here, left);
        if (!(group & own))
            continue;
        shade_vertex(&here, group, &made);
        FOR_EACH_BIT (n, group)
            self->quads[numbers[n]].vertices[shape->edges[n] % 4] =
                (uint32_t)self->out->vertices.count;
        self->out->vertices.items[self->out->vertices.count++] = made;
    }
}

/* ---- Quads ---- */

/* The square of the cosine between a triangle's normal and the surface's, with its sign. */
static float agreement(const indexed_mesh *out, triangle face, const int8_t normal[3]) {
    float sides[2][3], facing[3], wanted[3];
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 2; k++)
            sides[k][i] = out->vertices.items[face.corners[k + 1]].position[i] -
                          out->vertices.items[face.corners[0]].position[i];
        wanted[i] = normal[i];
    }
    glm_vec3_cross(sides[0], sides[1], facing);
    float along = glm_vec3_dot(facing, wanted);
    return along * fabsf(along) / (glm_vec3_dot(facing, facing) + 1e-12f);
}

/* Splits it along the diagonal that leaves both triangles truest to the surface's normal. */
static void add_quad(indexed_mesh *out, const dual_quad *quad, crossing through) {
    const uint32_t *v = quad->vertices;
    uint32_t a = v[0], b = v[crossing_starts_solid(through) ? 1 : 2], c = v[3],
             d = v[crossing_starts_solid(through) ? 2 : 1];
    triangle halves[4] = {{{a, b, c}}, {{a, c, d}}, {{b, c, d}}, {{b, d, a}}};
    float scores[4];
    for (int i = 0; i < 4; i++)
        scores[i] = agreement(out, halves[i], through.normal);
    int first = min_float(scores[0], scores[1]) >= min_float(scores[2], scores[3]) ? 0 : 2;
    out->triangles.items[out->triangles.count++] = halves[first];
    out->triangles.items[out->triangles.count++] = halves[first + 1];
}

bool dual_contour(hermite_data *hermite, const cube_cases *cases, dual_quad_list *scratch,
                  indexed_mesh *out) {
    assert(hermite->low.x == -1 && hermite->low.y == -1 && hermite->low.z == -1);
    assert(out->vertices.count == 0 && out->triangles.count == 0);
    allocator *memory = &hermite->world->engine->memory;
    size_t count = hermite->list.count;
    if (!LIST_RESERVE(memory, out->vertices, 4 * count) ||
        !LIST_RESERVE(memory, out->triangles, 2 * count) || !LIST_RESERVE(memory, *scratch, count))
        return false;
    contour_state self = {hermite, scratch->items, out, {{{0}}}};
    for (int edge = 0; edge < CUBE_EDGES; edge++)
        self.offsets[edge] = edge_offset(edge);
    for (int y = -1; y < CHUNK_SIDE; y++)
        for (int z = -1; z < CHUNK_SIDE; z++)
            for (cube_row row = hermite_cube_row(hermite, y, z); row.mixed;
                 row.mixed &= row.mixed - 1) {
                int nth = lowest_bit(row.mixed);
                contour_cube(&self, CELL(nth - 1, y, z), &cases->of[cube_row_case(&row, nth)]);
            }
    for (size_t i = 0; i < count; i++)
        if (is_own(hermite, &hermite->list.items[i]))
            add_quad(out, &self.quads[i], hermite->list.items[i].crossing);
    return true;
}
