/* Repairs a closed mesh for programs that weld corners by position, by splitting some edges at a
 * new midpoint. There are two faults.
 *
 * A non-manifold edge: where solids touch only along an edge, four triangles share it. The two
 * round each wedge of air get a midpoint a little way into that air, so that the solids join.
 *
 * A sliver: a triangle too thin to have a normal has its longest edge bent away from it. */
#include "io/mesh_export/watertight.h"

#include "base/hash.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In voxels. Floats near 4096 are a quarter of SLIVER_HEIGHT apart, so a thinner triangle could
 * round flat. One of SAFE_HEIGHT can be split without making a sliver. */
#define SLIVER_HEIGHT (1.0f / 1024)
#define SAFE_HEIGHT (1.0f / 16)

/* Half-edge 3 t + i is the edge of triangle t that starts at its corner i. */
typedef struct half_edge {
    uint32_t next;       /* in the ring of those on the same edge */
    bool is_sliver_base; /* the longest edge of a sliver */
} half_edge;

typedef struct mesh_repair {
    const soup_triangle *triangles;
    half_edge *half_edges;
    float offset;
    allocator *memory;
    triangle_soup *out;
} mesh_repair;

/* Counts round the triangle from the start of a half-edge. */
static vec3s corner_of(const mesh_repair *self, uint32_t index, uint32_t steps) {
    return self->triangles[index / 3].corners[(index + steps) % 3];
}

static int compare_points(vec3s a, vec3s b) {
    for (int i = 0; i < 3; i++)
        if (a.raw[i] != b.raw[i])
            return a.raw[i] < b.raw[i] ? -1 : 1;
    return 0;
}

/* ---- Finding the half-edges on each edge ---- */

static uint64_t hash_point(vec3s point) {
    uint32_t bits[3];
    point = glms_vec3_adds(point, 0); /* turns -0 into 0 */
    memcpy(bits, point.raw, sizeof bits);
    return hash_mix(((uint64_t)bits[0] << 32 | bits[1]) + bits[2] * 0x9e3779b97f4a7c15u);
}

static bool same_edge(const mesh_repair *self, uint32_t one, uint32_t other) {
    vec3s a = corner_of(self, one, 0), b = corner_of(self, one, 1);
    vec3s c = corner_of(self, other, 0), d = corner_of(self, other, 1);
    return (glms_vec3_eqv(a, d) && glms_vec3_eqv(b, c)) ||
           (glms_vec3_eqv(a, c) && glms_vec3_eqv(b, d));
}

/* A slot of the hash table holds one more than a half-edge on its edge, or 0. */
static void join_ring(mesh_repair *self, uint32_t index, uint32_t *slots, size_t mask) {
    size_t at =
        (hash_point(corner_of(self, index, 0)) + hash_point(corner_of(self, index, 1))) & mask;
    while (slots[at] && !same_edge(self, slots[at] - 1, index))
        at = (at + 1) & mask;
    if (!slots[at])
        slots[at] = index + 1;
    half_edge *first = &self->half_edges[slots[at] - 1];
    self->half_edges[index].next = first->next;
    first->next = index;
}

static bool link_half_edges(mesh_repair *self, size_t count) {
    size_t slot_count = (size_t)4 << highest_bit(count);
    uint32_t *slots = NEW_ARRAY(self->memory, uint32_t, slot_count);
    if (!slots)
        return false;
    for (uint32_t index = 0; index < count; index++)
        join_ring(self, index, slots, slot_count - 1);
    memory_free(slots);
    return true;
}

/* ---- Slivers ---- */

static vec3s edge_vector(const mesh_repair *self, uint32_t index) {
    return glms_vec3_sub(corner_of(self, index, 1), corner_of(self, index, 0));
}

/* Of a triangle, above one of its edges. */
static float height_over(const mesh_repair *self, uint32_t index) {
    vec3s base = edge_vector(self, index);
    vec3s slant = glms_vec3_sub(corner_of(self, index, 2), corner_of(self, index, 0));
    return glms_vec3_norm(glms_vec3_cross(base, slant)) / glms_vec3_norm(base);
}

static void mark_if_sliver(mesh_repair *self, uint32_t first) {
    uint32_t longest = first;
    for (uint32_t index = first + 1; index < first + 3; index++)
        if (glms_vec3_norm2(edge_vector(self, index)) > glms_vec3_norm2(edge_vector(self, longest)))
            longest = index;
    self->half_edges[longest].is_sliver_base = height_over(self, longest) < SLIVER_HEIGHT;
}

/* ---- Placing midpoints ---- */

/* Axes round an edge, the same for each of its triangles: `u`, `v` and the direction from
 * `start` are right-handed. */
typedef struct edge_frame {
    vec3s start, middle, u, v;
} edge_frame;

/* One of the triangles round an edge. If it runs forward along the edge, its air lies toward
 * greater angles. */
typedef struct radial_face {
    uint32_t index; /* of its half-edge */
    bool is_forward;
    vec3s tip;
    float angle;
} radial_face;

static edge_frame frame_of(const mesh_repair *self, uint32_t index) {
    uint32_t flipped = compare_points(corner_of(self, index, 0), corner_of(self, index, 1)) > 0;
    vec3s start = corner_of(self, index, flipped), end = corner_of(self, index, !flipped);
    vec3s along = glms_vec3_normalize(glms_vec3_sub(end, start));
    vec3s aside = fabsf(along.x) < 0.5f ? VEC3(1, 0, 0) : VEC3(0, 1, 0);
    vec3s u = glms_vec3_normalize(glms_vec3_cross(along, aside));
    return (edge_frame){start, glms_vec3_center(start, end), u, glms_vec3_cross(along, u)};
}

