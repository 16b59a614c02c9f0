#include "mesh/export/mend.h"

#include "base/hash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In voxels. Floats near 4096 are a quarter of THIN apart, so a thinner facet could round flat. */
#define THIN (1.0f / 1024)
#define ROOMY (1.0f / 16)

/* Side 3 f + i is the side of facet f that starts at its corner i. */
typedef struct side {
    uint32_t next; /* in the ring of those on the same edge */
    bool is_weak;  /* the longest of a thin facet */
} side;

typedef struct mending {
    const facet *facets;
    side *sides;
    float reach;
    allocator *memory;
    facet_list *out;
} mending;

/* Counts round the facet from the start of a side. */
static vec3s corner_of(const mending *job, uint32_t index, uint32_t steps) {
    return job->facets[index / 3].corners[(index + steps) % 3];
}

static bool same_point(vec3s a, vec3s b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static int compare_points(vec3s a, vec3s b) {
    for (int i = 0; i < 3; i++)
        if (a.raw[i] != b.raw[i])
            return a.raw[i] < b.raw[i] ? -1 : 1;
    return 0;
}

/* ---- Finding the sides on each edge ---- */

static uint64_t hash_point(vec3s point) {
    uint32_t bits[3];
    point = glms_vec3_adds(point, 0); /* turns -0 into 0 */
    memcpy(bits, point.raw, sizeof bits);
    return hash_mix(((uint64_t)bits[0] << 32 | bits[1]) + bits[2] * 0x9e3779b97f4a7c15u);
}

static bool same_edge(const mending *job, uint32_t one, uint32_t other) {
    vec3s a = corner_of(job, one, 0), b = corner_of(job, one, 1);
    vec3s c = corner_of(job, other, 0), d = corner_of(job, other, 1);
    return (same_point(a, d) && same_point(b, c)) || (same_point(a, c) && same_point(b, d));
}

/* A slot of the hash table holds one more than a side of its edge, or 0. */
static void join_ring(mending *job, uint32_t index, uint32_t *slots, size_t mask) {
    size_t at =
        (hash_point(corner_of(job, index, 0)) + hash_point(corner_of(job, index, 1))) & mask;
    while (slots[at] && !same_edge(job, slots[at] - 1, index))
        at = (at + 1) & mask;
    if (!slots[at])
        slots[at] = index + 1;
    side *first = &job->sides[slots[at] - 1];
    job->sides[index].next = first->next;
    first->next = index;
}

static bool link_sides(mending *job, size_t count) {
    size_t slot_count = (size_t)4 << highest_bit(count);
    uint32_t *slots = NEW_ARRAY(job->memory, uint32_t, slot_count);
    if (!slots)
        return false;
    for (uint32_t index = 0; index < count; index++)
        join_ring(job, index, slots, slot_count - 1);
    memory_free(slots);
    return true;
}

/* ---- Thin facets ---- */

static vec3s run_of(const mending *job, uint32_t index) {
    return glms_vec3_sub(corner_of(job, index, 1), corner_of(job, index, 0));
}

/* Of a facet, above one of its sides. */
static float height_over(const mending *job, uint32_t index) {
    vec3s base = run_of(job, index);
    vec3s slant = glms_vec3_sub(corner_of(job, index, 2), corner_of(job, index, 0));
    return glms_vec3_norm(glms_vec3_cross(base, slant)) / glms_vec3_norm(base);
}

static void mark_if_thin(mending *job, uint32_t first) {
    uint32_t longest = first;
    for (uint32_t index = first + 1; index < first + 3; index++)
        if (glms_vec3_norm2(run_of(job, index)) > glms_vec3_norm2(run_of(job, longest)))
            longest = index;
    job->sides[longest].is_weak = height_over(job, longest) < THIN;
}

/* ---- Placing midpoints ---- */

/* An edge, as each of its facets sees it: `u`, `v` and the way from `start` are right-handed. */
typedef struct hinge {
    vec3s start, middle, u, v;
} hinge;

/* A facet on a hinge. The air is on a forward one's side of rising angle. */
typedef struct leaf {
    uint32_t side;
    bool is_forward;
    vec3s tip;
    float angle;
} leaf;

static hinge hinge_of(const mending *job, uint32_t index) {
    uint32_t flipped = compare_points(corner_of(job, index, 0), corner_of(job, index, 1)) > 0;
    vec3s start = corner_of(job, index, flipped), end = corner_of(job, index, !flipped);
    vec3s along = glms_vec3_normalize(glms_vec3_sub(end, start));
    vec3s aside = fabsf(along.x) < 0.5f ? (vec3s){{1, 0, 0}} : (vec3s){{0, 1, 0}};
    vec3s u = glms_vec3_normalize(glms_vec3_cross(along, aside));
    return (hinge){start, glms_vec3_center(start, end), u, glms_vec3_cross(along, u)};
}

static vec3s beside(const hinge *edge, float angle, float distance) {
    vec3s way =
        glms_vec3_add(glms_vec3_scale(edge->u, cosf(angle)), glms_vec3_scale(edge->v, sinf(angle)));
    return glms_vec3_add(edge->middle, glms_vec3_scale(way, distance));
}

static leaf leaf_of(const mending *job, const hinge *edge, uint32_t index) {
    vec3s tip = corner_of(job, index, 2), way = glms_vec3_sub(tip, edge->start);
    return (leaf){index, same_point(corner_of(job, index, 0), edge->start), tip,
                  atan2f(glms_vec3_dot(way, edge->v), glms_vec3_dot(way, edge->u))};
}

/* Forward ones first, and in an order that does not depend on that of the facets. */
static int compare_leaves(const void *one, const void *other) {
    const leaf *a = one, *b = other;
    return a->is_forward != b->is_forward ? b->is_forward - a->is_forward
                                          : compare_points(a->tip, b->tip);
}

static float wedge_angle(leaf forward, leaf backward) {
    float angle = backward.angle - forward.angle;
    return angle < 0 ? angle + 2 * PI : angle;
}

/* For a side on an edge of four facets. */
static vec3s midpoint_in_air(const mending *job, uint32_t index) {
    hinge edge = hinge_of(job, index);
    leaf all[4];
    for (uint32_t i = 0, at = index; i < 4; i++, at = job->sides[at].next)
        all[i] = leaf_of(job, &edge, at);
    qsort(all, 4, sizeof *all, compare_leaves);
    bool crossed = wedge_angle(all[0], all[3]) + wedge_angle(all[1], all[2]) <
                   wedge_angle(all[0], all[2]) + wedge_angle(all[1], all[3]);
    float first = all[0].angle + wedge_angle(all[0], all[2 + crossed]) / 2;
    float second = all[1].angle + wedge_angle(all[1], all[3 - crossed]) / 2;
    if (cosf(second - first) > 0) /* the surface is folded, but the midpoints must still part */
        second = first + PI;
    bool in_first = index == all[0].side || index == all[2 + crossed].side;
    return beside(&edge, in_first ? first : second, job->reach);
}

/* For an edge of two facets. A point inside the wider one leaves the shape as it was. */
static vec3s midpoint_off_line(const mending *job, uint32_t one, uint32_t other) {
    hinge edge = hinge_of(job, one);
    uint32_t wider = height_over(job, one) > height_over(job, other) ? one : other;
    if (height_over(job, wider) < ROOMY)
        return beside(&edge, 0, job->reach);
    return glms_vec3_lerp(edge.middle, corner_of(job, wider, 2), 0.25f);
}

/* False if the side needs none. */
static bool find_midpoint(const mending *job, uint32_t index, vec3s *point) {
    uint32_t other = job->sides[index].next;
    int count = 1;
    for (uint32_t at = other; at != index; at = job->sides[at].next)
        count++;
    if (count == 4)
        *point = midpoint_in_air(job, index);
    else if (count == 2 && (job->sides[index].is_weak || job->sides[other].is_weak))
        *point = midpoint_off_line(job, index, other);
    else
        return false;
    return true;
}

/* ---- Splitting facets ---- */

/* Halves the piece that has this side, and puts the second half after the last piece. */
static void split_side(facet *pieces, int count, vec3s from, vec3s to, vec3s midpoint) {
    for (int piece = 0; piece < count; piece++)
        for (int i = 0; i < 3; i++) {
            vec3s *corners = pieces[piece].corners;
            if (same_point(corners[i], from) && same_point(corners[(i + 1) % 3], to)) {
                pieces[count] = (facet){{midpoint, to, corners[(i + 2) % 3]}};
                corners[(i + 1) % 3] = midpoint;
                return;
            }
        }
}

static bool mend_facet(const mending *job, uint32_t number) {
    facet pieces[4] = {job->facets[number]};
    int count = 1;
    for (uint32_t index = 3 * number; index < 3 * number + 3; index++) {
        vec3s midpoint;
        if (find_midpoint(job, index, &midpoint)) {
            split_side(pieces, count, corner_of(job, index, 0), corner_of(job, index, 1), midpoint);
            count++;
        }
    }
    for (int i = 0; i < count; i++)
        if (!APPEND(job->memory, *job->out, pieces[i]))
            return false;
    return true;
}

bool mend_facets(const facet_list *facets, size_t own_count, float reach, allocator *memory,
                 facet_list *out) {
    if (own_count == 0)
        return true;
    size_t side_count = 3 * facets->count;
    mending job = {facets->items, NEW_ARRAY(memory, side, side_count), reach, memory, out};
    bool done = job.sides && link_sides(&job, side_count);
    for (uint32_t first = 0; done && first < side_count; first += 3)
        mark_if_thin(&job, first);
    for (uint32_t number = 0; done && number < own_count; number++)
        done = mend_facet(&job, number);
    memory_free(job.sides);
    return done;
}
