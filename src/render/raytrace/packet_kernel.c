/* Packet traversal with frustum culling. The packet descends the tree as one. At each node, a
 * frustum round all its rays selects the few children that they may touch, with a handful of bit
 * operations; the rays themselves are then slab-tested against those, nearest first, a vector at a
 * time. A vector that misses a child sits out all that is below it. */
#include "render/raytrace/packet.h"

#include "base/simd.h"
#include "world/ray.h"

#include <assert.h>

enum { VECTORS = PACKET_RAYS / LANES, SQUARE_VECTORS = 16 / LANES };

/* Bounds the rays on the other two axes, as linear functions of their major one. The lanes are the
 * least U, the least V, then the greatest of each, negated. */
typedef struct packet_frustum {
    bool is_valid; /* if not, the rays are too scattered to bound */
    int major, u, v;
    float start; /* on the major axis */
    float4 at_start, slope;
    /* Seen along V or U, a node's children are a square of 16. The frustum misses one unless each
     * bound, in children's widths from the node's corner, is at most that child's limit. */
    floats limits[4][SQUARE_VECTORS];
} packet_frustum;

typedef struct packet_traversal {
    floats origin[3][VECTORS], inverse[3][VECTORS];
    floats time[VECTORS];
    ints xz[VECTORS], y[VECTORS]; /* of the nearest hit so far; y is -1 for none */
    const occupancy_tree *tree;
    packet_frustum frustum;
    int mirror; /* the bits of a child's number that run against the rays */
} packet_traversal;

/* ---- The frustum ---- */

static void load_rays(packet_traversal *walk, const ray_packet *rays) {
    for (int n = 0; n < VECTORS; n++) {
        for (int i = 0; i < 3; i++) { /* as ray_from() */
            floats origin = load_floats(&rays->origin[i][n * LANES]);
            floats direction = load_floats(&rays->direction[i][n * LANES]);
            ints still = vabs(direction) < RAY_TINY;
            walk->origin[i][n] = vselect(still, to_floats(vfloor_to_ints(origin)) + 0.5f, origin);
            walk->inverse[i][n] = vselect(still, splat(RAY_NEVER), 1 / direction);
        }
        walk->time[n] = vmin(load_floats(&rays->time[n * LANES]), splat(RAY_NEVER / 4));
        walk->xz[n] = walk->y[n] = splat_int(-1);
    }
}

static void bound_axis(packet_frustum *frustum, const packet_traversal *walk,
                       const ray_packet *rays, int axis, int slot) {
    floats least[4] = {splat(INFINITY), splat(INFINITY), splat(INFINITY), splat(INFINITY)};
    for (int n = 0; n < VECTORS; n++) {
        floats slope =
            load_floats(&rays->direction[axis][n * LANES]) * walk->inverse[frustum->major][n];
        floats place =
            walk->origin[axis][n] + slope * (frustum->start - walk->origin[frustum->major][n]);
        slope = walk->mirror >> child_bit(frustum->major) & 1 ? -slope : slope;
        floats left_out = vselect(walk->time[n] > 0, splat(0), splat(INFINITY));
        least[0] = vmin(left_out + place, least[0]);
        least[1] = vmin(left_out - place, least[1]);
        least[2] = vmin(left_out + slope, least[2]);
        least[3] = vmin(left_out - slope, least[3]);
    }
    frustum->at_start[slot] = least_lane(least[0]);
    frustum->at_start[slot + 2] = least_lane(least[1]);
    frustum->slope[slot] = least_lane(least[2]);
    frustum->slope[slot + 2] = least_lane(least[3]);
}

/* In a square, the axis that comes first in a child's number has the two low bits. */
static void set_limits(packet_frustum *frustum, float sign) {
    for (int n = 0; n < SQUARE_VECTORS; n++) {
        ints number = lane_numbers() + n * LANES;
        floats low = to_floats(number & 3), high = to_floats(number >> 2);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            bool major_is_low =
                child_bit(frustum->major) < child_bit(i % 2 ? frustum->v : frustum->u);
            floats along = major_is_low ? low : high, across = major_is_low ? high : low;
            float step = sign * frustum->slope[i];
            frustum->limits[i][n] =
                (i < 2 ? across + 1 : -across) - step * along - min_float(step, 0);
        }
    }
}

/* `lead` is an active ray, whose direction sets the major axis and the order of children. The
 * frustum starts at the rearmost origin. */
