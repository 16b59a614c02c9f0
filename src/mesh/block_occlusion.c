/* Per-vertex ambient occlusion (AO) for blocks: a corner darkens with each solid voxel among the
 * three that touch it in front of the face. Every case is tabulated with its finished quad, so
 * that the mesher only looks it up. */
#include "mesh/blocks.h"

static bool ring_has(int ring, int du, int dv) {
    return ring >> ((dv + 1) * 3 + du + 1) & 1;
}

/* `corner` is as in VERTEX_CORNER. Two solid sides are darkest whatever lies between them. */
static int corner_ao(int ring, int corner) {
    int du = corner & 1 ? 1 : -1, dv = corner & 2 ? 1 : -1;
    bool side_u = ring_has(ring, du, 0), side_v = ring_has(ring, 0, dv);
    return side_u && side_v ? 0 : 3 - side_u - side_v - ring_has(ring, du, dv);
}

uint8_t ring_ao(int ring) {
    return (uint8_t)(corner_ao(ring, 0) | corner_ao(ring, 1) << 2 | corner_ao(ring, 2) << 4 |
                     corner_ao(ring, 3) << 6);
}

static int ao_at(int ao, int corner) {
    return ao >> 2 * corner & 3;
}

/* The quad is split along the diagonal that joins its brighter pair of corners, so that a dark
 * corner shades only its own triangle. Listing the corners from the second one picks the other
 * diagonal. */
static block_quad unit_quad(int face, int ao) {
    int start = ao_at(ao, 1) + ao_at(ao, 2) > ao_at(ao, 0) + ao_at(ao, 3);
    block_quad quad;
    for (int i = 0; i < 4; i++) {
        int corner = wound_corner(face, (start + i) % 4);
        quad.corners[i] =
            vertex_step(face / 2, face % 2) + vertex_step(face_u_axis(face), corner & 1) +
            vertex_step(face_v_axis(face), corner >> 1) + ((block_vertex)face << VERTEX_FACE) +
            ((block_vertex)corner << VERTEX_CORNER) +
            ((block_vertex)ao_at(ao, corner) << VERTEX_AO);
    }
    return quad;
}

void quad_patterns_init(quad_patterns *patterns) {
    for (int ring = 0; ring < COUNT_OF(patterns->ao); ring++)
        patterns->ao[ring] = ring_ao(ring);
    for (int face = 0; face < FACE_COUNT; face++)
        for (int ao = 0; ao < COUNT_OF(patterns->quads[0]); ao++)
            patterns->quads[face][ao] = unit_quad(face, ao);
}