static vec3s beside(const edge_frame *edge, float angle, float distance) {
    vec3s way = vec3_muladd(glms_vec3_scale(edge->u, cosf(angle)), edge->v, sinf(angle));
    return vec3_muladd(edge->middle, way, distance);
}

static radial_face radial_face_of(const mesh_repair *self, const edge_frame *edge, uint32_t index) {
    vec3s tip = corner_of(self, index, 2), way = glms_vec3_sub(tip, edge->start);
    return (radial_face){index, glms_vec3_eqv(corner_of(self, index, 0), edge->start), tip,
                         atan2f(glms_vec3_dot(way, edge->v), glms_vec3_dot(way, edge->u))};
}

/* Forward ones first, and in an order that does not depend on that of the soup. */
static int compare_radial_faces(const void *one, const void *other) {
    const radial_face *a = one, *b = other;
    return a->is_forward != b->is_forward ? b->is_forward - a->is_forward
                                          : compare_points(a->tip, b->tip);
}

static float wedge_angle(radial_face forward, radial_face backward) {
    float angle = backward.angle - forward.angle;
    return angle < 0 ? angle + 2 * PI : angle;
}

/* For an edge of four triangles. They pair up in the way that makes the narrower wedges of air. */
static vec3s midpoint_in_air(const mesh_repair *self, uint32_t index) {
    edge_frame edge = frame_of(self, index);
    radial_face all[4];
    for (uint32_t i = 0, at = index; i < 4; i++, at = self->half_edges[at].next)
        all[i] = radial_face_of(self, &edge, at);
    qsort(all, 4, sizeof *all, compare_radial_faces);
    bool crossed = wedge_angle(all[0], all[3]) + wedge_angle(all[1], all[2]) <
                   wedge_angle(all[0], all[2]) + wedge_angle(all[1], all[3]);
    float first = all[0].angle + wedge_angle(all[0], all[2 + crossed]) / 2;
    float second = all[1].angle + wedge_angle(all[1], all[3 - crossed]) / 2;
    if (cosf(second - first) > 0) /* the surface is folded, but the midpoints must still differ */
        second = first + PI;
    bool in_first = index == all[0].index || index == all[2 + crossed].index;
    return beside(&edge, in_first ? first : second, self->offset);
}

/* For an edge of two triangles. A point inside the wider one leaves the shape as it was. */
static vec3s midpoint_off_line(const mesh_repair *self, uint32_t one, uint32_t other) {
    edge_frame edge = frame_of(self, one);
    uint32_t wider = height_over(self, one) > height_over(self, other) ? one : other;
    if (height_over(self, wider) < SAFE_HEIGHT)
        return beside(&edge, 0, self->offset);
    return glms_vec3_lerp(edge.middle, corner_of(self, wider, 2), 0.25f);
}

/* False if the half-edge needs none. */
static bool find_midpoint(const mesh_repair *self, uint32_t index, vec3s *point) {
    uint32_t other = self->half_edges[index].next;
    int count = 1;
    for (uint32_t at = other; at != index; at = self->half_edges[at].next)
        count++;
    if (count == 4)
        *point = midpoint_in_air(self, index);
    else if (count == 2 &&
             (self->half_edges[index].is_sliver_base || self->half_edges[other].is_sliver_base))
        *point = midpoint_off_line(self, index, other);
    else
        return false;
    return true;
}

/* ---- Splitting triangles ---- */

/* Halves the piece that has this edge, and puts the second half after the last piece. */
static void split_edge(soup_triangle *pieces, int count, vec3s from, vec3s to, vec3s midpoint) {
    for (int piece = 0; piece < count; piece++)
        for (int i = 0; i < 3; i++) {
            vec3s *corners = pieces[piece].corners;
            if (glms_vec3_eqv(corners[i], from) && glms_vec3_eqv(corners[(i + 1) % 3], to)) {
                pieces[count] = (soup_triangle){{midpoint, to, corners[(i + 2) % 3]}};
                corners[(i + 1) % 3] = midpoint;
                return;
            }
        }
}

static bool repair_triangle(const mesh_repair *self, uint32_t number) {
    soup_triangle pieces[4] = {self->triangles[number]};
    int count = 1;
    for (uint32_t index = 3 * number; index < 3 * number + 3; index++) {
        vec3s midpoint;
        if (find_midpoint(self, index, &midpoint)) {
            split_edge(pieces, count, corner_of(self, index, 0), corner_of(self, index, 1),
                       midpoint);
            count++;
        }
    }
    for (int i = 0; i < count; i++)
        if (!APPEND(self->memory, *self->out, pieces[i]))
            return false;
    return true;
}

bool watertight_repair(const triangle_soup *triangles, size_t own_count, float offset,
                       allocator *memory, triangle_soup *out) {
    assert(own_count <= triangles->count);
    if (own_count == 0)
        return true;
    size_t half_edge_count = 3 * triangles->count;
    mesh_repair self = {triangles->items, NEW_ARRAY(memory, half_edge, half_edge_count), offset,
                        memory, out};
    bool done = self.half_edges && link_half_edges(&self, half_edge_count);
    for (uint32_t first = 0; done && first < half_edge_count; first += 3)
        mark_if_sliver(&self, first);
    for (uint32_t number = 0; done && number < own_count; number++)
        done = repair_triangle(&self, number);
    memory_free(self.half_edges);
    return done;
}