static void fit_frustum(packet_traversal *walk, const ray_packet *rays, int lead) {
    packet_frustum *frustum = &walk->frustum;
    walk->mirror = 0;
    frustum->major = 0;
    for (int i = 0; i < 3; i++) {
        walk->mirror |= (rays->direction[i][lead] < 0 ? 3 : 0) << child_bit(i);
        if (fabsf(rays->direction[i][lead]) > fabsf(rays->direction[frustum->major][lead]))
            frustum->major = i;
    }
    frustum->u = (frustum->major + 1) % 3;
    frustum->v = (frustum->major + 2) % 3;
    float sign = rays->direction[frustum->major][lead] < 0 ? -1 : 1;
    floats rearmost = splat(INFINITY);
    ints diverging = {0};
    for (int n = 0; n < VECTORS; n++) {
        ints active = walk->time[n] > 0;
        rearmost =
            vselect(active, vmin(rearmost, sign * walk->origin[frustum->major][n]), rearmost);
        diverging |=
            active & (sign * load_floats(&rays->direction[frustum->major][n * LANES]) < 1e-6f);
    }
    frustum->start = sign * least_lane(rearmost);
    bound_axis(frustum, walk, rays, frustum->u, 0);
    bound_axis(frustum, walk, rays, frustum->v, 1);
    float farthest = fabsf(frustum->start) + ISLET_MAX_SIZE, steepest = 0;
    for (int i = 0; i < 4; i++) {
        farthest = max_float(farthest, fabsf(frustum->at_start[i]));
        steepest = max_float(steepest, fabsf(frustum->slope[i]));
    }
    frustum->at_start -= 4e-6f * farthest; /* room for every rounding error */
    frustum->is_valid = !any_lane(diverging) && steepest < 4;
    set_limits(frustum, sign);
}

/* The children that lie behind some of a square's, as seen along an axis. */
ALWAYS_INLINE uint64_t extruded(uint64_t square, int axis) {
    if (axis == 1)
        return square * 0x0001000100010001;
    square = (square | square << 24) & 0x000000ff000000ff;
    square = (square | square << 12) & 0x000f000f000f000f;
    if (axis == 2)
        return square * 0x1111;
    square = (square | square << 6) & 0x0303030303030303;
    square = (square | square << 3) & 0x1111111111111111;
    return square * 15;
}

ALWAYS_INLINE uint64_t children_in_frustum(const packet_traversal *walk, cell origin, int level) {
    const packet_frustum *frustum = &walk->frustum;
    if (!frustum->is_valid)
        return ~0ull;
    float sign = walk->mirror >> child_bit(frustum->major) & 1 ? -1 : 1;
    float u = (float)origin.axis[frustum->u], v = (float)origin.axis[frustum->v];
    float gone = sign * ((float)origin.axis[frustum->major] - frustum->start);
    float4 bounds = (frustum->at_start + frustum->slope * gone - (float4){u, v, -u, -v}) *
                    (1.0f / (float)(1 << child_shift(level)));
    uint32_t squares[2] = {0};
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++)
#pragma GCC unroll 4
        for (int n = 0; n < SQUARE_VECTORS; n++)
            squares[i] |= lane_bits((bounds[i] <= frustum->limits[i][n]) &
                                    (bounds[i + 2] <= frustum->limits[i + 2][n]))
                          << n * LANES;
    return extruded(squares[0], frustum->v) & extruded(squares[1], frustum->u);
}

/* ---- The descent ---- */

/* Moves the bit of each child n to n ^ mirror. Then lower bits are never behind higher ones. */
ALWAYS_INLINE uint64_t mirrored(uint64_t children, int mirror) {
    static const uint64_t lower_halves[] = {0x5555555555555555, 0x3333333333333333,
                                            0x0f0f0f0f0f0f0f0f, 0x00ff00ff00ff00ff,
                                            0x0000ffff0000ffff, 0x00000000ffffffff};
#pragma GCC unroll 6
    for (int bit = 0; bit < 6; bit++)
        if (mirror >> (bit & ~1) & 1)
            children = (children & lower_halves[bit]) << (1 << bit) |
                       (children >> (1 << bit) & lower_halves[bit]);
    return children;
}

ALWAYS_INLINE floats time_at(const packet_traversal *walk, int n, int axis, int plane) {
    return ((float)plane - walk->origin[axis][n]) * walk->inverse[axis][n];
}

/* Whether any ray of a vector passes through a cube before its nearest hit so far. */
ALWAYS_INLINE bool passes_through(const packet_traversal *walk, int n, cell at, int side) {
    floats enter = splat(0), leave = walk->time[n];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        floats low = time_at(walk, n, i, at.axis[i]), high = time_at(walk, n, i, at.axis[i] + side);
        enter = vmax(vmin(low, high), enter);
        leave = vmin(vmax(low, high), leave);
    }
    return any_lane(enter < leave);
}

