#include "mesh/dual_contouring.h"

#include "mesh/planes.h"

#include <math.h>

/* Normals more than 40 degrees apart are the two sides of a sharp edge. */
enum { SMOOTH_DOT = NORMAL_UNIT * NORMAL_UNIT * 766 / 1000 };

typedef struct contourer {
    cuts *found;
    quad_corners *quads;
    mesh_lists *out;
    cell offsets[CELL_EDGES];
} contourer;

/* The cuts on one cell's edges. */
typedef struct cell_cuts {
    cell at;
    const cube_case *shape;
    const cut *cuts[CELL_EDGES];
} cell_cuts;

static bool is_own(const cuts *found, const cut *one) {
    return region_holds((region){found->own_low, CELL(CHUNK_SIDE, CHUNK_SIDE, CHUNK_SIDE)},
                        cut_cell(one));
}

/* Worked out from the cell's own corner, so that every chunk gets the same bits. It stays just
 * inside the cell, so that no two coincide, and inside the world. */
static void place_vertex(const contourer *job, const cell_cuts *here, float position[3]) {
    planes sum = {0};
    for (int n = 0; n < here->shape->edge_count; n++) {
        crossing plane = here->cuts[n]->crossing;
        float point[3], normal[3];
        for (int i = 0; i < 3; i++) {
            point[i] = i == crossing_axis(plane)
                           ? (float)plane.exact / EDGE_PARTS
                           : (float)job->offsets[here->shape->edges[n]].axis[i];
            normal[i] = (float)plane.normal[i] * (1.0f / NORMAL_UNIT);
        }
        planes_add(&sum, point, normal);
    }
    cell corner = cell_add(job->found->origin, here->at);
    float low[3], high[3], best[3];
    for (int i = 0; i < 3; i++) {
        low[i] = corner.axis[i] < 0 ? 0.5f : 1.0f / EDGE_PARTS;
        high[i] =
            corner.axis[i] + 1 == job->found->world->size.axis[i] ? 0.5f : 1 - 1.0f / EDGE_PARTS;
    }
    planes_solve(sum, low, high, best);
    for (int i = 0; i < 3; i++)
        position[i] =
            (float)corner.axis[i] + 0.5f + (float)(int)(best[i] * EDGE_PARTS + 0.5f) / EDGE_PARTS;
}

/* Those of the cuts in `among` that face much as the first of them does. */
static uint32_t facing_alike(const cell_cuts *here, uint32_t among) {
    const int8_t *first = here->cuts[lowest_bit(among)]->crossing.normal;
    uint32_t alike = among & -among;
    FOR_EACH_BIT (n, among) {
        const int8_t *other = here->cuts[n]->crossing.normal;
        if (first[0] * other[0] + first[1] * other[1] + first[2] * other[2] > SMOOTH_DOT)
            alike |= 1u << n;
    }
    return alike;
}

/* The mean normal and occlusion. The colour is the highest voxel's, as grass lies over soil. */
static void shade_vertex(const cell_cuts *here, uint32_t group, smooth_vertex *made) {
    float normal[3] = {0};
    int openness = 0, highest = INT32_MIN, count = 0;
    FOR_EACH_BIT (n, group) {
        const cut *one = here->cuts[n];
        int height = one->at[1] + (one->crossing.way == FACE_DOWN);
        for (int i = 0; i < 3; i++)
            normal[i] += (float)one->crossing.normal[i];
        openness += one->openness;
        count++;
        if (height > highest)
            highest = height, made->entry = one->entry;
    }
    pack_normal(normal, made->normal);
    made->openness = (uint8_t)(openness / max_int(count, 1));
}

/* One position, with a vertex for each side of a sharp edge or corner. */
static void contour_cell(contourer *job, cell at, const cube_case *shape) {
    cell_cuts here = {.at = at, .shape = shape};
    uint32_t numbers[CELL_EDGES], own = 0;
    for (int n = 0; n < shape->edge_count; n++) {
        int edge = shape->edges[n];
        numbers[n] = *cuts_number(job->found, cell_add(at, job->offsets[edge]), edge / 4);
        here.cuts[n] = &job->found->list.items[numbers[n]];
        own |= (uint32_t)is_own(job->found, here.cuts[n]) << n;
    }
    smooth_vertex made = {0};
    if (own)
        place_vertex(job, &here, made.position);
    for (uint32_t left = bit_run(0, shape->edge_count), group; left & own; left &= ~group) {
        group = facing_alike(&here, left);
        if (!(group & own))
            continue;
        shade_vertex(&here, group, &made);
        FOR_EACH_BIT (n, group)
            job->quads[numbers[n]].vertices[shape->edges[n] % 4] =
                (uint32_t)job->out->vertices.count;
        job->out->vertices.items[job->out->vertices.count++] = made;
    }
}

/* ---- Quads ---- */

/* The square of the cosine between a triangle's normal and the surface's, with its sign. */
static float agreement(const mesh_lists *out, triangle face, const int8_t normal[3]) {
    float sides[2][3], facing[3], wanted[3];
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 2; k++)
            sides[k][i] = out->vertices.items[face.corners[k + 1]].position[i] -
                          out->vertices.items[face.corners[0]].position[i];
        wanted[i] = normal[i];
    }
    cross_of(sides[0], sides[1], facing);
    float along = dot_of(facing, wanted);
    return along * fabsf(along) / (dot_of(facing, facing) + 1e-12f);
}

/* Of its two diagonals, the one that leaves both halves truest to the surface. */
static void add_quad(mesh_lists *out, const quad_corners *quad, crossing through) {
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

bool contour_dually(cuts *found, const cube_cases *cases, quad_list *scratch, mesh_lists *out) {
    allocator *memory = &found->world->engine->memory;
    size_t count = found->list.count;
    if (!LIST_RESERVE(memory, out->vertices, 4 * count) ||
        !LIST_RESERVE(memory, out->triangles, 2 * count) || !LIST_RESERVE(memory, *scratch, count))
        return false;
    contourer job = {found, scratch->items, out, {{{0}}}};
    for (int edge = 0; edge < CELL_EDGES; edge++)
        job.offsets[edge] = edge_offset(edge);
    for (int y = -1; y < CHUNK_SIDE; y++)
        for (int z = -1; z < CHUNK_SIDE; z++)
            for (cell_row row = cuts_cell_row(found, y, z); row.mixed; row.mixed &= row.mixed - 1) {
                int nth = lowest_bit(row.mixed);
                contour_cell(&job, CELL(nth - 1, y, z), &cases->of[cell_row_case(&row, nth)]);
            }
    for (size_t i = 0; i < count; i++)
        if (is_own(found, &found->list.items[i]))
            add_quad(out, &job.quads[i], found->list.items[i].crossing);
    return true;
}
