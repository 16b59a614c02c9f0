/* The rules of ambient occlusion, worked out once for every ring. */
#include "mesh/blocks.h"

static bool ring_has(int ring, int du, int dv) {
    return ring >> ((dv + 1) * 3 + du + 1) & 1;
}

/* `corner` is as in VERTEX_CORNER. Two solid sides are darkest whatever lies between them. */
static int corner_light(int ring, int corner) {
    int du = corner & 1 ? 1 : -1, dv = corner & 2 ? 1 : -1;
    bool side_u = ring_has(ring, du, 0), side_v = ring_has(ring, 0, dv);
    return side_u && side_v ? 0 : 3 - side_u - side_v - ring_has(ring, du, dv);
}

uint8_t ring_light(int ring) {
    return (uint8_t)(corner_light(ring, 0) | corner_light(ring, 1) << 2 |
                     corner_light(ring, 2) << 4 | corner_light(ring, 3) << 6);
}

static int light_at(int light, int corner) {
    return light >> 2 * corner & 3;
}

/* The diagonal joins the brighter pair of corners, so that a dark corner stays in its own triangle.
 * Starting one corner later moves it. */
static block_quad unit_quad(int face, int light) {
    static const int windings[2][4] = {{0, 2, 3, 1}, {0, 1, 3, 2}};
    bool u_first = face == FACE_WEST || face == FACE_DOWN || face == FACE_SOUTH;
    int start = light_at(light, 1) + light_at(light, 2) > light_at(light, 0) + light_at(light, 3);
    block_quad quad;
    for (int i = 0; i < 4; i++) {
        int corner = windings[u_first][(start + i) % 4];
        quad.corners[i] =
            vertex_step(face / 2, face % 2) + vertex_step(face_u_axis(face), corner & 1) +
            vertex_step(face_v_axis(face), corner >> 1) + ((block_vertex)face << VERTEX_FACE) +
            ((block_vertex)corner << VERTEX_CORNER) +
            ((block_vertex)light_at(light, corner) << VERTEX_AO);
    }
    return quad;
}

void quad_patterns_init(quad_patterns *patterns) {
    for (int ring = 0; ring < COUNT_OF(patterns->light); ring++)
        patterns->light[ring] = ring_light(ring);
    for (int face = 0; face < FACE_COUNT; face++)
        for (int light = 0; light < COUNT_OF(patterns->quads[0]); light++)
            patterns->quads[face][light] = unit_quad(face, light);
}