ALWAYS_INLINE cell child_origin(cell origin, int number, int level) {
    int shift = child_shift(level);
    return cell_add(
        origin, CELL((number & 3) << shift, (number >> 4) << shift, (number >> 2 & 3) << shift));
}

/* The voxels of a node share their slabs, so each slab is timed once. */
ALWAYS_INLINE void hit_voxels(packet_traversal *walk, int n, cell origin, uint64_t voxels) {
    floats enters[3][4], leaves[3][4];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
#pragma GCC unroll 4
        for (int layer = 0; layer < 4; layer++) {
            floats low = time_at(walk, n, i, origin.axis[i] + layer),
                   high = time_at(walk, n, i, origin.axis[i] + layer + 1);
            enters[i][layer] = i == 0 ? vmax(vmin(low, high), splat(0)) : vmin(low, high);
            leaves[i][layer] = vmax(low, high);
        }
    floats time = walk->time[n];
    ints nearest = splat_int(-1);
    for (; voxels; voxels &= voxels - 1) {
        int number = lowest_bit(voxels);
        cell at = child_origin(CELL(0, 0, 0), number, 0);
        floats enter = vmax(vmax(enters[1][at.y], enters[2][at.z]), enters[0][at.x]);
        floats leave = vmin(vmin(leaves[1][at.y], leaves[2][at.z]), leaves[0][at.x]);
        ints hit = (enter < leave) & (enter < time);
        time = vselect(hit, enter, time);
        nearest = vselect_ints(hit, splat_int(number), nearest);
    }
    ints xz = ((nearest & 3) | (nearest & 12) << 14) + (origin.x | origin.z << 16);
    walk->time[n] = time;
    walk->xz[n] = vselect_ints(nearest < 0, walk->xz[n], xz);
    walk->y[n] = vselect_ints(nearest < 0, walk->y[n], (nearest >> 4) + origin.y);
}

ALWAYS_INLINE void visit_voxels(packet_traversal *walk, cell origin, uint32_t vectors) {
    uint64_t voxels = tree_node(walk->tree, origin, 0) & children_in_frustum(walk, origin, 0);
    FOR_EACH_BIT (n, voxels ? vectors : 0)
        hit_voxels(walk, n, origin, voxels);
}

/* `vectors` has a bit for each that passes through the node. */
// NOLINTNEXTLINE(misc-no-recursion): at most TREE_LEVELS deep
static void visit(packet_traversal *walk, cell origin, int level, uint32_t vectors) {
    assert(level >= 1);
    if (level < 1) /* so that the compiler drops tree_node()'s lowest case */
        __builtin_unreachable();
    uint64_t children =
        tree_node(walk->tree, origin, level) & children_in_frustum(walk, origin, level);
    for (children = mirrored(children, walk->mirror); children; children &= children - 1) {
        cell at = child_origin(origin, lowest_bit(children) ^ walk->mirror, level);
        uint32_t wanting = 0;
        FOR_EACH_BIT (n, vectors)
            wanting |= (uint32_t)passes_through(walk, n, at, 1 << child_shift(level)) << n;
        if (wanting && level == 1)
            visit_voxels(walk, at, wanting);
        else if (wanting)
            visit(walk, at, level - 1, wanting);
    }
}

static void store_hits(const packet_traversal *walk, ray_packet *rays) {
    for (int n = 0; n < VECTORS; n++) {
        ints at[3] = {walk->xz[n] & 0xffff, walk->y[n], walk->xz[n] >> 16};
        ints axis = splat_int(AXIS_INSIDE);
        for (int i = 2; i >= 0; i--) { /* as ray_hit_at() */
            floats plane = to_floats(at[i] - (walk->inverse[i][n] < 0));
            ints entered = (plane - walk->origin[i][n]) * walk->inverse[i][n] == walk->time[n];
            axis = vselect_ints(entered, splat_int(i), axis);
            store_words(&rays->at[i][n * LANES], (words)at[i]);
        }
        store_words(&rays->axis[n * LANES], (words)(axis | (walk->y[n] < 0)));
        store_floats(&rays->time[n * LANES], walk->time[n]);
    }
}

void KERNEL(trace_packet)(const occupancy_tree *tree, ray_packet *rays) {
    packet_traversal walk;
    walk.tree = tree;
    load_rays(&walk, rays);
    int lead = 0;
    while (lead < PACKET_RAYS && !(rays->time[lead] > 0))
        lead++;
    if (lead < PACKET_RAYS) {
        fit_frustum(&walk, rays, lead);
        visit(&walk, CELL(0, 0, 0), tree->top, bit_run(0, VECTORS));
    }
    store_hits(&walk, rays);
}
